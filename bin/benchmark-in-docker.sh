#!/bin/sh
# Like bin/benchmark.sh, but in the test runner's image, so the times include starting a container.
#
# Usage: bin/benchmark-in-docker.sh [EXERCISE_DIR...]
set -eu

bin=$(CDPATH='' cd "$(dirname "$0")" && pwd)
"$bin/build-images.sh" test-runner
SKIP_BUILD=1 TOOL=test-runner RUNNER="$bin/run-in-docker.sh" exec "$bin/benchmark.sh" "$@"
