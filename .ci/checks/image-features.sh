#!/usr/bin/env bash
# Lints the binary with each set of features that the Dockerfile builds it with.
set -euo pipefail

mapfile -t builds < <(sed -n 's/^RUN cargo build --release //p' Dockerfile)
[ "${#builds[@]}" -eq 2 ] || { echo "Expected two builds in the Dockerfile, found ${#builds[@]}." >&2; exit 1; }

for build in "${builds[@]}"; do
    echo "cargo clippy $build"
    read -ra flags <<<"$build"
    cargo clippy "${flags[@]}" -- -D warnings
done
