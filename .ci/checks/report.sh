#!/usr/bin/env bash
# Opens HTML reports in Chromium, on a desktop, at a phone's width and as a PDF. Then times that of a real class.
set -euo pipefail

if ! command -v "${CHROMIUM:-chromium}" >/dev/null || ! command -v pdftotext >/dev/null; then
    apt-get update -qq && apt-get install -qq -y chromium poppler-utils >/dev/null
fi
npm ci --prefix .ci --silent --ignore-scripts
CHROMIUM=$(command -v "${CHROMIUM:-chromium}") GREENFLAG=$(realpath "$1") node --test .ci/report.test.mjs

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
time "$1" grade ../shared/classes/fruit-catching/pupils --spec specs/fruit-catching/spec.json --out "$work/report.html" ||
    [ $? -eq 1 ]
bytes=$(wc -c <"$work/report.html")
echo "The report of the real class has $bytes bytes."
[ "$bytes" -lt 10000000 ]
