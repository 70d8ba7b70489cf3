// These are the three cast vertices in assembly, for each pair of types that is listed at the end.
// This file stands alone: copy it, change it, and name the copy in a test's `source`, with an
// `entry` such as Cast1D_float_half.
//
// A vertex hands rows to its pair's routine. That converts single elements until both pointers are
// aligned, then whole vectors in a hardware loop, and then the last few elements singly. So a row
// whose two sides never come into alignment is right, but slow.
//
// Most of the code belongs to one type, and not to a pair. A source's macros leave a vector of four
// in $a0:3 if they are floats, or in $a2:3 if they are halves, where a destination's macros expect
// them. A single float is in $a0, and a single half is in both lanes of $a2.
#include "poplar/StackSizeDefs.hpp"

#define src m0
#define dst m1
#define count m2            // of the elements that are left in the row
#define vectors m3          // free again once the loop has started
#define t0 m4
#define t1 m5
#define t2 m6
#define row m9              // Cast2D's offset into its tables of rows

// A type's set-up fills these. No pair needs both names of one register.
#define exponents m7
#define decoder m7
#define sign_flips m8
#define encoder m8
#define doubles m11

// The words of the worker's scratch space. Nothing but memory leads from $m to $a.
.equ TRANSIT, 0             // two words
.equ TO_FACTOR, 2
.equ ROUNDER, 3
.equ EXPONENT_MASKS, 4      // two words
.equ SMALLEST_NORMALS, 6    // two words
.equ FROM_FACTOR, 8

.equ FLOAT_EXPONENT, 23     // its lowest bit
.equ TOWARD_ZERO, 3
.equ FORMAT_BIT, 7          // of a quarter's metadata; 1 is F143
.equ HAS_FP8, __IPU_ARCH_VERSION__ == 21

// Repeats the bundles from here to the next label 9.
.macro REPEAT times
    .align 8
    {rpt \times, (9f - 8f) / 8 - 1; fnop}
8:
.endm

// Stores the low bytes of $t0 and moves on. The narrowest store is a word, so the rest of the word
// is read and written back. No other worker may touch that word meanwhile.
.macro STORE_PART bytes
    shl $t1, $dst, 3                // shifts count modulo 32, which leaves the place in the word
    setzi $t2, (1 << (8 * \bytes)) - 1
    and $t0, $t0, $t2
    shl $t0, $t0, $t1
    shl $t2, $t2, $t1
    andc $t1, $dst, 3
    ld32 $vectors, $t1, 0
    andc $vectors, $vectors, $t2
    or $t0, $t0, $vectors
    st32 $t0, $t1, 0
    add $dst, $dst, \bytes
.endm

// Describes the macros whose names start with `kind`: an element's size as a shift, the alignment
// that vectors need on each side, and the width of the floats that they give and take.
.macro KIND kind, shift, src_align, dst_align, gives, takes
    .equ \kind\()_shift, \shift
    .equ \kind\()_src_align, \src_align
    .equ \kind\()_dst_align, \dst_align
    .equ \kind\()_gives, \gives
    .equ \kind\()_takes, \takes
.endm

// ---- Float and half ----

KIND float, 2, 8, 8, 32, 32

.macro float_load_vector
    {ld64step $a0:1, $mzero, $src+=, 1; fnop}
    {ld64step $a2:3, $mzero, $src+=, 1; fnop}
.endm

.macro float_load_one
    ld32step $a0, $mzero, $src+=, 1
.endm

.macro float_store_vector
    {st64step $a0:1, $mzero, $dst+=, 1; fnop}
    {st64step $a2:3, $mzero, $dst+=, 1; fnop}
.endm

.macro float_store_one
    st32step $a0, $mzero, $dst+=, 1
.endm

KIND half, 1, 8, 8, 16, 16

.macro half_load_vector
    {ld64step $a2:3, $mzero, $src+=, 1; fnop}
.endm

.macro half_load_one
    ldb16step $a2, $mzero, $src+=, 1
.endm

.macro half_store_vector
    {st64step $a2:3, $mzero, $dst+=, 1; fnop}
.endm

.macro half_store_one
    atom $t0, $a2
    STORE_PART 2
.endm

// ---- The char types ----

KIND char, 0, 4, 4, 16, 32

// The half with bytes 0x64 and b is 1024 + b, so one subtraction converts four bytes. Flipping the
// sign bit of a signed byte first adds another 128.
.macro char_set_up_source is_signed
    ldconst $exponents, 0x64646464
    .if \is_signed
        ldconst $sign_flips, 0x80808080
        setzi $a7, -1152.0h
    .else
        zero $sign_flips
        setzi $a7, -1024.0h
    .endif
