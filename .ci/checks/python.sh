#!/usr/bin/env bash
# Lints and type-checks all Python, and checks that each classroom spec is what its source exports.
set -euo pipefail

# The bast3st client needs Python 3.14.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/greenflag-ci/python
if [ ! -x "$tools/bin/python" ]; then
    if command -v python3.14 >/dev/null; then
        python3.14 -m venv "$tools"
    else
        micromamba create --quiet --yes --prefix "$tools" --channel conda-forge python=3.14 pip
    fi
fi
"$tools/bin/python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore \
    bast3st==0.1.2 mypy==2.5.0 ruff==0.17.8

mapfile -t files < <(git ls-files --cached --others --exclude-standard '*.py')
"$tools/bin/ruff" check --no-cache "${files[@]}"
"$tools/bin/ruff" format --no-cache --diff "${files[@]}"

# One at a time, since several are called spec.py. The client has annotations but no py.typed marker.
for file in "${files[@]}"; do
    "$tools/bin/mypy" --strict --allow-any-generics --implicit-reexport --follow-untyped-imports \
        --cache-dir "$tools/mypy-cache" "$file"
done

for source in specs/*/.meta/spec.py; do
    "$tools/bin/python" "$source" | diff -u "${source%/.meta/spec.py}/spec.json" -
done
