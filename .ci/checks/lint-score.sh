#!/usr/bin/env bash
# Scores `lint` against LitterBox's labels: recall of at least 0.97, and false alarms of at most 0.02.
set -euo pipefail

python3 ../shared/corpus/lint/score.py "$1" | awk '
    { print }
    $1 == "recall" { is_good = $2 >= 0.97 && $5 <= 0.02 }
    END { exit !is_good }'
