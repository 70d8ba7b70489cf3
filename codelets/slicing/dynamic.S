// Dynamic slice and dynamic update, for elements of every size.
//
// A window of whole rows is one run of bytes, or two if it wraps round, so both kernels only copy
// runs. With one region, six workers share each run. With several, the vertex has one worker.
//
// A run may start and end anywhere in a word, but the IPU stores only whole words. So the whole
// words of the destination are shared out, and one worker merges all the partial ones, because two
// runs can meet in the same word. The source is read up to the end of its last word, which may lie
// 3 bytes past the tensor.
#include "poplar/StackSizeDefs.hpp"
#include "poplar/TileConstants.hpp"

// The state is struct dynamic_slice. These offsets count words, of which a pointer to data takes
// `wide`: one, or two if the data is quarter, whose metadata has a pointer of its own.
#define STATE_OFFSET 0
#define STATE_BASE 1
#define STATE_SUB(wide) (1 + wide)
#define STATE_BASE_ROWS(wide) (1 + 2 * wide) // with bit 31 set, an offset out of range stands for 0
#define STATE_SUB_ROWS(wide) (2 + 2 * wide)
#define STATE_ROW_ELEMENTS(wide) (3 + 2 * wide)
#define STATE_REGIONS(wide) (4 + 2 * wide)
#define STATE_TYPE(wide) (5 + 2 * wide)

// What the loop over the regions keeps in the worker's scratch space, likewise in words.
#define KEPT_BASE 0
#define KEPT_SUB 1
#define KEPT_BASE_BYTES 2
#define KEPT_START 3
#define KEPT_FIRST_BYTES 4
#define KEPT_WRAPPED_BYTES 5
#define KEPT_REGIONS_LEFT 6

// A nibble for the size of each tc_type: types 0 to 7, and then types 8 to 12.
#define SIZES_FROM_BOOL 0x44221111
#define SIZES_FROM_LONGLONG 0x42188

// x / 6 is x * SIXTH >> SIXTH_SHIFT below 98304, and a run that fits a tile twice has fewer words.
#define SIXTH 0xaaab
#define SIXTH_SHIFT 18

// The last worker has the smallest share, so it takes the partial words.
#define EDGE_WORKER (CTXT_WORKERS - 1)
#define LONE_WORKER -1

// The arguments of copy_run. It keeps only `worker_id`.
#define to m0
#define from m1
#define bytes m2
#define worker_id m11

#define count m3
#define temp m4
#define word m5

// Registers of the entry points, while they work the window out.
#define offset m0
#define base_rows m1
#define row_bytes m2
#define sub_bytes m5
#define regions m6

// Of `to` and `from`, one is to point into the base and the other into the slice.
.macro DEFINE_KERNEL name base_pointer sub_pointer wide
DEF_STACK_USAGE 0 \name
.section .text.\name
.globl \name
.worker
\name:
    ld32 $offset, $mvertex_base, $mzero, STATE_OFFSET
    ld32 $offset, $offset, $mzero, 0
    ld32 $word, $mvertex_base, $mzero, STATE_BASE_ROWS(\wide)
    shl $base_rows, $word, 1
    shr $base_rows, $base_rows, 1
    cmpult $temp, $offset, $base_rows
    brnz $temp, 1f
    brpos $word, 4f
    zero $offset
