// The assembly of the classes in twins.cpp.
#ifdef __IPU__
#include "poplar/AvailableVTypes.h"
#include "poplar/TileConstants.hpp"

#ifndef ADDS
#define ADDS add
#endif

.macro VERTEX name
.section .text.\name
.globl __runCodelet_demo__\name
__runCodelet_demo__\name:
.endm

.macro OFFSET name, operation
VERTEX \name
    ld32 $m0, $mvertex_base, $mzero, 0
    ld32 $m1, $mvertex_base, $mzero, 1
    ld32 $m2, $mvertex_base, $mzero, 2
    ld32 $m2, $m2, $mzero, 0
    bri 4f
1:
    ld32step $m3, $mzero, $m0+=, 1
    shr $m4, $m3, 20
    shl $m3, $m3, 12
    shr $m3, $m3, 12
    bri 3f
2:
    ld32 $m5, $m3, $mzero, 0
    \operation $m5, $m5, $m2
    st32step $m5, $mzero, $m3+=, 1 // the store of Offset
3:
    brnzdec $m4, 2b
4:
    brnzdec $m1, 1b
    exitz $mzero
.endm

.worker
OFFSET Offset___unsigned_int_demo__Op__ADD, ADDS
OFFSET Offset___unsigned_int_demo__Op__TAKE___AWAY, sub

.irp name, Named___half_unsigned_short_true_16_demo__SECOND___ONE_3, Named___long_long_unsigned_long_false_0_demo__FIRST_4, Named___unsigned_int_demo__Offset___float_demo__Op__ADD_false_1_demo__FIRST_3, Undefined, Retyped, NotSupervised
VERTEX \name
    ld32 $m0, $mvertex_base, $mzero, 0
    setzi $m1, 7
    st32 $m1, $m0, $mzero, 0
    exitz $mzero
.endr

// Its class is in stand_ins.cpp.
VERTEX Cast1D___int_unsigned_int
    ld32 $m0, $mvertex_base, $mzero, 2
    ld32 $m1, $mvertex_base, $mzero, 1
    ld32 $m2, $mvertex_base, $mzero, 0
    ADDS $m2, $m2, $mzero
    bri copy_words

VERTEX Copy
copy_own_words:
    ld32 $m0, $mvertex_base, $mzero, 0
    ld32 $m1, $mvertex_base, $mzero, 1
    ldz16 $m2, $mvertex_base, $mzero, 4
copy_words:
    get $m3, $WSR
    and $m3, $m3, CSR_W_WSR__CTXTID_M1__MASK
    bri 2f
1:
    ld32 $m4, $m0, $mzero, $m3
    stm32 $m4, $m1, $m3
    add $m3, $m3, CTXT_WORKERS
2:
    cmpult $m4, $m3, $m2
    brnz $m4, 1b
    exitz $mzero

.macro LIST load, base, index
    \load $m1, \base, $mzero, \index
    st32step $m1, $mzero, $m0+=, 1
.endm

VERTEX Pick
    ld32 $m2, $mvertex_base, $mzero, 0
    ld32 $m0, $mvertex_base, $mzero, 1
    LIST ldz16, $m2, 2
    exitz $mzero

VERTEX Mixed
    ld32 $m0, $mvertex_base, $mzero, 0
    LIST ldz8, $mvertex_base, 4
    LIST ldz8, $mvertex_base, 5
    LIST ldz16, $mvertex_base, 6 / 2
    ldz16 $m2, $mvertex_base, $mzero, 8 / 2
    shl $m2, $m2, 4
    LIST ld32, $m2, 0
    LIST ld32, $mvertex_base, 12 / 4
    LIST ld32, $mvertex_base, 16 / 4
    LIST ldz16, $mvertex_base, 26 / 2
    LIST ld32, $mvertex_base, 36 / 4
    ld32 $m2, $mvertex_base, $mzero, 40 / 4
    LIST ldz16, $m2, 1
    LIST ldz8, $mvertex_base, 55
    LIST ld32, $mvertex_base, 64 / 4
    exitz $mzero

VERTEX Compact
#ifdef VECTORLIST_AVAIL_DELTAN
    ldz16 $m0, $mvertex_base, $mzero, 6 / 2
    shl $m0, $m0, 3
    LIST ldz16, $mvertex_base, 8 / 2
#else
    ld32 $m0, $mvertex_base, $mzero, 8 / 4
    LIST ldz16, $mvertex_base, 12 / 2
#endif
    exitz $mzero

// It multiplies by a third where compute() divides, and it reads ahead in a.
VERTEX Dual
    ld32 $m0, $mvertex_base, $mzero, 0
    ld32 $m1, $mvertex_base, $mzero, 1
    ld32 $m2, $mvertex_base, $mzero, 2
    ldconst $a4, 0x3eaaaaab
    ld2x64pace $a0:1, $a2:3, $m0:1+=, $mzero, 0
    f32v2mul $a0:1, $a4:B, $a0:1
    f32v2add $a0:1, $a0:1, $a2:3
    st64 $a0:1, $m2, $mzero, 0
    ld64 $a0:1, $m0, $mzero, 0
    exitz $mzero

.supervisor
.irp name, SupervisedCopy, NotWorked
VERTEX \name
    setzi $m1, copy_own_words
    runall $m1, $m0, 0
    sync TEXCH_SYNCZONE_LOCAL
    br $lr
.endr

#endif
