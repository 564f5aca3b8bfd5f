#!/bin/sh
# Builds both images and runs the golden cases in them.
#
# Usage: bin/run-tests-in-docker.sh
set -eu

bin=$(CDPATH='' cd "$(dirname "$0")" && pwd)
"$bin/build-images.sh"
SKIP_BUILD=1 RUNNER="$bin/run-in-docker.sh" ANALYZER="$bin/run-in-docker.sh" exec "$bin/run-tests.sh"
