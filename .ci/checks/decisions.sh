#!/usr/bin/env bash
# Specs exported by the real client, through `test` and `grade`.
set -euo pipefail

python3 ../shared/conformance/decisions/check.py "$1" --report
