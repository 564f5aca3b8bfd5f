#!/bin/sh
# Exercism's test runner: tests the solution in INPUT_DIR and writes OUTPUT_DIR/results.json.
#
# Usage: bin/run.sh SLUG INPUT_DIR OUTPUT_DIR
#
# The binary is $GREENFLAG, else this checkout's release build, else the one on PATH.

PATH="$(dirname "$0")/../target/release:$PATH"
exec "${GREENFLAG:-greenflag}" test "$@"
