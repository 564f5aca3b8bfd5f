#!/bin/sh
# Builds an image and runs it on one solution as Exercism does: no network, and nothing writable but the output.
#
# Usage: [TOOL=analyzer|representer] bin/run-in-docker.sh SLUG INPUT_DIR OUTPUT_DIR
#
# TOOL is test-runner by default. DOCKER names another client, such as podman. SKIP_BUILD=1 reuses the last image.
set -eu

if [ $# -ne 3 ]; then
    echo "usage: $0 SLUG INPUT_DIR OUTPUT_DIR" >&2
    exit 2
fi
tool=${TOOL:-test-runner}

mkdir -p "$3"
input=$(CDPATH='' cd "$2" && pwd)
output=$(CDPATH='' cd "$3" && pwd)

[ -n "${SKIP_BUILD:-}" ] || "$(dirname "$0")/build-images.sh" "$tool"
exec "${DOCKER:-docker}" run --rm --network none --read-only --memory 3g --user "$(id -u):$(id -g)" --tmpfs /tmp \
    --volume "$input:/solution:ro" --volume "$output:/output" "exercism/scratch-$tool" "$1" /solution/ /output/
