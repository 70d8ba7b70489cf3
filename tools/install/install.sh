#!/usr/bin/env bash
# usage: install.sh install ROOT BINARY, or install.sh uninstall ROOT
set -euo pipefail
umask 022
root=$2

# Calls "$1 SOURCE TARGET" for each file that is copied. Uninstalling takes just these away, so
# whatever a user has put beside them stays.
each_copied_file() {
    local file
    while IFS= read -r -d '' file; do
        case $file in
        engine/include/tilecheck/*) "$1" "$file" "${file#engine/}" ;;
        engine/include/*) "$1" "$file" "include/tilecheck/${file#engine/include/}" ;;
        spec/* | golden/*) "$1" "$file" "share/tilecheck/$file" ;;
        *) "$1" "$file" "share/doc/tilecheck/$file" ;;
        esac
    done < <(find engine/include spec golden docs README.md -type f -print0)
}
man_page=share/man/man1/tilecheck.1
completion=share/bash-completion/completions/tilecheck

copy() { install -D -m 644 -- "$1" "$root/$2"; }
remove() { rm -f -- "$root/$2"; }

if [[ $1 == install ]]; then
    install -D -m 755 -- "$3" "$root/bin/tilecheck"
    each_copied_file copy
    "$3" describe --man | copy /dev/stdin $man_page
    "$3" describe --completion | copy /dev/stdin $completion
    echo "installed $root/bin/tilecheck"
else
    each_copied_file remove
    rm -f -- "$root"/{bin/tilecheck,$man_page,$completion}
    for folder in "$root"/{include,share,share/doc}/tilecheck; do
        [[ ! -d $folder ]] || find "$folder" -depth -type d -empty -delete
    done
fi
