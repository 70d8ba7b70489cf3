// The loop of axpy.c in assembly: one element at a time, and as a bundled loop over pairs.
#define X m0
#define Y m1
#define COUNT m2
#define PASSES m3
#define Y_OUT m4

.macro START_PASS
    ld32 $X, $mvertex_base, $mzero, 0
    ld32 $Y, $mvertex_base, $mzero, 1
    ld32 $COUNT, $mvertex_base, $mzero, 2
.endm

.macro ENTRY name
.section .text.\name, "ax"
.globl \name
.align 8
\name:
    ld32 $PASSES, $mvertex_base, $mzero, 3
    add $PASSES, $PASSES, -1
    or $a6, $azero, 0x40000000 // 2.0
.endm

ENTRY scalar
1:  START_PASS
    add $COUNT, $COUNT, -1
2:  ld32step $a0, $mzero, $X+=, 1
    ld32 $a1, $Y, $mzero, 0
    f32mul $a0, $a6, $a0
    f32add $a1, $a1, $a0
    st32step $a1, $mzero, $Y+=, 1
    brnzdec $COUNT, 2b
    brnzdec $PASSES, 1b
    exitz $mzero

ENTRY bundled
1:  START_PASS
    shr $COUNT, $COUNT, 1
    add $COUNT, $COUNT, -1
    mov $Y_OUT, $Y
    ld64step $a0:1, $mzero, $X+=, 1
    ld64step $a2:3, $mzero, $Y+=, 1
    f32v2mul $a0:1, $a6:B, $a0:1
    {rpt $COUNT, 2; fnop}
    {ld64step $a0:1, $mzero, $X+=, 1; f32v2add $a4:5, $a2:3, $a0:1}
    {ld64step $a2:3, $mzero, $Y+=, 1; f32v2mul $a0:1, $a6:B, $a0:1}
    {st64step $a4:5, $mzero, $Y_OUT+=, 1; fnop}
    f32v2add $a4:5, $a2:3, $a0:1
    st64step $a4:5, $mzero, $Y_OUT+=, 1
    brnzdec $PASSES, 1b
    exitz $mzero
