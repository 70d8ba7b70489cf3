// Multiplies each row of x, of 16 halves, by a 16 by 16 matrix: y[i][r] = w[r] . x[i].
// The supervisor loads w into the AMP unit, and six workers stream their rows through it.
#include "poplar/StackSizeDefs.hpp"
#include "poplar/TileConstants.hpp"

// The state is the spec's fields, in order. These offsets count words.
#define STATE_W 0
#define STATE_X 1
#define STATE_Y 2
#define STATE_ROWS 3

#define ROW_BYTES 32
#define ZERO_ACCUMULATORS (CSR_W_FP_CLR__ZAACC__MASK << CSR_W_FP_CLR__ZAACC__SHIFT)

#define pointers m0:1
#define x m2
#define y m3
#define rows m4
#define share m5
#define first m6
#define input a0:1
#define result a2:3

// A unit holds one row of the matrix, in four weights.
.macro LOAD_UNIT unit
    .irp column, 0, 1, 2, 3
    ld64putcs 4 * (\unit) + \column
    .endr
.endm

// Multiplies by the four halves that the last bundle loaded, and stores the last bundle's results.
.macro STEP phase
    {ldst64pace $input, $result, $pointers+=, $mzero, 0
     f16v4hihov4amp $result, $input, $azeros, \phase}
.endm

DEF_STACK_USAGE 0 .text.matrix_product
.section .text.matrix_product
.globl matrix_product
.supervisor
matrix_product:
    ld32 $m1, $m0, $mzero, STATE_W
    setzi $m2, multiply_own_rows
    put $CCCSLOAD, $m1
    // Each phase gives the results of two units from each set. This order makes them neighbours.
    .irp unit, 0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15
    LOAD_UNIT \unit
    .endr
    runall $m2, $m0, 0
    sync TEXCH_SYNCZONE_LOCAL
    br $lr

.worker
.align 8
multiply_own_rows:
    {ld32 $rows, $mvertex_base, $mzero, STATE_ROWS; setzi $a0, ZERO_ACCUMULATORS}
    {add $share, $rows, CTXT_WORKERS - 1; uput $FP_CLR, $a0}
    // This divides by 6, for any number of rows that fits in a tile.
    mul $share, $share, 10923
    shr $share, $share, 16
    get $first, $WSR
    and $first, $first, CSR_W_WSR__CTXTID_M1__MASK
    mul $first, $first, $share
    sub $rows, $rows, $first
    min $rows, $rows, $share
    add $rows, $rows, -1
    brneg $rows, 4f
    mul $first, $first, ROW_BYTES
    ld32 $x, $mvertex_base, $mzero, STATE_X
    ld32 $y, $mvertex_base, $mzero, STATE_Y
    add $x, $x, $first
    add $y, $y, $first

    // Nothing comes out while the first row goes in. Each load is a bundle early, so the last reads
    // 8 bytes past the worker's rows.
    ld64step $input, $mzero, $x+=, 1
    .irp phase, TAMP_F16V4_E4_P0, TAMP_F16V4_E4_P1, TAMP_F16V4_E4_P2, TAMP_F16V4_E4_P3
    {ld64step $input, $mzero, $x+=, 1; f16v4hihov4amp $azeros, $input, $azeros, \phase}
    .endr
    tapack $pointers, $x, $mzero, $y
    brz $rows, 3f
    {ld64step $input, $mzero, $x+=, 1; f16v4hihov4amp $result, $input, $azeros, TAMP_F16V4_E4_P0}
    tapack $pointers, $x, $mzero, $y
    add $rows, $rows, -1

    // One row comes out while the next goes in.
    .align 8
    {rpt $rows, (2f - 1f) / 8 - 1; fnop}
1:
    STEP TAMP_F16V4_E4_P1
    STEP TAMP_F16V4_E4_P2
    STEP TAMP_F16V4_E4_P3
    STEP TAMP_F16V4_E4_P0
2:
    STEP TAMP_F16V4_E4_P1
    STEP TAMP_F16V4_E4_P2
    STEP TAMP_F16V4_E4_P3
    st64pace $result, $pointers+=, $mzero, 0

    // Zeros push the last row out.
3:
    f16v4hihov4amp $result, $azeros, $azeros, TAMP_F16V4_E4_P0
    .irp phase, TAMP_F16V4_E4_P1, TAMP_F16V4_E4_P2, TAMP_F16V4_E4_P3
    {st64pace $result, $pointers+=, $mzero, 0; f16v4hihov4amp $result, $azeros, $azeros, \phase}
    .endr
    st64pace $result, $pointers+=, $mzero, 0
4:
    exitz $mzero
