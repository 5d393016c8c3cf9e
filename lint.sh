#!/usr/bin/env bash
# Checks formatting, and runs the linters and type checkers.
set -euo pipefail
cd "$(dirname "$0")"
source .ci/packages.sh
need_lint_tools
configure_into build-lint -DPLANLATCH_TESTS=ON

git ls-files -z '*.[ch]' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.c' | xargs -0 -P "$(nproc)" -n 8 clang-tidy -p build-lint --quiet 2>&1 |
    { grep -v 'warnings\? generated' || true; }
git grep -lzE '^(#!.*(bash|/sh)|# shellcheck shell=)' | xargs -0 shellcheck -x -P SCRIPTDIR
git ls-files -z '*.js' '*.mjs' '*.css' '*.html' | xargs -0 npx prettier --check --log-level warn
npx eslint --config .ci/eslint.config.js --max-warnings 0 .
git ls-files -z '*tsconfig.json' | xargs -0 -n 1 npx tsc --project
echo "The linters found nothing."
