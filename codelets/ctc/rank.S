// popnn::CTCRankCandidates, for float and half. The supervisor starts the workers three times:
//
// 1. Five of them clear an output each.
// 2. Each ranks every sixth candidate, and copies those that make the beam to their slots.
// 3. One fills slot 0. Ranks are unique, except that every NaN has rank 0, so in step 2 the workers
//    only record their claims to that slot. The last candidate to claim it wins.
#include "poplar/StackSizeDefs.hpp"
#include "poplar/TileConstants.hpp"

// The state is `struct ctc_rank` of rank_kernel.c. These offsets count words.
#define STATE_INPUTS 0
#define STATE_OUTPUTS 5
#define STATE_COMPLETE 10
#define STATE_CANDIDATES 11
#define STATE_BEAMWIDTH 12
#define STATE_FIRST 13
#define STATE_LAST 14
#define STATE_TYPE 15
#define TYPE_HALF 11 // TC_HALF

// The order of the inputs, and of the outputs.
#define PARENT 0
#define ADDEND 1
#define NON_BLANK 2
#define BLANK 3
#define TOTAL 4
#define ARRAYS 5

// In steps 2 and 3, the vertex base is the supervisor's frame. It has a claim for each worker.
#define FRAME_BYTES 24
#define NO_CLAIM -1

#define CLEAR_ACCUMULATORS (1 << CSR_W_FP_CLR__ZAACC__SHIFT)
#define FLOAT_ONE 0x3f800000
#define FLOAT_EXPONENT 0x7f800000
#define FLOAT_FRACTION_BITS 23
#define HALF_ONE 0x3c00
#define HALF_EXPONENT 0x7c00
#define HALF_FRACTION_BITS 10

#define state m0
#define worker_id m1
#define index m2
#define slot m3
#define is_half m4
#define claim m5
#define address m6
#define count m7
#define rest m8
#define scratch m9
#define back m10
#define totals m11
#define bits m7 // these two only in copy_candidate
#define exponent m8

#define lanes a0:1
#define lane a0
#define all_ones a2:3 // 1.0 in every lane
#define first_one a4:5 // 1.0 in the first lane, and 0 in the others
#define own a6

DEF_STACK_USAGE FRAME_BYTES tc_ctc_rank
.section .text.tc_ctc_rank
.globl tc_ctc_rank
.supervisor
.align 8
tc_ctc_rank:
    // A supervisor waits six cycles for a result, so other work fills the gaps between the loads.
    ld32 $m1, $m0, $mzero, STATE_COMPLETE
    add $sp, $sp, -FRAME_BYTES
    setzi $m3, clear_output
    setzi $m4, rank_share
    setzi $m5, fill_first_slot
    ld32 $m1, $m1, $mzero, 0
    brnz $m1, 1f
    runall $m3, $m0, 0
    sync TEXCH_SYNCZONE_LOCAL
    runall $m4, $sp, 0
    sync TEXCH_SYNCZONE_LOCAL
    runall $m5, $sp, 0
    sync TEXCH_SYNCZONE_LOCAL
1:
    add $sp, $sp, FRAME_BYTES
    br $lr

// A worker's registers last from one run to the next, so the later steps do not load these again.
.worker
.align 8
clear_output:
    mov $state, $mvertex_base
    get $worker_id, $WSR
    and $worker_id, $worker_id, CSR_W_WSR__CTXTID_M1__MASK
    cmpult $scratch, $worker_id, ARRAYS
    brz $scratch, 1f
    add $scratch, $worker_id, STATE_OUTPUTS
    ld32 $address, $state, $mzero, $scratch
    ld32 $count, $state, $mzero, STATE_BEAMWIDTH
    {rpt $count, 0; fnop}
    {st32step $azero, $mzero, $address+=, 1; fnop}
1:
    exitz $mzero

// Loads $count times from $address on, and counts in the accumulators the lanes for which
// `own RELATION lane` holds. Each load's result is added during the next, so one is left in $lanes.
// There is no look-ahead, because comparing what lies past the totals could trap. An odd number of
// instructions comes before each use, which aligns the body without a `nop`.
.macro TALLY type, relation, ones, load, into
    rpt $count, 2
.ifc \type, float
    {\load \into, $mzero, $address+=, 1; f32v2mac $lanes, $lanes}
    {nop; f32v2cmp\relation $lanes, $own:B, $lanes}
.else
    {\load \into, $mzero, $address+=, 1; f16v4cmac $lanes, $lanes}
    {nop; f16v4cmp\relation $lanes, $own:BL, $lanes}
.endif
    {nop; and64 $lanes, $lanes, \ones}
.endm

// A vector holds 2^log_lanes totals, and `load` loads one of them.
.macro RANK_SHARE type, log_lanes, load
    .set .Llane_mask, (1 << \log_lanes) - 1
    bri 3f
