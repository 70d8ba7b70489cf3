#!/usr/bin/env bash
# usage: install.sh install ROOT BINARY, or install.sh uninstall ROOT
set -euo pipefail
umask 022
root=${2/#\~\//$HOME/} # only some shells expand the ~ of PREFIX=~/.local

# The files and folders that installing made, as paths from ROOT, each ended by a zero byte.
# Uninstalling goes by it, so it works from any version's checkout, and leaves a user's own files.
receipt=share/tilecheck/receipt

target_of() {
    case $1 in
    engine/include/tilecheck/*) echo "${1#engine/}" ;;
    engine/include/*) echo "include/tilecheck/${1#engine/include/}" ;;
    spec/* | golden/*) echo "share/tilecheck/$1" ;;
    *) echo "share/doc/tilecheck/$1" ;;
    esac
}

made=()
make_folder() {
    [[ $1 != . && ! -d $root/$1 ]] || return 0
    make_folder "$(dirname "$1")"
    mkdir -- "$root/$1"
    made+=("$1")
}

# put MODE TARGET COMMAND...: the command's output becomes the file.
put() {
    make_folder "$(dirname "$2")"
    rm -f -- "$root/$2"
    made+=("$2")
    "${@:3}" >"$root/$2"
    chmod -- "$1" "$root/$2"
}

install_all() {
    local binary=$1 file
    mkdir -p -- "$root"
    make_folder "$(dirname $receipt)"
    made+=("$receipt")
    trap 'printf "%s\0" "${made[@]}" >"$root/$receipt"' EXIT
    put 755 bin/tilecheck cat "$binary"
    put 644 share/man/man1/tilecheck.1 "$binary" describe --man
    put 644 share/bash-completion/completions/tilecheck "$binary" describe --completion
    shopt -s globstar
    for file in {engine/include,spec,golden,docs}/** *.md; do
        [[ -d $file ]] || put 644 "$(target_of "$file")" cat "$file"
    done
}

uninstall_all() {
    local paths path
    mapfile -d '' paths <"$root/$receipt"
    for path in "${paths[@]}"; do
        [[ -d $root/$path || $path == "$receipt" ]] || rm -f -- "$root/$path"
    done
    rm -- "$root/$receipt"
    for ((i = ${#paths[@]} - 1; i >= 0; i--)); do
        [[ ! -d $root/${paths[i]} ]] || rmdir --ignore-fail-on-non-empty -- "$root/${paths[i]}"
    done
}

if [[ $1 == install ]]; then
    # A suite that an older version left would be run with the new ones.
    [[ ! -f $root/$receipt ]] || uninstall_all
    install_all "$3"
    echo "installed $root/bin/tilecheck"
elif [[ -f $root/$receipt ]]; then
    uninstall_all
    echo "removed tilecheck from $root"
else
    echo "nothing removed: \`make install\` has put nothing in $root; give it the same PREFIX" >&2
fi
