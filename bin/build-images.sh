#!/bin/sh
# Builds the images exercism/scratch-test-runner and exercism/scratch-analyzer, or only those named.
#
# Usage: bin/build-images.sh [test-runner] [analyzer]
#
# DOCKER names another client, such as podman.
set -eu

[ $# -gt 0 ] || set -- test-runner analyzer
for tool in "$@"; do
    "${DOCKER:-docker}" build --target "$tool" --tag "exercism/scratch-$tool" "$(dirname "$0")/.."
done
