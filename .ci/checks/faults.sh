#!/usr/bin/env bash
# Small inputs that are easy to give a wrong verdict or false words.
set -euo pipefail

python3 ../shared/faults/check.py "$1"
