#!/usr/bin/env bash
# Builds the first-party plugins to wasm, and puts them in a folder for `--plugin-dir`.
# Usage: plugins/build.sh OUT
set -euo pipefail

mkdir -p "${1:?usage: plugins/build.sh OUT}"
out=$(realpath "$1")
cd "$(dirname "$0")/.."
target=${CARGO_TARGET_DIR:-target}

for plugin in comments tags metrics; do
    # The crates are only rlibs, since declaring a cdylib as well would turn link-time optimisation off.
    cargo rustc --quiet --locked --package "greenflag-$plugin" --crate-type cdylib \
        --profile plugin --target wasm32-unknown-unknown --target-dir "$target"
    cp "$target/wasm32-unknown-unknown/plugin/greenflag_$plugin.wasm" "$out/$plugin.wasm"
done
