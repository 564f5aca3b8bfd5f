#!/usr/bin/env bash
# The hint for a wrong attempt names its faulty line.
set -euo pipefail

score=$(python3 -B ../shared/mistakes/score.py "$1")
echo "$score"
[[ $score =~ right\ ([0-9]+),\ wrong\ ([0-9]+) ]]
((BASH_REMATCH[1] >= 27 && BASH_REMATCH[2] <= 3))
