#!/usr/bin/env bash
# usage: deb.sh BINARY VERSION OUTPUT_FOLDER
set -euo pipefail
umask 022
stage=$3/deb
architecture=$(dpkg --print-architecture)
rm -rf "$stage"
mkdir -p "$stage/DEBIAN"
# The binary keeps its line tables: findings in built-in kernels are located through them.
tools/install/install.sh install "$stage/usr" "$1" >/dev/null
rm "$stage/usr/share/tilecheck/receipt" # dpkg keeps its own
gzip -9n "$stage/usr/share/man/man1/tilecheck.1"
cat >"$stage/DEBIAN/control" <<CONTROL
Package: tilecheck
Version: $2
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-the tilecheck project}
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
