#!/usr/bin/env bash
# usage: use.sh PREFIX. What a new user does with an installation, from an empty folder.
set -euo pipefail
prefix=$1 log=$PWD/said
trap 'cat "$log" >&2; echo "error: line $LINENO of use.sh failed" >&2' ERR

# exits STATUS TEXT COMMAND...: the command must end with that status, having printed that text.
exits() {
    local status=0
    "${@:3}" &>"$log" || status=$?
    ((status == $1)) && grep -qF -- "$2" "$log"
}

exits 0 "$prefix/bin/tilecheck" command -v tilecheck
exits 0 nobody id -un
exits 0 spec/axpy.c tilecheck init "my kernels"
cd "my kernels"
exits 0 "6 passed, 0 failed" tilecheck run

sed -i 's/4300/4300, 77/' spec/axpy.yaml
exits 1 golden-missing tilecheck run
exits 0 "7 passed, 0 failed" tilecheck regen
exits 0 "7 passed, 0 failed" tilecheck run --out "traces/all is well"
exits 0 "7 same, 0 changed" tilecheck diff traces/latest "traces/all is well"
sed -i 's/i < end/i <= end/' spec/axpy.c
exits 1 spec/axpy.c:15 tilecheck run --out "traces/one too many"
exits 1 out-of-bounds-write tilecheck diff "traces/all is well" "traces/one too many"

shipped=$prefix/share/tilecheck
exits 0 " passed, 0 failed" tilecheck run "$shipped/spec" --golden "$shipped/golden"
tail -n 1 "$log"
exits 1 codelets/cast/kernel.c: tilecheck try cast --vertex Cast1D --from float --to half --size 25 \
    --traps --fill edges
cmp spec/schema.json "$shipped/spec/schema.json"

echo '#include <tilecheck/kernel.h>' | cc -fsyntax-only -I "$prefix/include" -x c -
echo '#include <poplar/Vertex.hpp>' |
    c++ -std=gnu++17 -fsyntax-only -I "$prefix/include" -I "$prefix/include/tilecheck" -x c++ -
test -s "$prefix/share/doc/tilecheck/README.md"
test -s "$prefix/share/doc/tilecheck/docs/install.md"

# man finds the page through PATH.
exits 0 "tilecheck regen" bash -c 'man --warnings=w tilecheck 2>warnings'
diff /dev/null warnings
exits 0 "-F _tilecheck tilecheck" bash -c '
    source /usr/share/bash-completion/bash_completion
    XDG_DATA_DIRS=$0/share __load_completion tilecheck; complete -p tilecheck' "$prefix"
