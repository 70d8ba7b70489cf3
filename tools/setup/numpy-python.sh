#!/bin/sh
# Prints the first interpreter that has numpy. Debian's package serves only Debian's Python, which
# need not be the first on PATH.
for python in "${PYTHON:-python3}" /usr/bin/python3; do
    if "$python" -c 'import numpy' 2>/dev/null; then
        echo "$python"
        exit 0
    fi
done
exit 1
