// example::Relu<half> of Relu.cpp. Each worker takes every sixth quad, which is four halves.
#ifdef __IPU__
#include "poplar/StackSizeDefs.hpp"
#include "poplar/TileConstants.hpp"

#define RELU_HALF __runCodelet_example__Relu___half

// The state is the class's members: a span, and then a pointer. These offsets count words.
#define STATE_IN 0
#define STATE_SIZE 1
#define STATE_OUT 2

// (x * SIXTH) >> SIXTH_SHIFT is x / 6, for more quads than a tile can hold.
#define SIXTH 0xaaab
#define SIXTH_SHIFT 18

#define in m0
#define out m1
#define n m2
#define id m3
#define quads m4
#define turns m5
#define owner m6
#define temp m7

DEF_STACK_USAGE 0 RELU_HALF
.section .text.RELU_HALF
.globl RELU_HALF
.type RELU_HALF, @function
.worker
.align 8
    nop // aligns the body of the rpt
RELU_HALF:
    ld32 $in, $mvertex_base, $mzero, STATE_IN
    ld32 $n, $mvertex_base, $mzero, STATE_SIZE
    ld32 $out, $mvertex_base, $mzero, STATE_OUT
    get $id, $WSR
    and $id, $id, CSR_W_WSR__CTXTID_M1__MASK
    shl $temp, $id, 3
    add $in, $in, $temp
    add $out, $out, $temp

    // turns = (quads + 5 - id) / 6
    shr $quads, $n, 2
    add $turns, $quads, CTXT_WORKERS - 1
    sub $turns, $turns, $id
    setzi $temp, SIXTH
    mul $turns, $turns, $temp
    shr $turns, $turns, SIXTH_SHIFT

    // The worker whose next quad is the incomplete one takes what is left over.
    mul $temp, $turns, CTXT_WORKERS
    add $temp, $temp, $id
    cmpeq $owner, $temp, $quads
    brz $turns, .Lleftover

    // The loop loads a turn ahead. The last quad is finished after it, so nothing is overread.
    add $turns, $turns, -1
    ld64step $a0:1, $mzero, $in+=, CTXT_WORKERS
    rpt $turns, (2f - 1f) / 8 - 1
1:
    {ld64step $a0:1, $mzero, $in+=, CTXT_WORKERS; f16v4max $a2:3, $a0:1, $azeros}
    {st64step $a2:3, $mzero, $out+=, CTXT_WORKERS; fnop}
2:
    f16v4max $a2:3, $a0:1, $azeros
    st64step $a2:3, $mzero, $out+=, CTXT_WORKERS

.Lleftover:
    brz $owner, .Ldone
    and $temp, $n, 2
    brz $temp, .Llast_half
    ld32step $a0, $mzero, $in+=, 1
    f16v2max $a0, $a0, $azero
    st32step $a0, $mzero, $out+=, 1

    // A store is at least a word, so the last half is merged with the half that follows it.
.Llast_half:
    and $temp, $n, 1
    brz $temp, .Ldone
    ldb16 $a0, $in, $mzero, 0
    {ldb16 $a1, $out, $mzero, 1; f16v2max $a0, $a0, $azero}
    sort4x16lo $a0, $a0, $a1
    st32 $a0, $out, $mzero, 0
.Ldone:
    exitz $mzero
.size RELU_HALF, . - RELU_HALF
#endif
