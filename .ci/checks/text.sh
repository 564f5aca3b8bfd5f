#!/usr/bin/env bash
# Every corpus project prints as text that prints the same again, that the npm package `scratchblocks`
# can read, and that runs as the project does. What the npm package `parse-sb3-blocks` prints is read too.
set -euo pipefail

shared=../shared
[ -d "$shared/corpus" ] || { echo "There is no $shared/corpus." >&2; exit 1; }
binary=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/printed" "$work/cases"

mapfile -d '' projects < <(find "$shared/corpus" \( -name '*.sb3' -o -name '*.json' \) \
    ! -name '*.expected.json' ! -name '*.events.json' ! -name labels.json -print0)

count=0
for project in "${projects[@]}"; do
    count=$((count + 1))
    text=$work/printed/$count-$(basename "$project").scratchblocks
    "$binary" convert "$project" "$text" >/dev/null
    "$binary" convert "$text" "$work/again.scratchblocks" >/dev/null
    diff -u "$text" "$work/again.scratchblocks"
    # A file's format is told from its contents, so the text can take the project's place in a case.
    if [ "$(dirname "$project")" = "$shared/corpus/vm" ]; then
        cp "$text" "$work/cases/$(basename "$project")"
    fi
done
echo "$count projects print the same twice"

# docs/text-format.md gives the reason for each exception.
cp "$shared"/corpus/vm/*.{expected,events}.json "$work/cases"
rm -f "$work"/cases/{format-missing-variables,format-subfolder,looks-size-limits}.expected.json
rm -f "$work"/cases/{motion-bounce,motion-fencing,sensing-touching-squares}.expected.json
python3 "$shared/oracle/compare.py" "$binary" "$work/cases"

tools=${XDG_CACHE_HOME:-$HOME/.cache}/greenflag-ci/scratchblocks
if [ ! -d "$tools/node_modules/parse-sb3-blocks" ]; then
    npm install --prefix "$tools" --silent --ignore-scripts scratchblocks@3.7.1 parse-sb3-blocks@0.5.2
fi
node .ci/unknown-blocks.mjs "$tools/node_modules/scratchblocks" "$work"/printed/* specs/*/.meta/*.scratchblocks
node .ci/other-printer.js "$tools/node_modules/parse-sb3-blocks" "$binary" "${projects[@]}"
