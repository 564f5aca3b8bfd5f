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

# The rubric and the AssemblyScript plugin work as the docs give them.
code_block() { # PAGE LANGUAGE
    awk -v fence="\`\`\`$2" '$0 == fence { inside = 1; next } inside && /^```/ { exit } inside' "$root/docs/$1"
}
mkdir class && cp "$root/specs/leap/.meta/example.scratchblocks" class/full.scratchblocks
printf 'when green flag clicked\nask [?] and wait\nrepeat (2)\nsay [true]\nend\n' >class/part.scratchblocks
code_block metrics.md json >spec.json
code_block metrics.md rust >src/lib.rs
cp "$probe" "$work/probe.wasm" && probe=$work/probe.wasm
cargo build --quiet --release --target "$wasm"
"$greenflag" grade class --spec spec.json --plugin "$built/release/my_checks.wasm" --out marks.csv || [ $? -eq 1 ]
expect marks.csv 'class/full.scratchblocks,pass,5,2,2,pass,pass,3,'
expect marks.csv 'class/part.scratchblocks,fail,3,1,2,pass,fail,1,'
code_block plugins.md ts >loops.ts
npm ci --prefix "$root/.ci" --silent --ignore-scripts
"$root/.ci/node_modules/.bin/asc" loops.ts --outFile loops.wasm --optimize --runtime stub --use abort=
"$greenflag" lint class/part.scratchblocks --plugin loops.wasm >"$work/log" || [ $? -eq 1 ]
expect "$work/log" 'Loops: 1,'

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
