#!/bin/sh
# Times the test runner on each exercise's example solution, from start to exit. Needs hyperfine and jq.
#
# Usage: bin/benchmark.sh [EXERCISE_DIR...]
#
# The default is every exercise in specs/. RUNNER names another command to time.
set -eu

root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
export RUNNER="${RUNNER:-$root/bin/run.sh}"
[ $# -gt 0 ] || set -- "$root"/specs/*/

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for exercise in "$@"; do
    SLUG=$(basename "$exercise")
    FOLDER=$work/$SLUG
    export SLUG FOLDER
    cp -R "$exercise" "$FOLDER"
    config=$FOLDER/.meta/config.json
    cp "$FOLDER/$(jq -r '.files | .example[0] // .exemplar[0]' "$config")" "$FOLDER/$(jq -r '.files.solution[0]' "$config")"
    # shellcheck disable=SC2016 # hyperfine's shell expands these, whatever letters they hold.
    hyperfine --warmup 1 --runs 10 --style none --export-json "$work/times.json" '"$RUNNER" "$SLUG" "$FOLDER" "$FOLDER"' 2>/dev/null
    status=$(jq -r .status "$FOLDER/results.json")
    printf '%8s ms  %-5s  %s\n' "$(jq '.results[0].median * 10000 | round / 10' "$work/times.json")" "$status" "$SLUG"
done
