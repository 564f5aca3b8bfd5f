#!/bin/sh
# Fuzzes one target with libFuzzer, guided by the coverage of our own crates. Needs a C++ compiler.
#
# Usage: tests/fuzz/run.sh project|text|spec|plugin-output|run SECONDS [FOLDER OF MORE INPUTS | LIBFUZZER OPTION]...
#
# The corpus stays in target/fuzz/TARGET, and an input that fails is saved beside it.
set -eu

here=$(CDPATH='' cd "$(dirname "$0")" && pwd)
build=${CARGO_TARGET_DIR:-$here/../../target}
export FUZZ_TARGET="${1:?name a target}"
export FUZZ_CORPUS="$build/fuzz/$FUZZ_TARGET"
seconds=${2:?give the seconds}
shift 2

mkdir -p "$FUZZ_CORPUS"
RUSTC_WORKSPACE_WRAPPER=$here/instrument.sh cargo build --manifest-path "$here/../../Cargo.toml" \
    --workspace --example fuzzer --features libfuzzer-sys/link_libfuzzer
exec "$build/debug/examples/fuzzer" -max_total_time="$seconds" -max_len=32768 -timeout=10 \
    -artifact_prefix="$FUZZ_CORPUS-" "$FUZZ_CORPUS" "$@"
