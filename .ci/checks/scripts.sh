#!/usr/bin/env bash
# Lints all JavaScript and shell, and type-checks the script of the report's page.
set -euo pipefail

command -v shellcheck >/dev/null || { apt-get update -qq && apt-get install -qq -y shellcheck >/dev/null; }
git grep -lE '^#!.*(/sh|bash)$' -- ':!*.md' | xargs shellcheck --severity warning

npm ci --prefix .ci --silent --ignore-scripts
git ls-files '*.js' '*.mjs' | xargs .ci/node_modules/.bin/eslint --config .ci/eslint.config.mjs --max-warnings 0
.ci/node_modules/.bin/tsc --allowJs --checkJs --strict --noEmit --target es2022 --lib es2022,dom,dom.iterable \
    host/grader/src/report/html/templates/page.js
