#!/usr/bin/env bash
# No wrong edit of an example passes its tests, and solutions that are known to be right or wrong get that verdict.
set -euo pipefail

printf '%s\n' specs/* | xargs -P 2 -n 4 "$1" exercise verify --edits deny

for expected in must-pass:0 must-fail:1; do
    for solution in ../shared/spec-strength/"${expected%:*}"/*.scratchblocks; do
        name=$(basename "$solution")
        "$1" grade "$solution" --spec "specs/${name%%--*}/spec.json" --format csv >/dev/null && code=0 || code=$?
        if [ "$code" != "${expected#*:}" ]; then
            echo "$solution: grade exited with $code"
            exit 1
        fi
    done
done