1:
    ld32 $count, $mvertex_base, $mzero, STATE_TYPE(\wide)
    ldconst $word, SIZES_FROM_BOOL
    setzi $row_bytes, SIZES_FROM_LONGLONG
    and $temp, $count, 8
    movnz $word, $temp, $row_bytes
    shl $count, $count, 2 // the next shift takes this modulo 32
    shr $word, $word, $count
    and $word, $word, 15
    ld32 $row_bytes, $mvertex_base, $mzero, STATE_ROW_ELEMENTS(\wide)
    mul $row_bytes, $row_bytes, $word

    // The first run ends where the window or the base does, and the rest wraps round.
    ld32 $sub_bytes, $mvertex_base, $mzero, STATE_SUB_ROWS(\wide)
    mul $sub_bytes, $sub_bytes, $row_bytes
    mul $temp, $base_rows, $row_bytes
    st32 $temp, $mworker_base, $mzero, KEPT_BASE_BYTES
    mul $count, $offset, $row_bytes
    st32 $count, $mworker_base, $mzero, KEPT_START
    sub $bytes, $temp, $count
    min $bytes, $bytes, $sub_bytes
    st32 $bytes, $mworker_base, $mzero, KEPT_FIRST_BYTES
    sub $temp, $sub_bytes, $bytes
    st32 $temp, $mworker_base, $mzero, KEPT_WRAPPED_BYTES

    ld32 \base_pointer, $mvertex_base, $mzero, STATE_BASE
    ld32 \sub_pointer, $mvertex_base, $mzero, STATE_SUB(\wide)
    ld32 $regions, $mvertex_base, $mzero, STATE_REGIONS(\wide)
    add $regions, $regions, -1
    add $worker_id, $mzero, LONE_WORKER
    brnz $regions, 2f
    get $worker_id, $WSR
    and $worker_id, $worker_id, CSR_W_WSR__CTXTID_M1__MASK
2:
    st32 $regions, $mworker_base, $mzero, KEPT_REGIONS_LEFT
    st32 \base_pointer, $mworker_base, $mzero, KEPT_BASE
    ld32 $temp, $mworker_base, $mzero, KEPT_START
    add \base_pointer, \base_pointer, $temp
    ld32 $bytes, $mworker_base, $mzero, KEPT_FIRST_BYTES
    add $temp, \sub_pointer, $bytes
    st32 $temp, $mworker_base, $mzero, KEPT_SUB
    call $lr, copy_run

    ld32 $bytes, $mworker_base, $mzero, KEPT_WRAPPED_BYTES
    brz $bytes, 3f
    ld32 \base_pointer, $mworker_base, $mzero, KEPT_BASE
    ld32 \sub_pointer, $mworker_base, $mzero, KEPT_SUB
    call $lr, copy_run
3:
    ld32 $regions, $mworker_base, $mzero, KEPT_REGIONS_LEFT
    brz $regions, 4f
    add $regions, $regions, -1
    ld32 \base_pointer, $mworker_base, $mzero, KEPT_BASE
    ld32 $temp, $mworker_base, $mzero, KEPT_BASE_BYTES
    add \base_pointer, \base_pointer, $temp
    ld32 \sub_pointer, $mworker_base, $mzero, KEPT_SUB
    ld32 $temp, $mworker_base, $mzero, KEPT_WRAPPED_BYTES
    add \sub_pointer, \sub_pointer, $temp
    bri 2b
4:
    exitz $mzero
.endm

DEFINE_KERNEL tc_dynamic_slice, $from, $to, 1
DEFINE_KERNEL tc_dynamic_update, $to, $from, 1
DEFINE_KERNEL tc_dynamic_slice_quarter, $from, $to, 2
DEFINE_KERNEL tc_dynamic_update_quarter, $to, $from, 2

#define words m3
#define first m6
#define next m7
#define place m8
#define merge_return m9

// Copies this worker's part of the `bytes` bytes at `from` to `to`.
.section .text.tc_dynamic_copy_run
.worker
.align 8
copy_run:
    // The head is what lies before the destination's first whole word.
    sub $count, $mzero, $to
    and $count, $count, 3
    min $count, $count, $bytes
    sub $bytes, $bytes, $count
    cmpult $temp, $worker_id, EDGE_WORKER
    brz $temp, .Ledges
    add $to, $to, $count
    add $from, $from, $count
    bri .Lshare
.Ledges:
    brz $count, 1f
    call $merge_return, merge_bytes
1:
    and $count, $bytes, 3
    brz $count, .Lshare
    andc $first, $bytes, 3
    add $to, $to, $first
    add $from, $from, $first
    call $merge_return, merge_bytes
    sub $to, $to, $bytes
    sub $from, $from, $bytes

