#!/usr/bin/env bash
# Makes the Debian package from the build in $1, and starts its program with no library in reach
# but those of the packages that it declares, and theirs.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cpack --config "$1/CPackConfig.cmake" -B "$work" >/dev/null
dpkg-deb --extract "$work"/ringside_*.deb "$work/root"
program=$work/root/usr/bin/ringside

mapfile -t declared < <(dpkg-deb --field "$work"/ringside_*.deb Depends | sed 's/([^)]*)//g' | tr -s ',| ' '\n')
apt-cache depends --recurse --installed --important "${declared[@]}" | grep '^\w' >"$work/packages"
xargs -a "$work/packages" dpkg-query --listfiles 2>/dev/null | grep '\.so' |
  xargs -d '\n' realpath -q >"$work/allowed" || true

# Without its cache and any path in the program, the loader looks only where Debian puts libraries.
loader=("$(readelf -l "$program" | sed -n 's/.*interpreter: \(.*\)]/\1/p')" --inhibit-cache --inhibit-rpath '')
unset LD_LIBRARY_PATH
"${loader[@]}" --list "$program" | awk '/=>/ { print $3 }' | xargs realpath >"$work/loaded"
grep -q libQt6Widgets "$work/loaded"
if grep -vxFf "$work/allowed" "$work/loaded"; then
  echo "The package declares nothing that has these." >&2
  exit 1
fi
QT_QPA_PLATFORM=offscreen "${loader[@]}" "$program" render ring --out "$work/ring.png"
test -s "$work/ring.png"
