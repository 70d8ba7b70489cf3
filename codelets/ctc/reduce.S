// popnn::CTCReduceCandidates, for float and half outputs: each output is the sum of its input.
// Float addition is not associative, so an array is summed in index order, by a single worker.
#include "poplar/StackSizeDefs.hpp"
#include "poplar/TileConstants.hpp"

// The state is `struct ctc_reduce` of reduce_kernel.c, which begins with the inputs. These offsets
// count words.
#define STATE_OUTPUTS 5
#define STATE_CANDIDATES 10
#define STATE_TYPE 11
#define TYPE_HALF 11 // TC_HALF

// The first two arrays hold integers, and the other three hold probabilities.
#define FIRST_PROBABILITY 2
#define ARRAYS 5

#define array m0
#define in m1
#define out m2
#define additions m3
#define integer_sum m4
#define integer m5
#define scratch m6

#define sum a0
#define next a1
#define neighbour a1

.macro FIND_ARRAY
    ld32 $in, $mvertex_base, $mzero, $array
    add $scratch, $array, STATE_OUTPUTS
    ld32 $out, $mvertex_base, $mzero, $scratch
.endm

// Each probability is loaded a turn early, so this reads 4 bytes past the end of the input.
.macro SUM_PROBABILITIES
    ld32step $sum, $mzero, $in+=, 1
.align 8
    ld32step $next, $mzero, $in+=, 1
    rpt $additions, 0
    {ld32step $next, $mzero, $in+=, 1; f32add $sum, $sum, $next}
.endm

DEF_STACK_USAGE 0 tc_ctc_reduce
.section .text.tc_ctc_reduce
.globl tc_ctc_reduce
.worker
.align 8
tc_ctc_reduce:
    get $array, $WSR
    and $array, $array, CSR_W_WSR__CTXTID_M1__MASK
    ld32 $additions, $mvertex_base, $mzero, STATE_CANDIDATES
    add $additions, $additions, -1
    cmpult $scratch, $array, FIRST_PROBABILITY
    brnz $scratch, .Lintegers
    ld32 $scratch, $mvertex_base, $mzero, STATE_TYPE
    cmpeq $scratch, $scratch, TYPE_HALF
    brnz $scratch, .Lhalves
    cmpult $scratch, $array, ARRAYS
    brz $scratch, .Lexit

    FIND_ARRAY
    SUM_PROBABILITIES
    st32 $sum, $out, $mzero, 0
.Lexit:
    exitz $mzero

.align 8
.Lintegers:
    FIND_ARRAY
    ld32step $integer_sum, $mzero, $in+=, 1
    {rpt $additions, 1; fnop}
    {ld32step $integer, $mzero, $in+=, 1; fnop}
    {add $integer_sum, $integer_sum, $integer; fnop}
    st32 $integer_sum, $out, $mzero, 0
    exitz $mzero

// A half is stored by rewriting its word, which two outputs may share, so one worker does all.
.Lhalves:
    cmpeq $scratch, $array, FIRST_PROBABILITY
    brz $scratch, .Lexit
1:
    FIND_ARRAY
    SUM_PROBABILITIES
    {and $scratch, $out, 2; f32tof16 $sum, $sum}
    andc $out, $out, 2
    ld32 $neighbour, $out, $mzero, 0
    brnz $scratch, 2f
    {bri 3f; sort4x16hi $sum, $sum, $neighbour}
2:
    sort4x16lo $sum, $neighbour, $sum
3:
    st32 $sum, $out, $mzero, 0
    add $array, $array, 1
    cmpult $scratch, $array, ARRAYS
    brnz $scratch, 1b
    exitz $mzero