.endm

.macro char_load_vector
    {ld32step $t0, $mzero, $src+=, 1; fnop}
    {xor $t0, $t0, $sign_flips; fnop}
    {shuf8x8lo $t1, $t0, $exponents; fnop}
    {shuf8x8hi $t2, $t0, $exponents; fnop}
    {st32 $t1, $mworker_base, TRANSIT; fnop}
    {st32 $t2, $mworker_base, TRANSIT + 1; fnop}
    {ld64 $a2:3, $mworker_base, TRANSIT / 2; fnop}
    {nop; f16v4add $a2:3, $a7:BL, $a2:3}
.endm

.macro char_load_one
    ldz8step $t0, $mzero, $src+=, 1
    xor $t0, $t0, $sign_flips
    shuf8x8lo $t0, $t0, $exponents
    st32 $t0, $mworker_base, TRANSIT
    ldb16 $a2, $mworker_base, 2 * TRANSIT
    f16v2add $a2, $a7:BL, $a2
.endm

.macro char_set_up_destination is_signed
    .if \is_signed
        or $a6, $azero, 0xc3000000      // -128
        ldconst $a7, 0x42fe0000         // 127
    .else
        zero $a6
        ldconst $a7, 0x437f0000         // 255
    .endif
.endm

// f32toi32 rounds to the nearest, so the fraction is dropped first. A NaN passes the clamp, and
// becomes 0x80000000, whose low byte is the 0 that is wanted.
.macro char_store_vector
    {nop; f32v2clamp $a0:1, $a0:1, $a6:7}
    {nop; f32v2clamp $a2:3, $a2:3, $a6:7}
    .irp lane, $a0, $a1, $a2, $a3
        {nop; f32int \lane, \lane, TOWARD_ZERO}
    .endr
    {nop; f32toi32 $a0, $a0}
    {atom $t0, $a0; f32toi32 $a1, $a1}
    {atom $t1, $a1; f32toi32 $a2, $a2}
    {sort4x16lo $t0, $t0, $t1; f32toi32 $a3, $a3}
    {nop; sort4x16lo $a2, $a2, $a3}
    {atom $t1, $a2; fnop}
    {sort8x8lo $t0, $t0, $t1; fnop}
    {st32step $t0, $mzero, $dst+=, 1; fnop}
.endm

.macro char_store_one
    f32clamp $a0, $a0, $a6:7
    f32int $a0, $a0, TOWARD_ZERO
    f32toi32 $a0, $a0
    atom $t0, $a0
    STORE_PART 1
.endm

// ---- Quarter in software ----
//
// Every quarter of scale 0 is also a half, so a table for each format leads from one to the other.
// The scale is applied to floats, where it is exact.

KIND soft, 0, 1, 4, 32, 32

// Splits the metadata that a word of the state points to: $t0 is the scale, and $t1 is 1 for F143.
.macro LOAD_METADATA word
    ld32 $t0, $mvertex_base, \word
    ldz8 $t0, $t0, 0
    shr $t1, $t0, FORMAT_BIT
    shl $t0, $t0, 32 - 6
    shrs $t0, $t0, 32 - 6
.endm

// Stores the float 2^exponent to a word of the scratch space.
.macro STORE_POWER exponent, word
    add \exponent, \exponent, 127
    shl \exponent, \exponent, FLOAT_EXPONENT
    st32 \exponent, $mworker_base, \word
.endm

// A quarter's half, by its byte. The table for F143 holds 2^-7 times the value, which lines up the
// subnormals of the two types. The NaN signals where the FP8 instructions would make it.
.macro DECODER is_f143
    .set byte, 0
    .rept 256
        .set code, byte & 0x7f
        .if byte == 0x80 && HAS_FP8
            .short 0x7c01
        .elseif byte == 0x80
            .short 0x7e00
        .elseif \is_f143 || code < 8
            .short (byte & 0x80) << 8 | code << 7
        .else
            .short (byte & 0x80) << 8 | (code - 4) << 8
        .endif
        .set byte, byte + 1
    .endr
.endm

