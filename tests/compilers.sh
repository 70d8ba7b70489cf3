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

# `all_flags` reach tilecheck's own build and the kernels' alike, and `own_flags` only the former.
try_out() {
    local cc=$1 cxx=$2 ar=$3 all_flags=$4 own_flags=$5
    local folder=$build/$cc tests
    echo "-- $("$compilers/bin/$cc" --version | head -n 1) $all_flags $own_flags"
    mkdir -p "$folder/bin"
    printf '#!/bin/sh\nexec %q %s "$@"\n' "$compilers/bin/$cc" "$all_flags" >"$folder/bin/cc"
    printf '#!/bin/sh\nexec %q %s "$@"\n' "$compilers/bin/$cxx" "$all_flags" >"$folder/bin/c++"
    chmod +x "$folder"/bin/*
    export CC=$folder/bin/cc CXX=$folder/bin/c++ PATH=$PATH:$compilers/bin
    make -s BUILD="$folder" WERROR=1 CPPFLAGS="-isystem $compilers/include" CFLAGS="-O2 -g $own_flags" \
        LDFLAGS="-L$compilers/lib -Wl,-rpath,$compilers/lib $own_flags" AR="$compilers/bin/$ar" \
        all run >"$folder/log" ||
        { tail -n 40 "$folder/log" && return 1; }
    for tests in kernel poplar programs struct_fields constructors coverage; do
        make -s BUILD="$folder" e2e-test ONLY="$tests"
    done
}

(try_out gcc g++ gcc-ar "" -flto=auto)
(try_out clang clang++ ar "-fuse-ld=mold -Wno-unused-command-line-argument" "")
