// popsparse::BlockTransposeGradW, for float and half. Each of six workers takes a run of blocks.
//
// A patch is a part of `in` that is one 8-byte vector wide and one strip high: 8 rows of 2 floats,
// or 16 rows of 4 halves. A worker takes its patches in the order of `out`. Each step of the loop
// loads a row, permutes earlier rows and stores a part of a column. So the stores lag behind, and
// the first loads and the last stores lie outside the loop. Nothing is read past the end of `in`.
#include "poplar/StackSizeDefs.hpp"
#include "poplar/TileConstants.hpp"

// The state is `struct block_transpose` of kernel.c. These offsets count bytes.
#define STATE_IN 0
#define STATE_OUT 4
#define STATE_BLOCK_SIZE 8
#define STATE_BLOCKS 10
#define STATE_ROWS 12
#define STATE_WORKER_BLOCKS 14
#define STATE_TYPE 16
#define TYPE_HALF 11 // TC_HALF

#define LOG_VECTOR_BYTES 3
#define LOG_STRIP_BYTES 5

// How many vectors `out` moves on after a store. Each column of a patch takes four, and the stores
// visit the columns in turn.
#define NEXT_COLUMN 4
#define FIRST_FLOAT_COLUMN (1 - NEXT_COLUMN)
#define FIRST_HALF_COLUMN (1 - 3 * NEXT_COLUMN)
#define NEXT_PATCH 1

#define in m0
#define out m1
#define in_and_out m0:1 // once packed; `in` keeps the low bits, so `add` still moves it
#define row_vectors m2
#define strides m3
#define to_next_patch m4
#define to_next_strip m5
#define to_next_block m6
#define patches_left m7 // these three do not count the current one
#define strips_left m8
#define blocks_left m9
#define last_patch m10
#define last_strip m11

// Until SET_UP has computed the steps.
#define first_block m4
#define block_bytes m5
#define row_bytes m6
#define scratch m7

#define row_a a0:1
#define row_b a2:3
#define row_c a4:5
#define column a6:7

// Finds the worker's blocks, or exits if it has none. An element has 2^log_size bytes.
.macro SET_UP log_size
    get $first_block, $WSR
    and $first_block, $first_block, CSR_W_WSR__CTXTID_M1__MASK
    ldz16 $scratch, $mvertex_base, $mzero, STATE_WORKER_BLOCKS / 2
    mul $first_block, $first_block, $scratch
    ldz16 $row_bytes, $mvertex_base, $mzero, STATE_BLOCKS / 2
    sub $blocks_left, $row_bytes, $first_block
    min $blocks_left, $blocks_left, $scratch
    add $blocks_left, $blocks_left, -1
    brneg $blocks_left, 9f

    ldz16 $block_bytes, $mvertex_base, $mzero, STATE_BLOCK_SIZE / 2
    shl $block_bytes, $block_bytes, \log_size
    mul $row_bytes, $row_bytes, $block_bytes
    shr $row_vectors, $row_bytes, LOG_VECTOR_BYTES
    ldz16 $last_strip, $mvertex_base, $mzero, STATE_ROWS / 2
    ld32 $in, $mvertex_base, $mzero, STATE_IN / 4
    ld32 $out, $mvertex_base, $mzero, STATE_OUT / 4
    mul $scratch, $first_block, $block_bytes
    add $in, $in, $scratch
    mul $scratch, $scratch, $last_strip
    add $out, $out, $scratch

    // The loads leave `in` one strip below the patch. NEXT adds as many of these steps as it needs.
    shl $scratch, $row_bytes, LOG_STRIP_BYTES - \log_size
    mul $to_next_block, $row_bytes, $last_strip
    sub $to_next_block, $block_bytes, $to_next_block
    shr $last_patch, $block_bytes, LOG_VECTOR_BYTES
    sub $to_next_strip, $scratch, $block_bytes
    sub $to_next_patch, 1 << LOG_VECTOR_BYTES, $scratch

    shr $last_strip, $last_strip, LOG_STRIP_BYTES - \log_size
    add $last_strip, $last_strip, -1
    add $last_patch, $last_patch, -1
    mov $strips_left, $last_strip
    mov $patches_left, $last_patch
.endm

// Goes to `loop` with `in` at the next patch, unless that was the worker's last.
.macro NEXT loop
    add $in, $in, $to_next_patch
    brnzdec $patches_left, \loop
    mov $patches_left, $last_patch
    add $in, $in, $to_next_strip
    brnzdec $strips_left, \loop
    mov $strips_left, $last_strip
    add $in, $in, $to_next_block
    brnzdec $blocks_left, \loop
.endm

// Prepares for MOVE and STORE. The three fields of $strides are a row, NEXT_COLUMN and `back`.
.macro PACK back
.if .Lis_apart
    .set .Lback_field, (\back) & ((1 << NUM_STRIDE_BITS) - 1)
    ldconst $strides, (NEXT_COLUMN << NUM_STRIDE_BITS) | (.Lback_field << (2 * NUM_STRIDE_BITS))
    or $strides, $strides, $row_vectors
    tapack $in_and_out, $in, $mzero, $out
.endif
.endm

// A paced instruction names a stride by its field, from 1 to 3. With 0, it moves on by one vector.
#define ROW_FIELD 1
.macro FIND_FIELD step
.if (\step) == NEXT_PATCH
    .set .Lfield, 0
.elseif (\step) == NEXT_COLUMN
    .set .Lfield, 2
.else
    .set .Lfield, 3