// A quarter's byte, by the top nine bits of its half. The table for F143 is indexed by 2^8 times
// the value, which lines up the largest exponents of the two types.
.macro ENCODER is_f143
    .set index, 0
    .rept 512
        .set sign, (index >> 1) & 0x80
        .set exponent, (index >> 3) & 31
        .if exponent == 31
            .byte 0x80
        .elseif \is_f143 && exponent >= 16
            .byte sign | ((index & 0xff) - (15 << 3))
        .elseif \is_f143
            .byte sign | (8 + (index & 7)) >> (16 - exponent)
        .elseif exponent >= 1
            .byte sign | (((index & 0xff) >> 1) + 4)
        .else
            .byte sign | (index & 7)
        .endif
        .set index, index + 1
    .endr
.endm

.equ TABLE_SHIFT, 9                 // each of the four tables has 512 bytes

.section .rodata.cast_decoders, "a"
.align 4
decoders:
    DECODER 0
    DECODER 1

.section .rodata.cast_encoders, "a"
.align 4
encoders:
    ENCODER 0
    ENCODER 1

.macro soft_set_up_source metadata
    LOAD_METADATA \metadata
    shl $t2, $t1, TABLE_SHIFT
    setzi $decoder, decoders
    add $decoder, $decoder, $t2
    mul $t1, $t1, 7
    add $t0, $t0, $t1
    STORE_POWER $t0, FROM_FACTOR
.endm

.macro soft_load_vector
    {ldz8step $t0, $mzero, $src+=, 1; fnop}
    {ldb16 $a0, $decoder, $mzero, $t0; fnop}
    {ldz8step $t0, $mzero, $src+=, 1; fnop}
    {ldb16 $a1, $decoder, $mzero, $t0; fnop}
    {ldz8step $t0, $mzero, $src+=, 1; sort4x16lo $a0, $a0, $a1}
    {ldb16 $a2, $decoder, $mzero, $t0; f16v2tof32 $a0:1, $a0}
    {ldz8step $t0, $mzero, $src+=, 1; fnop}
    {ldb16 $a3, $decoder, $mzero, $t0; fnop}
    {ld32 $a7, $mworker_base, FROM_FACTOR; sort4x16lo $a2, $a2, $a3}
    {nop; f16v2tof32 $a2:3, $a2}
    {nop; f32v2mul $a0:1, $a7:B, $a0:1}
    {nop; f32v2mul $a2:3, $a7:B, $a2:3}
.endm

.macro soft_load_one
    ldz8step $t0, $mzero, $src+=, 1
    ldb16 $a0, $decoder, $mzero, $t0
    {ld32 $a7, $mworker_base, FROM_FACTOR; f16tof32 $a0, $a0}
    f32mul $a0, $a7, $a0
.endm

.macro soft_set_up_destination metadata
    LOAD_METADATA \metadata
    shl $t2, $t1, TABLE_SHIFT
    setzi $encoder, encoders
    add $encoder, $encoder, $t2
    shl $t2, $t1, 3
    sub $t0, $t2, $t0
    STORE_POWER $t0, TO_FACTOR
    shl $t0, $t1, 4                 // 2^-15 for F152, and 2^-7 * 2^8 for F143
    add $t0, $t0, -15
    STORE_POWER $t0, SMALLEST_NORMALS
    st32 $t0, $mworker_base, SMALLEST_NORMALS + 1
    or $t0, $mzero, 0x7f800000
    st32 $t0, $mworker_base, EXPONENT_MASKS
    st32 $t0, $mworker_base, EXPONENT_MASKS + 1
    or $t0, $mzero, 0x4a400000      // 1.5 * 2^21 for F152, and half of that for F143
    shl $t1, $t1, FLOAT_EXPONENT
    sub $t0, $t0, $t1
    st32 $t0, $mworker_base, ROUNDER
.endm

// Scales two floats, and rounds them to a quarter's precision: a number whose last place is the
// quarter's is added and taken away again. That also turns -0, which quarter lacks, into 0, and an
// infinity into a NaN. $a7 must hold TO_FACTOR, and does so again afterwards.
.macro ROUND_TO_QUARTER pair
    {ld64 $a6:7, $mworker_base, EXPONENT_MASKS / 2; f32v2mul \pair, $a7:B, \pair}
    {ld64 $a6:7, $mworker_base, SMALLEST_NORMALS / 2; and64 $a4:5, \pair, $a6:7}
    {ld32 $a7, $mworker_base, ROUNDER; f32v2max $a4:5, $a4:5, $a6:7}
    {ld32 $a7, $mworker_base, TO_FACTOR; f32v2mul $a4:5, $a7:B, $a4:5}
    {nop; f32v2add \pair, \pair, $a4:5}
    {nop; f32v2sub \pair, \pair, $a4:5}
