#!/bin/sh
# Exercism's representer: writes representation.txt, representation.json and mapping.json for the solution in INPUT_DIR.
# The representer image holds this script as its bin/run.sh.
#
# Usage: bin/represent.sh SLUG INPUT_DIR OUTPUT_DIR
#
# The binary is $GREENFLAG, else this checkout's release build, else the one on PATH.

PATH="$(dirname "$0")/../target/release:$PATH"
exec "${GREENFLAG:-greenflag}" represent "$@"
