// Stores that go too far.
#include "macros.S"

// The last result is merged into its word without being cut to 8 bits.
VERTEX sign_spill
  ld32 $a0, $m0, $mzero, 0
  f32toi32 $a0, $a0
  mov $m2, $a0
#if MENDED
  and $m2, $m2, 0xff
#endif
  ld32 $m3, $m1, $mzero, 0
  andc $m3, $m3, 0xff
  or $m3, $m3, $m2
  st32 $m3, $m1, $mzero, 0 // sign-spill
  exitz $mzero

// Copies three halves. The last word is completed from a register, not from memory.
VERTEX leftover_lane
  ld32step $a1, $mzero, $m0+=, 1
  st32step $a1, $mzero, $m1+=, 1
  ldb16 $a0, $m0, $mzero, 0
#if MENDED
  ld32 $a1, $m1, $mzero, 0
#endif
  sort4x16hi $a0, $a0, $a1
  st32 $a0, $m1, $mzero, 0 // leftover-lane
  exitz $mzero

// Fills dst with the first half of src. One is taken from a count of pairs that may be zero.
VERTEX wrapped_count
  ldb16 $a0, $m0, $mzero, 0
  shr $m3, $m2, 1
#if MENDED
  brz $m3, 2f
#endif
  add $m3, $m3, -1
1:
  st32step $a0, $mzero, $m1+=, 1 // wrapped-count
  brnzdec $m3, 1b
2:
  and $m2, $m2, 1
  brz $m2, 3f
  STORE_HALF $a0, $m1
3:
  exitz $mzero

// Clears the first four halves of each row. A packed stride has only ten bits, with a sign.
VERTEX narrow_stride
  shr $m1, $m1, 2
  tapack $m4:5, $mzero, $mzero, $m0
  .align 8
  { rpt $m2, 0; fnop }
#if MENDED
  { st64step $azeros, $mzero, $m0+=, $m1; fnop }
#else
  { st64pace $azeros, $m4:5+=, $m1, 1; fnop } // narrow-stride
#endif
  exitz $mzero