.endm

// Only a float source can overflow that arithmetic, so it is first limited to 2^48, which is too
// large at any scale. Adding x - x keeps an infinity from being limited too.
.macro LIMIT_FLOATS pair
    .if source_is_float
        {nop; or $a6, $azero, 0xd7800000}
        {nop; or $a7, $azero, 0x57800000}
        {nop; f32v2sub $a4:5, \pair, \pair}
        {nop; f32v2clamp \pair, \pair, $a6:7}
        {nop; f32v2add \pair, \pair, $a4:5}
    .endif
.endm

// Looks up two halves, and leaves their quarters in the low bytes of the halves of `pair`.
.macro ENCODE pair, halves
    {atom \pair, \halves; fnop}
    {shr $t2, \pair, 16 + 7; fnop}
    {ldz8 $t2, $encoder, $mzero, $t2; fnop}
    {shr \pair, \pair, 7; fnop}
    {and \pair, \pair, 0x1ff; fnop}
    {ldz8 \pair, $encoder, $mzero, \pair; fnop}
    {sort4x16lo \pair, \pair, $t2; fnop}
.endm

// A rounded value is exact as a half, and overflows one just when it overflows the quarter. So the
// conversion to half raises the right flags, and saturates or gives a NaN as $FP_CTL says.
.macro soft_store_vector
    LIMIT_FLOATS $a0:1
    LIMIT_FLOATS $a2:3
    {ld32 $a7, $mworker_base, TO_FACTOR; fnop}
    ROUND_TO_QUARTER $a0:1
    ROUND_TO_QUARTER $a2:3
    {nop; f32v4tof16 $a0:1, $a0:3}
    ENCODE $t0, $a0
    ENCODE $t1, $a1
    {sort8x8lo $t0, $t0, $t1; fnop}
    {st32step $t0, $mzero, $dst+=, 1; fnop}
.endm

.macro soft_store_one
    zero $a1
    LIMIT_FLOATS $a0:1
    ld32 $a7, $mworker_base, TO_FACTOR
    ROUND_TO_QUARTER $a0:1
    f32tof16 $a0, $a0
    atom $t0, $a0
    shr $t0, $t0, 16 + 7
    ldz8 $t0, $encoder, $mzero, $t0
    STORE_PART 1
.endm

// ---- Quarter with the FP8 instructions ----
//
// They convert to and from half, and multiply by 2^$FP_SCL in both directions. The source's format
// and scale are kept in $a4:5, and the destination's in $a6:7.

KIND fp8, 0, 8, 8, 16, 16

.macro KEEP_FORMAT registers
    shl $t1, $t1, CSR_W_FP_NFMT__ARF_FMT__SHIFT
    and $t0, $t0, CSR_W_FP_SCL__SCALE__MASK
    st32 $t1, $mworker_base, TRANSIT
    st32 $t0, $mworker_base, TRANSIT + 1
    ld64 \registers, $mworker_base, TRANSIT / 2
.endm

.macro USE_FORMAT format, scale
    uput $FP_NFMT, \format
    uput $FP_SCL, \scale
.endm

.macro fp8_set_up_source metadata
    LOAD_METADATA \metadata
    KEEP_FORMAT $a4:5
.endm

.macro fp8_load_one
    USE_FORMAT $a4, $a5
    ldb8step $a2, $mzero, $src+=, 1
    f8v2tof16 $a2, $a2
.endm

// A scale of -32 needs a factor of 2^32, and $FP_SCL stops at 31. The halves are then doubled
// first, one at a time. Any that this overflows would overflow the quarter too.
.macro fp8_set_up_destination metadata
    LOAD_METADATA \metadata
    sub $t0, 0, $t0
    cmpeq $doubles, $t0, 32
    sub $t0, $t0, $doubles
    KEEP_FORMAT $a6:7
.endm

.macro fp8_store_one
    brz $doubles, 7f
    f16v2add $a2, $a2, $a2
7:  USE_FORMAT $a6, $a7
    f16v2tof8 $a2, $a2
    atom $t0, $a2
    STORE_PART 1
.endm

// ---- Loops ----
//
// Each converts $vectors vectors, of which there is at least one, and moves both pointers on.

// Any source's loads, and then any destination's stores.
.macro plain_loop from, to
    REPEAT $vectors
        \from\()_load_vector
        .if \from\()_gives < \to\()_takes
            {nop; f16v2tof32 $a0:1, $a2}
            {nop; f16v2tof32 $a2:3, $a3}
        .elseif \from\()_gives > \to\()_takes
            {nop; f32v4tof16 $a2:3, $a0:3}
        .endif
        \to\()_store_vector
