// The two vertices of a dynamic lookup. Each points an exchange register at its tensor, and calls
// the row that it has been given. Only the supervisor can run exchange instructions.
//
// To use a changed copy, name it in `source` and give `entry: lookup`.
#include "poplar/StackSizeDefs.hpp"

// The vertex state, in words. Every member is a pointer.
#define STATE_PLAN 0
#define SENDER_ELEMENT_SELECTOR 1
#define SENDER_DATA 2
#define RECEIVER_TILE_SELECTOR 1
#define RECEIVER_PHYSICAL_IDS 2
#define RECEIVER_RESULT 3

// The frame, in words. A row changes no register, so only $lr needs the stack.
#define FRAME_BYTES 8
#define SAVED_LR 0

#define PATCH_INDEX_LIMIT 8
#define MUX_BITS 13
#define MULTICAST_ADDRESS 0x50000

#define state m0
#define row m1
#define base m2
#define old_base m3
#define selector m4
#define source m5
#define patched m6
#define word m7

// A supervisor waits six cycles for each result, so loads that do not depend on each other are
// issued together.
DEF_STACK_USAGE FRAME_BYTES .text.lookup_sender
.section .text.lookup_sender
.globl lookup_sender
.supervisor
lookup_sender:
    ld32 $selector, $state, $mzero, SENDER_ELEMENT_SELECTOR
    ld32 $base, $state, $mzero, SENDER_DATA
    ld32 $row, $state, $mzero, STATE_PLAN
    add $sp, $sp, -FRAME_BYTES
    get $old_base, $OUTGOING_BASE
    ld32 $selector, $selector, $mzero, 0
    st32 $lr, $sp, $mzero, SAVED_LR
    setzi $lr, .Lsent

    // The row sends from offset 0, so the base alone picks the slice.
    shl $selector, $selector, 2
    add $base, $base, $selector
    put $OUTGOING_BASE, $base
    br $row
.Lsent:
    ld32 $lr, $sp, $mzero, SAVED_LR
    put $OUTGOING_BASE, $old_base
    add $sp, $sp, FRAME_BYTES
    br $lr

DEF_STACK_USAGE FRAME_BYTES .text.lookup_receiver
.section .text.lookup_receiver
.globl lookup_receiver
.supervisor
lookup_receiver:
    ld32 $row, $state, $mzero, STATE_PLAN
    ld32 $selector, $state, $mzero, RECEIVER_TILE_SELECTOR
    ld32 $source, $state, $mzero, RECEIVER_PHYSICAL_IDS
    ld32 $base, $state, $mzero, RECEIVER_RESULT
    add $sp, $sp, -FRAME_BYTES
    get $old_base, $INCOMING_BASE
    ld32 $patched, $row, $mzero, 0
    ld32 $selector, $selector, $mzero, 0
    st32 $lr, $sp, $mzero, SAVED_LR

    // Word 0 is a patch index if it is small. Any instruction is far larger.
    cmpult $word, $patched, PATCH_INDEX_LIMIT
    brz $word, .Lmulticast

    // The selector is a logical tile id, but a mux takes a physical one.
    ldz16 $source, $source, $mzero, $selector
    add $row, $row, 4
    shl $patched, $patched, 2
    put $INCOMING_BASE, $base
    setzi $lr, .Lunpatch
    ld32 $word, $row, $patched, 0
    xor $word, $word, $source
    st32 $word, $row, $patched, 0
    br $row
.Lunpatch:
    // The next lookup must find the mux field empty.
    shr $word, $word, MUX_BITS
    shl $word, $word, MUX_BITS
    st32 $word, $row, $patched, 0
.Lreceived:
    ld32 $lr, $sp, $mzero, SAVED_LR
    put $INCOMING_BASE, $old_base
    add $sp, $sp, FRAME_BYTES
    br $lr

.Lmulticast:
    // This row already names its sender. It stores at a fixed address, which the base moves to
    // wherever the result lies.
    setzi $word, MULTICAST_ADDRESS
    setzi $lr, .Lreceived
    sub $base, $base, $word
    put $INCOMING_BASE, $base
    br $row
