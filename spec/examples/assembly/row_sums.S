// Sums each row of a list. A supervisor starts six workers, and each takes every sixth row.
#include "poplar/StackSizeDefs.hpp"
#include "poplar/TileConstants.hpp"

// `in` has the layout [span, short-span]: the state holds the address and length of a table,
// and the table holds a word for each row. These offsets count words.
#define STATE_TABLE 0
#define STATE_ROWS 1
#define STATE_SUMS 2
#define ADDRESS_BITS 20

#define table m0
#define rows m1
#define sums m2
#define row m3
#define next m4
#define length m5
#define more m6

DEF_STACK_USAGE 0 .text.row_sums
.section .text.row_sums
.globl row_sums
.supervisor
row_sums:
    setzi $m1, sum_own_rows
    runall $m1, $m0, 0
    sync TEXCH_SYNCZONE_LOCAL
    br $lr

.worker
sum_own_rows:
    ld32 $table, $mvertex_base, $mzero, STATE_TABLE
    ld32 $rows, $mvertex_base, $mzero, STATE_ROWS
    ld32 $sums, $mvertex_base, $mzero, STATE_SUMS
    get $row, $WSR
    and $row, $row, CSR_W_WSR__CTXTID_M1__MASK
    bri 4f
1:
    ld32 $next, $table, $mzero, $row
    shr $length, $next, ADDRESS_BITS
    shl $next, $next, 32 - ADDRESS_BITS
    shr $next, $next, 32 - ADDRESS_BITS
    zero $a0
    bri 3f
2:
    ld32step $a1, $mzero, $next+=, 1
    f32add $a0, $a0, $a1
3:
    brnzdec $length, 2b
    st32 $a0, $sums, $mzero, $row
    add $row, $row, CTXT_WORKERS
4:
    cmpult $more, $row, $rows
    brnz $more, 1b
    exitz $mzero
