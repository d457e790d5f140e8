#!/bin/sh
# Install what Qt's wheels leave to the system, on Debian and Ubuntu. Elsewhere there is nothing to do.
# Further packages may be given as arguments.
set -eu
command -v apt-get >/dev/null || exit 0

wanted="libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0
libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1
fonts-dejavu-core $*"
"${PYTHON:-python3}" -c "import ensurepip" 2>/dev/null || wanted="$wanted python3-venv"

installed() {
    # Newer releases renamed some libraries with a t64 suffix.
    dpkg-query -W -f '${Status}\n' "$1" "$1t64" 2>/dev/null | grep -q "install ok installed"
}

missing=""
for package in $wanted; do
    installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing system packages:$missing"
as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
if ! { $as_root apt-get update -qq &&
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing; }; then
    echo "Could not install them. Ask an administrator to run: apt-get install$missing" >&2
    exit 1
fi
