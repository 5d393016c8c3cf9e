#!/usr/bin/env bash
# Installs what is missing, and runs every test under ASan, UBSan and LeakSanitizer.
# Arguments go to ctest: ./test.sh -R socat
set -euo pipefail
cd "$(dirname "$0")"
source ./packages.sh
need_test_tools
# The tests of the units and packages install an ordinary build.
build_into build
build_into build-sanitize -DPLANLATCH_TESTS=ON -DPLANLATCH_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug
# A few tests need root, and cannot ask for a password themselves.
if ((EUID != 0)) && [[ -t 0 ]]; then sudo -v || true; fi
ctest --test-dir build-sanitize --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
