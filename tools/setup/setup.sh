#!/bin/sh
# Installs what building, running and testing need. It does nothing when all is there.
set -eu

missing=
need_program() { command -v "$1" >/dev/null || missing="$missing $2"; }
need_header() { echo "#include <$1>" | ${CC:-cc} -E - >/dev/null 2>&1 || missing="$missing $2"; }

need_program cc gcc
need_program c++ g++
need_program clang clang # for `path: ipu`
need_program objcopy binutils
need_program python3 python3
"${0%/*}/numpy-python.sh" >/dev/null || missing="$missing python3-numpy" # for references in Python
need_header stdio.h libc6-dev
need_header zlib.h zlib1g-dev
need_header yaml.h libyaml-dev
need_header xxhash.h libxxhash-dev
need_header CUnit/CUnit.h libcunit1-dev
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "setup: install your system's equivalents of these Debian packages:$missing" >&2
    exit 1
fi
as_root=
if [ "$(id -u)" != 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
        echo "setup: there is no sudo; as root, run: apt-get update && apt-get install$missing" >&2
        exit 1
    fi
fi
echo "setup: installing$missing"
$as_root apt-get update
# shellcheck disable=SC2086 # a list of words
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
