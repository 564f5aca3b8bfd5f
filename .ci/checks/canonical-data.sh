#!/usr/bin/env bash
# Makes the practice exercises from Exercism's own cases, and runs the examples in specs/ against them.
set -euo pipefail

greenflag=$1
data=../shared/canonical-data
expected="40 exercises, 598 tests"
[ -d "$data" ] || { echo "There is no $data." >&2; exit 1; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
exercises=0
tests=0

for file in "$data"/*.json; do
    slug=$(basename "$file" .json)
    mkdir -p "$work/$slug/.meta"
    cp "specs/$slug/.meta/config.json" "specs/$slug/.meta/example.scratchblocks" "$work/$slug/.meta/"
    "$greenflag" exercise new "$slug" "$work/$slug" --canonical-data "$file" >/dev/null
    exercises=$((exercises + 1))
    tests=$((tests + $(grep -c '"uuid":' "$work/$slug/spec.json")))
done

"$greenflag" exercise verify --edits skip "$work"/*
found="$exercises exercises, $tests tests"
echo "$found"
if [ "$found" != "$expected" ]; then
    echo "Expected $expected." >&2
    exit 1
fi
