#!/usr/bin/env bash
# Proves that the first-party plugins give the same output as wasm, inside the default limits, as linked in.
set -euo pipefail
shopt -s nullglob globstar
[ -d ../shared/corpus ] || { echo "There is no ../shared/corpus." >&2; exit 1; }

greenflag=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset GREENFLAG_PLUGIN_DIR GREENFLAG_PLUGIN_LIMITS
export GREENFLAG_PLUGIN_CACHE=$work/cache

rustup target list --installed | grep -qx wasm32-unknown-unknown || rustup target add wasm32-unknown-unknown
plugins/build.sh "$work/plugins"

# Writes all that `lint` and `analyze` say. A plugin that fails or passes a limit shows in the log.
# Usage: record OUT EXERCISE PROJECT [FLAG...]
record() {
    local out=$1 exercise=$2 project=$3
    shift 3
    mkdir -p "$out"
    "$greenflag" analyze "$(basename "$exercise")" "$exercise" "$out" "$@" 2>"$out/log"
    "$greenflag" lint "$project" --format json "$@" >"$out/lint.json" 2>>"$out/log" || [ $? -eq 1 ]
}

count=0
# Usage: compare EXERCISE PROJECT
compare() {
    record "$work/linked" "$1" "$2" &&
        record "$work/wasm" "$1" "$2" --plugin-dir "$work/plugins" &&
        diff -r "$work/linked" "$work/wasm" ||
        { cat "$work"/*/log; echo "no parity on $2"; exit 1; }
    count=$((count + 1))
}

# Submits a project by itself, with no tests.
compare_project() {
    local name=solution.${1##*.}
    rm -rf "$work/in" && mkdir "$work/in"
    cp "$1" "$work/in/${name/solution.json/project.json}"
    compare "$work/in" "$1"
}

# Comparing would prove nothing if the linked plugins ran in place of the modules.
echo "show" >"$work/probe.scratchblocks"
unfuelled=$("$greenflag" lint "$work/probe.scratchblocks" --json --plugin-dir "$work/plugins" \
    --plugin-limits fuel=0,fuel_per_input_byte=0 2>/dev/null || true)
[ "$unfuelled" = "[]" ] || { echo "the modules did not replace the linked plugins"; exit 1; }

# The checks' own cases, without their headings and options.
awk -v folder="$work" '/^== / { close(file); file = folder "/case" ++n ".scratchblocks"; next } !/^# / { print > file }' \
    plugins/comments/src/tests/cases/*.txt
for project in "$work"/case*.scratchblocks; do
    compare_project "$project"
done

# Examples and stubs, with the evidence of passing and of failing tests.
for example in specs/*/.meta/ex*.scratchblocks; do
    exercise=${example%/.meta/*}
    cp -r "$exercise" "$work/"
    copy=$work/$(basename "$exercise")
    for stub in "$copy"/*.scratchblocks; do
        compare "$copy" "$stub"
        cp "$example" "$stub"
        compare "$copy" "$example"
    done
done

for project in ../shared/corpus/{lint/projects/**,real}/*.{json,sb3}; do
    [[ $project == *.expected.json ]] || compare_project "$project"
done

echo "wasm and linked plugins agree on $count projects"
