#!/usr/bin/env bash
# usage: compilers.sh BUILD_FOLDER. Builds tilecheck with conda-forge's newest gcc and clang, and
# runs the tests of users' kernels with each. COMPILERS names a folder that has them already.
set -euo pipefail
build=$(realpath -m "$1")
compilers=${COMPILERS:-$build/compilers}
if [[ ! -x $compilers/bin/gcc ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "error: this needs micromamba, or COMPILERS=DIR where DIR/bin has gcc, clang and mold" >&2
        exit 1
    fi
    micromamba create -y -q -p "$compilers" -c conda-forge gcc gxx clang clangxx mold \
        zlib yaml xxhash
fi

# try_out NAME CC CXX FLAGS: the flags reach tilecheck's own build and the kernels' alike.
try_out() {
    local folder=$build/$1 tests
    echo "-- $("$compilers/bin/$2" --version | head -n 1) $4"
    mkdir -p "$folder/bin"
    printf '#!/bin/sh\nexec %q %s "$@"\n' "$compilers/bin/$2" "$4" >"$folder/bin/cc"
    printf '#!/bin/sh\nexec %q %s "$@"\n' "$compilers/bin/$3" "$4" >"$folder/bin/c++"
    chmod +x "$folder"/bin/*
    export CC=$folder/bin/cc CXX=$folder/bin/c++ PATH=$PATH:$compilers/bin
    make -s BUILD="$folder" WERROR=1 CPPFLAGS="-isystem $compilers/include" CFLAGS="-O2 -g $5" \
        LDFLAGS="-L$compilers/lib -Wl,-rpath,$compilers/lib $5" AR="$compilers/bin/$6" all run >"$folder/log" ||
        { tail -n 40 "$folder/log" && return 1; }
    for tests in kernel poplar programs struct_fields constructors coverage; do
        make -s BUILD="$folder" e2e-test ONLY="$tests"
    done
}

(try_out gcc gcc g++ "" -flto=auto gcc-ar)
(try_out clang clang clang++ "-fuse-ld=mold -Wno-unused-command-line-argument" "" ar)
