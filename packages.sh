# shellcheck shell=bash
# The Debian packages that planlatch needs, for the scripts beside this file to source.

build_packages=(
    gcc libc6-dev make cmake pkgconf libuv1-dev libjansson-dev libsqlite3-dev uthash-dev
    libutf8proc-dev libsystemd-dev scdoc libcmark-gfm-dev libcmark-gfm-extensions-dev
    libncurses-dev libmicrohttpd-dev libsodium-dev
)
test_packages=(
    check socat jq tmux iproute2 util-linux perl git sqlite3 systemd libwrap0 openssh-client
    bubblewrap dpkg-dev file zsh fish chromium dbus-daemon dbus-bin clang libclang-rt-dev
)
lint_packages=(clang-format clang-tidy shellcheck)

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

# Builds into the folder $1. The other arguments go to cmake.
build_into() {
    echo "Building in $1/" >&2
    cmake -B "$@" --log-level=WARNING >/dev/null
    cmake --build "$1" --parallel "$(nproc)" >/dev/null
}

need_build_tools() {
    install_packages "${build_packages[@]}"
}

need_test_tools() {
    local node=()
    command -v npm >/dev/null || node=(nodejs npm)
    install_packages "${build_packages[@]}" "${test_packages[@]}" "${node[@]}"
    # Unpacked, not installed: that would open this machine's port 22.
    if [[ ! -x /usr/sbin/sshd && ! -d build/sshd ]]; then
        mkdir -p build
        (cd build && apt-get download -qq openssh-server && dpkg -x openssh-server_*.deb sshd)
    fi
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --loglevel=error
}

need_lint_tools() {
    need_test_tools
    install_packages "${lint_packages[@]}"
}
