// sums += left * right, for square blocks of floats. Each worker takes every sixth row.
#include "poplar/TileConstants.hpp"

// The state holds the spec's fields, a word each.
#define STATE_LEFT 0
#define STATE_RIGHT 1
#define STATE_SUMS 2
#define STATE_SIDE 3

#define side m0
#define row m1
#define column m2
#define left m3
#define right m4
#define sums m5
#define count m6
#define offset m7

.text
.worker
.globl multiply_add
multiply_add:
    ld32 $side, $mvertex_base, STATE_SIDE
    get $row, $WSR
    and $row, $row, CSR_W_WSR__CTXTID_M1__MASK
    bri next_row
start_row:
    mul $offset, $row, $side
    shl $offset, $offset, 2
    ld32 $sums, $mvertex_base, STATE_SUMS
    add $sums, $sums, $offset
    setzi $column, 0
start_element:
    ld32 $left, $mvertex_base, STATE_LEFT
    add $left, $left, $offset
    ld32 $right, $mvertex_base, STATE_RIGHT
    shl $count, $column, 2
    add $right, $right, $count
    ld32 $a0, $sums, $mzero, $column
    add $count, $side, -1
add_product:
    ld32step $a1, $mzero, $left+=, 1
    ld32step $a2, $mzero, $right+=, $side
    f32mul $a1, $a1, $a2
    f32add $a0, $a0, $a1
    brnzdec $count, add_product
    st32 $a0, $sums, $mzero, $column
    add $column, $column, 1
    cmpult $count, $column, $side
    brnz $count, start_element
    add $row, $row, CTXT_WORKERS
next_row:
    cmpult $count, $row, $side
    brnz $count, start_row
    exitz $mzero
