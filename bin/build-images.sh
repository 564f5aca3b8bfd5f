#!/bin/sh
# Builds the images exercism/scratch-test-runner, -analyzer and -representer, or only those named.
#
# Usage: bin/build-images.sh [test-runner] [analyzer] [representer]
#
# DOCKER names another client, such as podman.
set -eu

[ $# -gt 0 ] || set -- test-runner analyzer representer
for tool in "$@"; do
    "${DOCKER:-docker}" build --build-arg "TOOL=$tool" --tag "exercism/scratch-$tool" "$(dirname "$0")/.."
done