.endif
.endm

// These three issue `aux` as well. It sees the row before the load, and the store does not see its
// result.
.macro LOAD row, aux:vararg
    {ld64step \row, $mzero, $in+=, $row_vectors; \aux}
.endm

.macro STORE step, aux:vararg
.if .Lis_apart
    FIND_FIELD (\step)
    {st64pace $column, $in_and_out+=, $strides, .Lfield; \aux}
.else
    {st64step $column, $mzero, $out+=, \step; \aux}
.endif
.endm

.macro MOVE row, step, aux:vararg
.if .Lis_apart
    FIND_FIELD (\step)
    {ldst64pace \row, $column, $in_and_out+=, $strides, (.Lfield << 2) | ROW_FIELD; \aux}
.else
    STORE (\step), fnop
    LOAD \row, \aux
.endif
.endm

// Two rows make a 2 by 2 square. Odd rows go to row_b, and even ones to row_a and row_c in turn, so
// that a row stays until both of its square's columns are made.
.macro TRANSPOSE_FLOATS
    SET_UP 2
    LOAD $row_a, fnop
    LOAD $row_b, fnop
    LOAD $row_c, sort4x32lo $column, $row_a, $row_b
    PACK FIRST_FLOAT_COLUMN
    bri 2f
.align 8
1:
    MOVE $row_a, FIRST_FLOAT_COLUMN, sort4x32lo $column, $row_c, $row_b
    MOVE $row_b, NEXT_COLUMN, sort4x32hi $column, $row_c, $row_b
    MOVE $row_c, NEXT_PATCH, sort4x32lo $column, $row_a, $row_b
2:
    MOVE $row_b, NEXT_COLUMN, sort4x32hi $column, $row_a, $row_b
    MOVE $row_a, FIRST_FLOAT_COLUMN, sort4x32lo $column, $row_c, $row_b
    MOVE $row_b, NEXT_COLUMN, sort4x32hi $column, $row_c, $row_b
    MOVE $row_c, FIRST_FLOAT_COLUMN, sort4x32lo $column, $row_a, $row_b
    MOVE $row_b, NEXT_COLUMN, sort4x32hi $column, $row_a, $row_b
    NEXT 1b

    STORE FIRST_FLOAT_COLUMN, sort4x32lo $column, $row_c, $row_b
    STORE NEXT_COLUMN, sort4x32hi $column, $row_c, $row_b
    STORE NEXT_PATCH, fnop
.endm

// Four rows make a 4 by 4 square, which the accumulators transpose as bits. Two f16v4istacc put a
// square in, and give the last two columns of the one before. Two f16v4stacc give the first two.
.macro LOAD_ROWS_0_AND_1 step_after_square
    MOVE $row_a, NEXT_COLUMN, f16v4istacc $column, $row_c, $row_a, TISTACC_P1
    MOVE $row_b, (\step_after_square), f16v4stacc $column, TSTACC_P0
.endm

.macro LOAD_ROWS_2_AND_3
    MOVE $row_c, NEXT_COLUMN, f16v4stacc $column, TSTACC_P1
    MOVE $row_a, NEXT_COLUMN, f16v4istacc $column, $row_a, $row_b, TISTACC_P0
.endm

.macro TRANSPOSE_HALVES
    SET_UP 1
    LOAD $row_a, fnop
    LOAD $row_b, fnop
    LOAD $row_c, fnop
    LOAD $row_a, f16v4istacc $column, $row_a, $row_b, TISTACC_P0
    LOAD $row_a, f16v4istacc $column, $row_c, $row_a, TISTACC_P1
    LOAD $row_b, f16v4stacc $column, TSTACC_P0
    PACK FIRST_HALF_COLUMN
    bri 2f
.align 8
1:
    LOAD_ROWS_0_AND_1 FIRST_HALF_COLUMN
    LOAD_ROWS_2_AND_3
    LOAD_ROWS_0_AND_1 NEXT_PATCH
2:
    LOAD_ROWS_2_AND_3
.rept 2
    LOAD_ROWS_0_AND_1 FIRST_HALF_COLUMN
    LOAD_ROWS_2_AND_3
.endr
    NEXT 1b

    STORE NEXT_COLUMN, f16v4istacc $column, $row_c, $row_a, TISTACC_P1
    STORE FIRST_HALF_COLUMN, f16v4stacc $column, TSTACC_P0
    STORE NEXT_COLUMN, f16v4stacc $column, TSTACC_P1
    STORE NEXT_COLUMN, f16v4istacc $column, $azeros, $azeros, TISTACC_P0
    STORE NEXT_COLUMN, f16v4istacc $column, $azeros, $azeros, TISTACC_P1
    STORE NEXT_PATCH, fnop
.endm

.macro VERTEX name, is_apart
.set .Lis_apart, \is_apart
DEF_STACK_USAGE 0 \name
.section .text.\name
.globl \name
.worker
.align 8
\name:
    ld32 $scratch, $mvertex_base, $mzero, STATE_TYPE / 4
    cmpeq $scratch, $scratch, TYPE_HALF
    brnz $scratch, 8f
    TRANSPOSE_FLOATS
    exitz $mzero
8:
    TRANSPOSE_HALVES
9:
    exitz $mzero
.endm

// One instruction can load and store only if `in` and `out` lie in different memory elements. The
// second vertex takes two, and is for tensors that leave a tile no room to keep them apart.
VERTEX tc_block_transpose, 1
VERTEX tc_block_transpose_anywhere, 0
