#!/bin/sh
# Builds the three images and runs the golden cases in them.
#
# Usage: bin/run-tests-in-docker.sh
set -eu

bin=$(CDPATH='' cd "$(dirname "$0")" && pwd)
"$bin/build-images.sh"
run=$bin/run-in-docker.sh
SKIP_BUILD=1 RUNNER=$run ANALYZER=$run REPRESENTER=$run exec "$bin/run-tests.sh"
