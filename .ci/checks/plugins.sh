#!/usr/bin/env bash
# Builds real plugins to wasm, outside the repository, and runs them.
set -euo pipefail

greenflag=$(realpath "$1")
root=$PWD
wasm=wasm32-unknown-unknown
[ -d "$(rustc --print sysroot)/lib/rustlib/$wasm" ] || rustup target add "$wasm"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${XDG_CACHE_HOME:-$HOME/.cache}/greenflag-ci/plugins
export GREENFLAG_PLUGIN_CACHE=$work/cache
built=$CARGO_TARGET_DIR/$wasm

expect() { # FILE TEXT
    grep -qF -- "$2" "$1" || { printf 'expected %s in:\n%s\n' "$2" "$(cat "$1")" >&2; exit 1; }
}

exercise() { # PROJECT PLUGIN ANALYZER_SETTINGS: analyzes it in $work/exercise, with the plugin in .meta
    local folder=$work/exercise name=solution.${1##*.}
    rm -rf "$folder" && mkdir -p "$folder/.meta"
    cp "$1" "$folder/$name" && cp "$2" "$folder/.meta/"
    printf '{"files": {"solution": ["%s"]}, "custom": {"analyzer": {"plugins": ["%s"], %s}}}' \
        "$name" "${2##*/}" "$3" >"$folder/.meta/config.json"
    "$greenflag" analyze two-fer "$folder" "$folder" 2>"$work/log"
}

# A new plugin builds as it is, passes its own test, and its comment reaches analysis.json.
"$greenflag" plugin new "$work/my-checks" >/dev/null
cd "$work/my-checks"
sample=$PWD/tests/sample.scratchblocks
cargo build --quiet --target "$wasm"
cargo test --quiet >/dev/null
exercise "$sample" "$built/debug/my_checks.wasm" '"settings": {}'
expect "$work/exercise/analysis.json" '"comment": "scratch.general.timed_say"'
expect "$work/exercise/analysis.json" 'say (join [Hello, ] (answer)) for (2) seconds'

# Rust's ways of going wrong are each explained.
cp "$root/.ci/probe-plugin.rs" src/lib.rs
cargo build --quiet --release --target "$wasm"
probe=$built/release/my_checks.wasm
misbehave() { # HOW LOGGED
    exercise "$sample" "$probe" "\"settings\": {\"my-checks\": \"$1\"}"
    expect "$work/log" "the plugin \"my-checks\" $2"
    expect "$work/exercise/tags.json" '"uses:looks_sayforsecs"'
}
misbehave panic "failed: panicked at src/lib.rs:$(grep -n 'panic!' src/lib.rs | cut -d: -f1):"
expect "$work/log" 'no such sprite'
misbehave clock 'failed: panicked at'
misbehave hoard "is over the limit \`memory_bytes\`"
misbehave recurse 'reached outside its memory. Look for deep recursion'
"$greenflag" plugin run "$probe" "$sample" --settings '"file"' >"$work/log"
expect "$work/log" 'readable: false'

# Whatever real projects call their sprites and variables, the files are valid.
shared=$root/../shared
for project in "$shared"/corpus/real/*.{sb3,json}; do
    [[ $project == *.expected.json ]] && continue
    exercise "$project" "$probe" '"max_comments": 1000'
    expect "$work/exercise/analysis.json" '"comment": "scratch.probe.name_0"'
    python3 "$shared/tools/validate_output.py" "$work/exercise" || { echo "for $project" >&2; exit 1; }
done

# The example plugin works as its documentation says.
cd "$root"
cargo build --quiet --locked --release --target "$wasm" -p greenflag-example
exercise "$sample" "$built/release/greenflag_example.wasm" \
    '"settings": {"example": {"teaches": {"control_repeat": "repeat"}}}'
expect "$work/exercise/analysis.json" '"comment": "scratch.general.taught_block_missing"'