.Lshare:
    shr $words, $bytes, 2
    brneg $worker_id, .Lwords
    // Shares are whole pairs of words, so that they are all aligned alike.
    add $temp, $words, 2 * CTXT_WORKERS - 1
    setzi $word, SIXTH
    mul $temp, $temp, $word
    shr $temp, $temp, SIXTH_SHIFT
    andc $temp, $temp, 1
    mul $first, $temp, $worker_id
    sub $words, $words, $first
    min $words, $words, $temp
    shl $first, $first, 2
    add $to, $to, $first
    add $from, $from, $first
.Lwords:
    // From here on, `words` is one less than the words that are left.
    add $words, $words, -1
    brneg $words, .Lreturn
    and $place, $from, 3
    brnz $place, .Lunaligned
    xor $temp, $to, $from
    and $temp, $temp, 4
    brz $temp, .Lpairs

    ld32step $a0, $mzero, $from+=, 1
    .align 8
    {rpt $words, (2f - 1f) / 8 - 1; fnop}
1:
    {st32step $a0, $mzero, $to+=, 1; fnop}
    {ld32step $a0, $mzero, $from+=, 1; fnop}
2:
.Llast_word:
    st32 $a0, $to, $mzero, 0
.Lreturn:
    br $lr

    // Both addresses reach a multiple of 8 together.
.Lpairs:
    and $temp, $to, 4
    brz $temp, 1f
    ld32step $a0, $mzero, $from+=, 1
    st32step $a0, $mzero, $to+=, 1
    add $words, $words, -1
1:
    add $temp, $words, 1
    shr $temp, $temp, 1
    .align 8
    {rpt $temp, (2f - 1f) / 8 - 1; fnop}
1:
    {ld64step $a0:1, $mzero, $from+=, 1; fnop}
    {st64step $a0:1, $mzero, $to+=, 1; fnop}
2:
    and $temp, $words, 1
    brnz $temp, .Lreturn
    ld32 $a0, $from, $mzero, 0
    bri .Llast_word

    // Each word of the destination is made from two of the source.
.Lunaligned:
    andc $from, $from, 3
    and $temp, $place, 1
    brnz $temp, .Lshifted
    ld32step $a0, $mzero, $from+=, 1
    ld32step $a1, $mzero, $from+=, 1
    .align 8
    {rpt $words, (2f - 1f) / 8 - 1; fnop}
1:
    {ld32step $a3, $mzero, $from+=, 1; roll16 $a2, $a0, $a1}
    {st32step $a2, $mzero, $to+=, 1; sort4x32hi $a0:1, $a0:1, $a2:3}
2:
    roll16 $a0, $a0, $a1
    bri .Llast_word

    // Before ipu21, only the main pipeline can move single bytes.
.Lshifted:
    shl $place, $place, 3
    sub $first, 32, $place
    add $words, $words, 1
    ld32step $next, $mzero, $from+=, 1
    .align 8
    {rpt $words, (2f - 1f) / 8 - 1; fnop}
1:
    {shr $word, $next, $place; fnop}
    {ld32step $next, $mzero, $from+=, 1; fnop}
    {shl $temp, $next, $first; fnop}
    {or $word, $word, $temp; fnop}
    {st32step $word, $mzero, $to+=, 1; fnop}
2:
    br $lr

// Copies `count` bytes, from 1 to 3, into one word, and moves `to` and `from` past them.
merge_bytes:
    andc $temp, $to, 3
    ld32 $word, $temp, $mzero, 0
    add $count, $count, -1
1:
    shl $place, $to, 3 // the shifts below take this modulo 32
    setzi $next, 0xff
    shl $next, $next, $place
    andc $word, $word, $next
    ldz8step $next, $mzero, $from+=, 1
    shl $next, $next, $place
    or $word, $word, $next
    add $to, $to, 1
    brnzdec $count, 1b
    st32 $word, $temp, $mzero, 0
    br $merge_return
