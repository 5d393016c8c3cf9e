#!/usr/bin/env bash
# Installs planlatch for you, starts its service and connects the agents that it finds.
#   ./install.sh [--prefix DIR] [--uninstall]
# DIR is ~/.local by default. Uninstalling keeps your history.
set -euo pipefail

prefix=$HOME/.local uninstall=false
while (($#)); do
    case $1 in
    --prefix) prefix=$(realpath -m "${2:?--prefix needs a folder}") && shift ;;
    --uninstall) uninstall=true ;;
    *) sed -n '2,4s/^# //p' "$0" >&2 && exit 2 ;;
    esac
    shift
done

cd "$(dirname "$0")"
source .ci/packages.sh
need_build_tools
build_into build

as_owner=()
mkdir -p "$prefix" 2>/dev/null && [[ -w $prefix ]] || as_owner=(sudo)
# Also before uninstalling: it lists the files, even in a clone that did not install them.
"${as_owner[@]}" cmake --install build --prefix "$prefix" >/dev/null

if $uninstall; then
    "$prefix/bin/planlatch" setup --remove
    "${as_owner[@]}" cmake --build build --target uninstall >/dev/null
    echo "Removed planlatch from $prefix. Its history is still in ${XDG_STATE_HOME:-$HOME/.local/state}/planlatch."
    exit
fi

echo "Installed planlatch in $prefix."
"$prefix/bin/planlatch" setup
[[ :$PATH: == *:$prefix/bin:* ]] || echo "Add $prefix/bin to your PATH, or log in again."
