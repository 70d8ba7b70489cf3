// y = a * x on one worker, two floats at a time.
#include "poplar/StackSizeDefs.hpp"

// The state is the spec's fields, in order. These offsets count words.
#define STATE_X 0
#define STATE_Y 1
#define STATE_A 2
#define STATE_N 3

#define x m0
#define y m1
#define n m2
#define pairs m3
#define a a4

DEF_STACK_USAGE 0 scale
.section .text.scale
.globl scale
.worker
.align 8
scale:
    ld32 $x, $mvertex_base, $mzero, STATE_X
    ld32 $y, $mvertex_base, $mzero, STATE_Y
    ld32 $a, $mvertex_base, $mzero, STATE_A
    ld32 $n, $mvertex_base, $mzero, STATE_N
    shr $pairs, $n, 1
    and $n, $n, 1

    // The loop loads each pair a turn early, so it reads up to 8 bytes past the end of x.
    ld64step $a0:1, $mzero, $x+=, 1
    rpt $pairs, (2f - 1f) / 8 - 1
1:
    {ld64step $a0:1, $mzero, $x+=, 1; f32v2mul $a2:3, $a:B, $a0:1}
    {st64step $a2:3, $mzero, $y+=, 1; fnop}
2:
    brz $n, 3f
    f32mul $a2, $a, $a0
    st32 $a2, $y, $mzero, 0
3:
    exitz $mzero