9:
.endm

// From 16 bytes to 8, in two cycles. It loads one vector too many, but does not convert that one.
// A load and a store share an instruction, so src and dst must lie in different memory elements.
.macro NARROW convert
    ld64step $a0:1, $mzero, $src+=, 1
    ld64step $a2:3, $mzero, $src+=, 1
    add $t2, $src, 8
    tapack $m4:5, $t2, $mzero, $dst
    setzi $t2, 2
    REPEAT $vectors
        {ld64step $a0:1, $mzero, $src+=, 2; \convert $a4:5, $a0:3}
        {ldst64pace $a2:3, $a4:5, $m4:5+=, $t2, 0b0001; fnop}
9:  add $src, $src, -16
    shl $vectors, $vectors, 3
    add $dst, $dst, $vectors
.endm

// From 8 bytes to 16, in two cycles, with the same need of memory elements. The last vector is
// finished after the loop, as converting what lies behind the row could trap.
.macro WIDEN convert
    ld64step $a6:7, $mzero, $src+=, 1
    {tapack $m4:5, $src, $mzero, $dst; \convert $a0:1, $a6}
    add $dst, $dst, 8
    add $vectors, $vectors, -1
    setzi $t2, 2
    REPEAT $vectors
        {ldst64pace $a6:7, $a0:1, $m4:5+=, $t2, 0b0100; \convert $a2:3, $a7}
        {st64step $a2:3, $mzero, $dst+=, 2; \convert $a0:1, $a6}
9:  {st64pace $a0:1, $m4:5+=, $mzero, 0; \convert $a2:3, $a7}
    st64step $a2:3, $mzero, $dst+=, 1
    shl $vectors, $vectors, 3
    add $src, $src, $vectors
.endm

.macro narrow_floats from, to
    NARROW f32v4tof16
.endm

.macro widen_halves from, to
    WIDEN f16v2tof32
.endm

.macro narrow_halves from, to
    USE_FORMAT $a6, $a7
    NARROW f16v8tof8
.endm

.macro widen_quarters from, to
    USE_FORMAT $a4, $a5
    WIDEN f8v4tof16
.endm

// The format changes twice a vector, which a hardware loop does not allow.
.macro requantise from, to
    add $vectors, $vectors, -1
8:  ld64step $a2:3, $mzero, $src+=, 1
    USE_FORMAT $a4, $a5
    f8v4tof16 $a0:1, $a2
    f8v4tof16 $a2:3, $a3
    USE_FORMAT $a6, $a7
    f16v8tof8 $a0:1, $a0:3
    st64step $a0:1, $mzero, $dst+=, 1
    brnzdec $vectors, 8b
.endm

// ---- Rows and vertices ----

.macro CONVERT_ONE from, to
    \from\()_load_one
    .if \from\()_gives < \to\()_takes
        f16tof32 $a0, $a2
    .elseif \from\()_gives > \to\()_takes
        f32tof16 $a2, $a0
    .endif
    \to\()_store_one
.endm

// Converts $count elements from $src to $dst, and returns to $lr. A vector has 2^shift of them.
.macro ROW_ROUTINE from, to, loop, shift
1:  and $t0, $src, \from\()_src_align - 1
    and $t1, $dst, \to\()_dst_align - 1
    or $t0, $t0, $t1
    brz $t0, 2f
    brz $count, 5f
    CONVERT_ONE \from, \to
    add $count, $count, -1
    bri 1b
2:  .ifc \to, fp8
        brnz $doubles, 4f
    .endif
    shr $vectors, $count, \shift
    brz $vectors, 4f
    \loop \from, \to
    and $count, $count, (1 << \shift) - 1
    bri 4f
3:  CONVERT_ONE \from, \to
4:  brnzdec $count, 3b
5:  br $lr
.endm

