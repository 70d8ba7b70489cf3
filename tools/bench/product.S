// The product of product.c on one worker's AMP unit. A row takes eight bundles, and its results
// come out while the next row goes in.
#include "poplar/StackSizeDefs.hpp"
#include "poplar/TileConstants.hpp"

#define X m0
#define Y m1
#define ROWS m2
#define PASSES m3

.macro TWO_PHASES even, odd, next, phase, stores
    {ld64step \next, $mzero, $X+=, 1
     f32sisoamp $a4:5, \even, $azeros, TAMP_F32_E4_P0 + \phase}
.if \stores
    {st64step $a4:5, $mzero, $Y+=, 1
     f32sisoamp $azeros, \odd, $azeros, TAMP_F32_E4_P1 + \phase}
.else
    {nop; f32sisoamp $azeros, \odd, $azeros, TAMP_F32_E4_P1 + \phase}
.endif
.endm

.macro ROW stores
    TWO_PHASES $a0, $a1, $a2:3, 0, \stores
    TWO_PHASES $a2, $a3, $a0:1, 2, \stores
    TWO_PHASES $a0, $a1, $a2:3, 4, \stores
    TWO_PHASES $a2, $a3, $a0:1, 6, \stores
.endm

DEF_STACK_USAGE 0 .text.on_amp
.section .text.on_amp, "ax"
.globl on_amp
.supervisor
on_amp:
    ld32 $m1, $m0, $mzero, 1
    put $CCCSLOAD, $m1
.set weight, 0
.rept 32
    ld64putcs weight
.set weight, weight + 1
.endr
    setzi $m1, multiply
    setzi $m2, TMEM_REGION0_BASE_ADDR // which `run` adds
    sub $m0, $m0, $m2
    run $m1, $m0, 0
    sync TEXCH_SYNCZONE_LOCAL
    br $lr

.worker
.align 8
multiply:
    ld32 $PASSES, $mvertex_base, $mzero, 4
    add $PASSES, $PASSES, -1
1:  ld32 $X, $mvertex_base, $mzero, 0
    ld32 $Y, $mvertex_base, $mzero, 2
    ld32 $ROWS, $mvertex_base, $mzero, 3
    setzi $a0, 1 << CSR_W_FP_CLR__ZAACC__SHIFT
    uput $FP_CLR, $a0
    ld64step $a0:1, $mzero, $X+=, 1
    ROW 0
    {rpt $ROWS, 7; fnop}
    ROW 1
    brnzdec $PASSES, 1b
    exitz $mzero
