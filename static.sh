#!/usr/bin/env bash
# Builds the agents' side as one static program, build-static/bin/planlatch, for any Linux on this
# kind of processor.
set -euo pipefail
cd "$(dirname "$0")"
source .ci/packages.sh
install_packages "${core_packages[@]}"
need_static_wslay
build_into build-static -DPLANLATCH_STATIC=ON -DCMAKE_PREFIX_PATH="$PWD/build-static/wslay"
echo "$PWD/build-static/bin/planlatch"
