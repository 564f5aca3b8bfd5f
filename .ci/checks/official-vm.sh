#!/usr/bin/env bash
# Both engines against the official VM's recorded runs.
set -euo pipefail

for engine in interpreter native; do
  for corpus in vm vm/pixels real; do
    echo "corpus/$corpus, engine $engine"
    GREENFLAG_ENGINE=$engine python3 ../shared/oracle/compare.py "$1" "../shared/corpus/$corpus"
  done
done
