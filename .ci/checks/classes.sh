#!/usr/bin/env bash
# A real class's games, against Whisker's verdicts and against the teacher's points.
set -euo pipefail

python3 -B .ci/classes/check.py "$1"