// Narrows the row to this worker's share, which is a sixth of its vectors, rounded up. The shares
// start where dst is aligned, so that no two workers store to the same word. Worker 0 also takes
// the elements before the first such place.
.macro TAKE_SHARE from, to, shift
    add $t0, $count, (CTXT_WORKERS << \shift) - 1
    shr $t0, $t0, \shift
    mul $t0, $t0, 0x10000 / CTXT_WORKERS + 1        // divides any number below 32,768
    shr $t0, $t0, 16
    shl $t0, $t0, \shift
    sub $t1, 0, $dst
    and $t1, $t1, \to\()_dst_align - 1
    shr $t1, $t1, \to\()_shift
    get $t2, $WSR
    and $t2, $t2, CSR_W_WSR__CTXTID_M1__MASK
    mul $vectors, $t2, $t0
    add $t1, $t1, $vectors
    add $t0, $t0, $t1
    min $count, $count, $t0                         // where the share ends
    movnz $t2, $t2, $t1
    min $t2, $t2, $count                            // where it starts
    sub $count, $count, $t2
    shl $t0, $t2, \from\()_shift
    add $src, $src, $t0
    shl $t0, $t2, \to\()_shift
    add $dst, $dst, $t0
.endm

.macro SET_UP side, type, kind, metadata
    .ifc \type, quarter
        \kind\()_set_up_\side \metadata
    .endif
    .ifc \kind, char
        .ifc \type, uchar
            char_set_up_\side 0
        .else
            char_set_up_\side 1
        .endif
    .endif
.endm

// Starts a vertex, and finds its fields. `src` and `dst` each take `words` words of the state, and
// then one more, for a pointer to the metadata, if they hold quarters. The count follows them.
.macro ENTRY vertex, from_type, to_type, from, to, words
    .globl \vertex\()_\from_type\()_\to_type
    DEF_STACK_USAGE 0 \vertex\()_\from_type\()_\to_type
\vertex\()_\from_type\()_\to_type:
    .set dst_word, \words
    .ifc \from_type, quarter
        .set dst_word, dst_word + 1
    .endif
    .set count_word, dst_word + \words
    .ifc \to_type, quarter
        .set count_word, count_word + 1
    .endif
    SET_UP source, \from_type, \from, \words
    SET_UP destination, \to_type, \to, (dst_word+\words)
.endm

.macro LOAD_ROW
    ld32 $src, $mvertex_base, 0
    ld32 $dst, $mvertex_base, dst_word
    ld32 $count, $mvertex_base, count_word
.endm

// Defines a pair's three vertices, from the macros of two kinds and a loop.
.macro PAIR from_type, to_type, from, to, loop=plain_loop, shift=2
    .section .text.cast_\from_type\()_\to_type, FUNCTION_IS_WORKER
    .align 8
    .worker
    .set source_is_float, \from\()_shift == 2
row_\from_type\()_\to_type:
    ROW_ROUTINE \from, \to, \loop, \shift

    ENTRY Cast1DSingleWorker, \from_type, \to_type, \from, \to, 1
    LOAD_ROW
    call $lr, row_\from_type\()_\to_type
    exitz $mzero

    ENTRY Cast1D, \from_type, \to_type, \from, \to, 1
    LOAD_ROW
    TAKE_SHARE \from, \to, \shift
    call $lr, row_\from_type\()_\to_type
    exitz $mzero

    // Each side has a table with an address and a length for each row. The last row goes first.
    ENTRY Cast2D, \from_type, \to_type, \from, \to, 2
    ld32 $row, $mvertex_base, dst_word + 1
    shl $row, $row, 3
    brz $row, 3f
2:  add $row, $row, -8
    ld32 $t0, $mvertex_base, 0
    ld32 $src, $t0, $row, 0
    ld32 $t0, $mvertex_base, dst_word
    ld32 $dst, $t0, $row, 0
    ld32 $count, $t0, $row, 1
    call $lr, row_\from_type\()_\to_type
    brnz $row, 2b
3:  exitz $mzero
.endm

PAIR float, half, float, half, narrow_floats
PAIR half, float, half, float, widen_halves

.irp byte_type, char, schar, uchar
    PAIR \byte_type, float, char, float
    PAIR \byte_type, half, char, half
    PAIR float, \byte_type, float, char
    PAIR half, \byte_type, half, char
.endr

// No instruction converts between float and quarter, and going by way of half would round twice.
.if __IPU_ARCH_VERSION__ >= 2
    PAIR float, quarter, float, soft
    PAIR quarter, float, soft, float
.endif

.if HAS_FP8
    PAIR half, quarter, half, fp8, narrow_halves, 3
    PAIR quarter, half, fp8, half, widen_quarters, 3
    PAIR quarter, quarter, fp8, fp8, requantise, 3
.elseif __IPU_ARCH_VERSION__ == 2
    PAIR half, quarter, half, soft
    PAIR quarter, half, soft, half
    PAIR quarter, quarter, soft, soft
.endif
