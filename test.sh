#!/usr/bin/env bash
# Installs what is missing, and runs tests under ASan, UBSan and LeakSanitizer.
#   ./test.sh            the Check tests and the socat scenarios
#   ./test.sh --all      every test, and those of threaded code again under ThreadSanitizer
#   ./test.sh --threads  every test under ThreadSanitizer, and under nothing else
# Other arguments go to ctest: ./test.sh -R socat
set -euo pipefail
cd "$(dirname "$0")"
source .ci/packages.sh

tier=quick
ctest=(ctest --parallel "$(nproc)" --output-on-failure --no-tests=error)
for argument; do
    case $argument in
    --all | --threads) tier=${argument#--} ;;
    -h | --help) sed -n '2,6s/^# //p' "$0" && exit ;;
    *) ctest+=("$argument") ;;
    esac
done

if [[ $tier == quick ]]; then
    need_quick_test_tools
    build_tests build-sanitize ON
    exec "${ctest[@]}" --test-dir build-sanitize --label-regex quick
fi

# Everything is built first, so that no compiler runs beside a test.
need_all_test_tools
if [[ $tier == all ]]; then
    build_for_all_tests
    # One run over both builds, so that one summary counts everything.
    mkdir -p build-all
    echo 'subdirs(../build-sanitize ../build-thread)' >build-all/CTestTestfile.cmake
    folder=build-all
    ctest+=(--label-regex 'quick|full')
else
    build_tests build-thread thread
    build_unsanitized
    folder=build-thread
fi

# A few tests need root, and cannot ask for a password themselves.
if ((EUID != 0)) && [[ -t 0 ]]; then sudo -v || true; fi
"${ctest[@]}" --test-dir "$folder" && exit

# The run is long, so each failed case is told again at its end.
echo "The failed cases, from $folder/Testing/Temporary/LastTest.log:"
awk '/^ *not ok /      { left = 10 }
     /subtestsFailed|^ *(stack:|\.\.\.$)/ { left = 0 }
     left && NF && !/^ *(---|duration_ms|type|failureType|location|error: \|)/ { left--; $1 = $1; print substr($0, 1, 240) }' \
    "$folder/Testing/Temporary/LastTest.log"
exit 1
