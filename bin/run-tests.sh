#!/bin/sh
# Runs the three tools on the golden cases in tests/, and compares what they write with each case's expected_* files.
#
# Usage: bin/run-tests.sh [--update]
#
# --update rewrites the expected files instead. RUNNER, ANALYZER and REPRESENTER name other commands to test.
set -eu

root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
runner=${RUNNER:-$root/bin/run.sh}
analyzer=${ANALYZER:-$root/bin/analyze.sh}
representer=${REPRESENTER:-$root/bin/represent.sh}
case ${1:-} in
    '' | --update) update=${1:-} ;;
    *) echo "usage: $0 [--update]" >&2 && exit 2 ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
same=0
different=0

for expected in "$root"/tests/*/expected_*; do
    slug=$(basename "$(dirname "$expected")")
    file=${expected##*/expected_}
    # As in production, one folder is both input and output.
    folder=$work/$slug-$file
    cp -R "$root/tests/$slug" "$folder"
    case $file in
        results.json) TOOL=test-runner "$runner" "$slug" "$folder/" "$folder/" ;;
        analysis.json | tags.json) TOOL=analyzer "$analyzer" "$slug" "$folder/" "$folder/" ;;
        *) TOOL=representer "$representer" "$slug" "$folder/" "$folder/" ;;
    esac
    [ -z "$update" ] || cp "$folder/$file" "$expected"
    if diff -u "$expected" "$folder/$file"; then same=$((same + 1)); else different=$((different + 1)); fi
done

echo "$same files as expected, $different different"
[ "$different" -eq 0 ]