.align 8
1:
    {\load $own, $totals, $mzero, $index; zero $lanes}
    {mov $address, $totals; fnop}

    // An earlier candidate comes first even if it only ties.
    shr $count, $index, \log_lanes
    TALLY \type, le, $all_ones, ld64step, $lanes
    and $count, $index, .Llane_mask
    TALLY \type, le, $first_one, \load\()step, $lane

    // The later ones are single totals up to a vector's edge, whole vectors, and then the rest.
    add $address, $address, 8 >> \log_lanes
    ld32 $rest, $state, $mzero, STATE_CANDIDATES
    xnor $count, $index, $mzero // -(index + 1), whose low bits are the distance to that edge
    add $rest, $rest, $count
    and $count, $count, .Llane_mask
    min $count, $count, $rest
    sub $rest, $rest, $count
    TALLY \type, lt, $first_one, \load\()step, $lane
    shr $count, $rest, \log_lanes
    TALLY \type, lt, $all_ones, ld64step, $lanes
    and $count, $rest, .Llane_mask
    TALLY \type, lt, $first_one, \load\()step, $lane

    // Reading the two accumulators out shifts zeros into them, ready for the next candidate.
.ifc \type, float
    f32v2mac $lanes, $lanes
.else
    f16v4cmac $lanes, $lanes
.endif
    {ld32 $scratch, $state, $mzero, STATE_BEAMWIDTH; f32v2gina $lanes, $azeros, 0}
    f32add $lane, $a0, $a1
    f32toui32 $lane, $lane
    mov $slot, $lane
    cmpult $scratch, $slot, $scratch
    brz $scratch, 2f
    cmpeq $scratch, $slot, 0
    movnz $claim, $scratch, $index
    brnz $scratch, 2f
    call $back, copy_candidate
2:
    add $index, $index, CTXT_WORKERS
3:
    ld32 $scratch, $state, $mzero, STATE_LAST
    cmpult $scratch, $index, $scratch
    brnz $scratch, 1b
    stm32 $claim, $mvertex_base, $worker_id
    exitz $mzero
.endm

.align 8
rank_share:
    {ld32 $totals, $state, $mzero, STATE_INPUTS + TOTAL; setzi $lane, CLEAR_ACCUMULATORS}
    {ld32 $index, $state, $mzero, STATE_FIRST; uput $FP_CLR, $lane}
    {add $index, $index, $worker_id; zero $first_one}
    add $claim, $mzero, NO_CLAIM
    ld32 $is_half, $state, $mzero, STATE_TYPE
    cmpeq $is_half, $is_half, TYPE_HALF
    brnz $is_half, 4f
    or $a4, $azero, FLOAT_ONE
    sort4x32lo $all_ones, $first_one, $first_one
    RANK_SHARE float, 1, ld32
4:
    setzi $a4, HALF_ONE
    sort4x16lo $a2, $a4, $a4
    mov $a3, $a2
    RANK_SHARE half, 2, ldb16

fill_first_slot:
    brneg $claim, 1f
    mov $index, $claim
.set .Lother, 0
.rept CTXT_WORKERS
    ld32 $scratch, $mvertex_base, $mzero, .Lother
    max $index, $index, $scratch
    .set .Lother, .Lother + 1
.endr
    cmpeq $scratch, $index, $claim
    brz $scratch, 1f
    zero $slot
    call $back, copy_candidate
1:
    exitz $mzero

.macro COPY_WORD array
    ld32 $address, $state, $mzero, STATE_INPUTS + \array
    ld32 $lane, $address, $mzero, $index
    ld32 $address, $state, $mzero, STATE_OUTPUTS + \array
    st32 $lane, $address, $mzero, $slot
.endm

// f16tof32 would drop a NaN's payload and could trap, so infinities and NaNs are widened as bits:
// the shift puts the sign and the fraction in place, and the exponent is all ones.
.macro WIDEN_HALF array
    ld32 $address, $state, $mzero, STATE_INPUTS + \array
    lds16 $bits, $address, $mzero, $index
    ldb16 $lane, $address, $mzero, $index
    ld32 $address, $state, $mzero, STATE_OUTPUTS + \array
    andc $scratch, $exponent, $bits
    brz $scratch, 2f
    f16tof32 $lane, $lane
    st32 $lane, $address, $mzero, $slot
    bri 3f
2:
    shl $bits, $bits, FLOAT_FRACTION_BITS - HALF_FRACTION_BITS
    or $bits, $bits, FLOAT_EXPONENT
    stm32 $bits, $address, $slot
3:
.endm

// Copies the five values of candidate $index to $slot, and returns to $back.
copy_candidate:
    COPY_WORD PARENT
    COPY_WORD ADDEND
    brnz $is_half, 1f
    COPY_WORD NON_BLANK
    COPY_WORD BLANK
    COPY_WORD TOTAL
    br $back
1:
    setzi $exponent, HALF_EXPONENT
    WIDEN_HALF NON_BLANK
    WIDEN_HALF BLANK
    WIDEN_HALF TOTAL
    br $back
