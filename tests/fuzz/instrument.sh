#!/bin/sh
# Stands in for rustc on the workspace's crates, so that the dependencies need not be built again.
exec "$@" -C opt-level=2 -C passes=sancov-module -C llvm-args=-sanitizer-coverage-level=3 \
    -C llvm-args=-sanitizer-coverage-inline-8bit-counters -C llvm-args=-sanitizer-coverage-pc-table \
    -C llvm-args=-sanitizer-coverage-trace-compares -C debug-assertions=on
