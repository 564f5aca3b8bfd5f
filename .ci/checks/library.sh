#!/usr/bin/env bash
# The library compiles for wasm without its features, and then has no compiler, wasm runtime or HTTP client.
set -euo pipefail

lean=(-p greenflag-grader --no-default-features --target wasm32-unknown-unknown)
cargo clippy "${lean[@]}" -- -D warnings
crates=$(cargo tree "${lean[@]}" --edges normal --prefix none)
if grep -E '^(cranelift|wasmtime|rustls)' <<<"$crates"; then
    echo "These crates should come only with a feature." >&2
    exit 1
fi
