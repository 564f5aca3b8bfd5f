#!/usr/bin/env bash
# Huge and hostile input, through `test`, `analyze` and `grade`, in 1 GiB of address space.
set -euo pipefail

python3 -B .ci/hostile/check.py "$1"
