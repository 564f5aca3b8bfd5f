#!/bin/sh
# Exercism's analyzer: reviews the solution in INPUT_DIR and writes analysis.json and tags.json to OUTPUT_DIR.
# The analyzer image holds this script as its bin/run.sh.
#
# Usage: bin/analyze.sh SLUG INPUT_DIR OUTPUT_DIR
#
# The binary is $GREENFLAG, else this checkout's release build, else the one on PATH.

PATH="$(dirname "$0")/../target/release:$PATH"
exec "${GREENFLAG:-greenflag}" analyze "$@"
