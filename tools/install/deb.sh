#!/usr/bin/env bash
# usage: deb.sh BINARY VERSION OUTPUT_FOLDER
set -euo pipefail
umask 022
stage=$3/deb
architecture=$(dpkg --print-architecture)
rm -rf "$stage"
mkdir -p "$stage/DEBIAN"
tools/install/install.sh install "$stage/usr" "$1" >/dev/null
rm "$stage/usr/share/tilecheck/receipt" # dpkg keeps its own
gzip -9n "$stage/usr/share/man/man1/tilecheck.1"

# Findings in built-in kernels are located through the line tables, so the package keeps them.
binary=$stage/usr/bin/tilecheck
build_id=$(LC_ALL=C readelf --notes "$binary" | sed -n 's/.*Build ID: //p')
lines=$stage/usr/lib/debug/.build-id/${build_id:0:2}/${build_id:2}.debug
mkdir -p "$(dirname "$lines")"
objcopy --only-keep-debug --compress-debug-sections "$binary" "$lines"
chmod 644 "$lines"
strip --remove-section=.comment "$binary"

maintainer=${DEB_MAINTAINER:-The tilecheck project <tilecheck@example.invalid>}
gzip -9n >"$stage/usr/share/doc/tilecheck/changelog.gz" <<CHANGELOG
tilecheck ($2) unstable; urgency=medium

  * Package release $2. Its manual is in /usr/share/doc/tilecheck.

 -- $maintainer  $(date -R -d "@${SOURCE_DATE_EPOCH:-$(stat -c %Y "$1")}")
CHANGELOG
(cd "$stage" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
cat >"$stage/DEBIAN/control" <<CONTROL
Package: tilecheck
Version: $2
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$stage/usr" | cut -f1)
Depends: libc6 (>= $(getconf GNU_LIBC_VERSION | cut -d' ' -f2)), libyaml-0-2, zlib1g, libxxhash0 (>= 0.8.0), binutils, gcc | clang, libc6-dev
Recommends: g++ | clang
Suggests: clang, python3-numpy
Section: devel
Priority: optional
Description: verifies Graphcore IPU codelets and exchange plans on a model
 Runs YAML batches on a modelled IPU, checks every load, store and exchange,
 and judges the results by references and golden files.
CONTROL
dpkg-deb --root-owner-group --build "$stage" "$3/tilecheck_$2_$architecture.deb"
