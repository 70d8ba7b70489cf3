// These vertices apply the options for offsets that are out of range. Each has one worker, and the
// state of its twin in option_kernel.c.
#include "poplar/StackSizeDefs.hpp"

// struct screen_offsets, in words.
#define SCREEN_OFFSETS 0
#define SCREEN_SCREENED 1
#define SCREEN_EXTENTS 2
#define SCREEN_DIMS 4
#define SCREEN_VALIDATE 6
#define SCREEN_PADDING 7

#define offsets m0
#define screened m1
#define extents m2
#define dims m3
#define dim m4
#define offset m5
#define extent m6
#define is_in_range m7
#define all_in_range m8
#define temp m9

// Screens the offsets of one slice, which is all that a dynamic slice has. If one is out of range,
// they all leave here out of range, so that no stage reads what an earlier one did not write. The
// dynamic kernels remap for themselves, so `remap` is never set.
DEF_STACK_USAGE 0 tc_screen_offsets
.section .text.tc_screen_offsets
.globl tc_screen_offsets
.worker
tc_screen_offsets:
    ld32 $offsets, $mvertex_base, $mzero, SCREEN_OFFSETS
    ld32 $screened, $mvertex_base, $mzero, SCREEN_SCREENED
    ld32 $extents, $mvertex_base, $mzero, SCREEN_EXTENTS
    ld32 $dims, $mvertex_base, $mzero, SCREEN_DIMS
    add $dims, $dims, -1
    setzi $all_in_range, 1
    mov $dim, $dims
1:
    ld32 $offset, $offsets, $mzero, $dim
    ld32 $extent, $extents, $mzero, $dim
    cmpult $is_in_range, $offset, $extent
    and $all_in_range, $all_in_range, $is_in_range
    ld32 $temp, $mvertex_base, $mzero, SCREEN_VALIDATE
    brz $temp, 2f
    ld32 $temp, $mvertex_base, $mzero, SCREEN_PADDING
    add $extent, $extent, $temp
    cmpult $is_in_range, $offset, $extent
    brnz $is_in_range, 2f
    trap 0 // validate-indices found an offset out of range
2:
    brnzdec $dim, 1b

    movnz $extents, $all_in_range, $offsets
3:
    ld32step $offset, $mzero, $extents+=, 1
    st32step $offset, $mzero, $screened+=, 1
    brnzdec $dims, 3b
    exitz $mzero

// struct zero, in words.
#define ZERO_OUT 0
#define ZERO_BYTES 1

#define out m0
#define bytes m1
#define count m2
#define word m3

// `out` starts at a whole word.
DEF_STACK_USAGE 0 tc_zero
.section .text.tc_zero
.globl tc_zero
.worker
.align 8
tc_zero:
    ld32 $out, $mvertex_base, $mzero, ZERO_OUT
    ld32 $bytes, $mvertex_base, $mzero, ZERO_BYTES
    shr $count, $bytes, 2
    brz $count, 3f
    and $temp, $out, 4
    brz $temp, 1f
    st32step $azero, $mzero, $out+=, 1
    add $count, $count, -1
1:
    shr $temp, $count, 1
    rpt $temp, 0
    {st64step $azeros, $mzero, $out+=, 1; fnop}
    and $temp, $count, 1
    brz $temp, 3f
    st32step $azero, $mzero, $out+=, 1
3:
    // The shifts clear the bytes of a last, partial word, and keep those behind them.
    and $count, $bytes, 3
    brz $count, 4f
    shl $count, $count, 3
    ld32 $word, $out, $mzero, 0
    shr $word, $word, $count
    shl $word, $word, $count
    st32 $word, $out, $mzero, 0
4:
    exitz $mzero
