# shellcheck shell=bash
# The Debian packages that planlatch needs, and how to build it. The scripts source this from the root.

core_packages=(
    gcc libc6-dev make cmake pkgconf libuv1-dev libjansson-dev libsqlite3-dev libsodium-dev
    uthash-dev libutf8proc-dev libjsmn-dev libwslay-dev
)
# clients/parts.cmake reads these five, to say what a part that is left out would need.
terminal_packages=(libcmark-gfm-dev libcmark-gfm-extensions-dev libncurses-dev)
notify_packages=(libsystemd-dev libcurl4-openssl-dev)
web_packages=(
    libcmark-gfm-dev libcmark-gfm-extensions-dev libmicrohttpd-dev libqrencode-dev zlib1g-dev
    libcurl4-openssl-dev esbuild libjs-highlight.js
)
fleet_packages=(libnats-dev)
man_packages=(scdoc)
build_packages=(
    "${core_packages[@]}" "${terminal_packages[@]}" "${notify_packages[@]}" "${web_packages[@]}"
    "${fleet_packages[@]}" "${man_packages[@]}"
)
quick_test_packages=(check socat jq ninja-build)
fuzz_packages=(clang libclang-rt-dev)
other_test_packages=(
    tmux iproute2 util-linux perl git sqlite3 systemd libwrap0 openssh-client
    bubblewrap strace dpkg-dev file zsh fish chromium dbus-daemon dbus-bin
    firefox-esr webkit2gtk-driver xvfb zbar-tools
    "${fuzz_packages[@]}"
)
lint_packages=(git clang-format clang-tidy shellcheck)

# Installs those of the named packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian. If the build fails, install your system's form of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# configure_into FOLDER [CMAKE_OPTION...]: a new folder uses Ninja, where that is installed.
configure_into() (
    ! command -v ninja >/dev/null || export CMAKE_GENERATOR=Ninja
    cmake -B "$@" --log-level=WARNING >/dev/null
)

# build_into FOLDER [CMAKE_OPTION...] [-- TARGET...]: shows the build's output only if it fails.
build_into() {
    local folder=$1 options=() output
    echo "Building in $folder/" >&2
    while shift && (($#)) && [[ $1 != -- ]]; do options+=("$1"); done
    shift || true
    configure_into "$folder" "${options[@]}"
    output=$(cmake --build "$folder" --parallel "$(nproc)" --target "${@:-all}" 2>&1) && return
    grep -v '^\[' <<<"$output" >&2
    return 1
}

# build_tests FOLDER SANITIZER [TARGET...]
build_tests() {
    build_into "$1" -DPLANLATCH_SANITIZE="$2" -DPLANLATCH_TESTS=ON -DCMAKE_BUILD_TYPE=None -- "${@:3}"
}

build_fuzzers() {
    build_into build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DPLANLATCH_FUZZ=ON \
        -DPLANLATCH_SANITIZE=ON -- fuzzers
}

# The builds that the tests install, or run beside the sanitized one.
build_unsanitized() {
    build_into build -DPLANLATCH_WERROR=ON
    tests/support/build-released
    ./static.sh >/dev/null
}

build_for_all_tests() {
    build_tests build-sanitize ON all bench
    build_tests build-thread thread threaded
    build_fuzzers
    build_unsanitized
}

need_build_tools() {
    install_packages "${build_packages[@]}"
}

need_quick_test_tools() {
    install_packages "${build_packages[@]}" "${quick_test_packages[@]}"
}

need_node_modules() {
    command -v npm >/dev/null || install_packages nodejs npm
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --loglevel=error
}

# unpack_package PACKAGE FOLDER: for a server, whose installation would open a port of this machine.
unpack_package() {
    [[ ! -d build/$2 ]] || return 0
    mkdir -p build
    (cd build && apt-get download -qq "$1" && dpkg -x "$1"_*.deb "$2")
}

# Debian has no static wslay, so this builds one from Debian's source. It changes no setting of apt.
need_static_wslay() (
    [[ ! -f build-static/wslay/lib/libwslay.a ]] || return 0
    mkdir -p build-static/wslay/{lists/partial,source}
    cd build-static/wslay || return
    # shellcheck disable=SC2016 # these are apt's own fields
    apt-get indextargets --format 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) main' \
        'Created-By: Packages' 'Label: Debian' | sort -u >sources.list
    local own=(-qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
    apt-get "${own[@]}" update
    apt-get "${own[@]}" source --tar-only wslay
    tar -xf wslay_*.orig.tar.* -C source --strip-components=1
    build_into objects -S source -Wno-deprecated -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INSTALL_PREFIX="$PWD" -- install
)

# Debian lacks the first two, and its Node is too old for two of the agents.
need_conda_tools() {
    [[ ! -x build/conda/bin/ntfy || ! -x build/conda/bin/node ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "The full tests take ntfy, geckodriver and Node 22 from conda-forge. Install micromamba." >&2
        return 1
    fi
    micromamba create -q -y -p "$PWD/build/conda" --override-channels -c conda-forge \
        ntfy geckodriver nodejs=22
}

need_all_test_tools() {
    install_packages "${build_packages[@]}" "${quick_test_packages[@]}" "${other_test_packages[@]}"
    [[ -x /usr/sbin/sshd ]] || unpack_package openssh-server sshd
    unpack_package caddy caddy
    unpack_package nginx nginx
    unpack_package nats-server nats
    need_conda_tools
    need_node_modules
}

need_lint_tools() {
    install_packages "${build_packages[@]}" "${quick_test_packages[@]}" "${lint_packages[@]}"
    need_node_modules
}
