// Work that is divided wrongly.
#include "macros.S"

// Each worker copies its share of 25 halves. A share of five ends inside a word.
VERTEX split_word
#if MENDED
  setzi $m4, 6
#else
  setzi $m4, 5
#endif
  GET_WORKER_ID $m3
  mul $m3, $m3, $m4
  add $m4, $m3, $m4
  min $m4, $m4, $m2
1:
  cmpslt $m5, $m3, $m4
  brz $m5, 2f
  ldb16 $a0, $m0, $mzero, $m3
  shl $m5, $m3, 1
  add $m5, $m5, $m1
  STORE_HALF $a0, $m5
  add $m3, $m3, 1
  bri 1b
2:
  exitz $mzero

// Two vertices each copy one half, and the halves share a word. Mended, they take turns.
  .globl shared_word
  .supervisor
shared_word:
  ld32 $m1, $m0, $mzero, 0
  ld32 $m2, $m0, $mzero, 1
  add $sp, $sp, -24
  .irp at, 0, 3
  st32 $m1, $sp, $mzero, \at
  st32 $m2, $sp, $mzero, \at + 1
  st32 $mzero, $sp, $mzero, \at + 2
  add $m1, $m1, 2
  add $m2, $m2, 2
  .endr
  setzi $m3, copy_one_half
  setzi $m4, TMEM_REGION0_BASE_ADDR
  sub $m4, $sp, $m4
  run $m3, $m4, 0
#if MENDED
  sync TEXCH_SYNCZONE_LOCAL
#endif
  run $m3, $m4, 3
  sync TEXCH_SYNCZONE_LOCAL
  add $sp, $sp, 24
  br $lr

VERTEX copy_one_half
  ldb16 $a0, $m0, $mzero, 0
  STORE_HALF $a0, $m1
  exitz $mzero

// With nothing to sum, the output is cleared by a loop that never advances.
VERTEX nothing_to_sum
  shr $m2, $m2, 1
  .align 8
  { rpt $m2, 0; fnop }
#if MENDED
  { st32step $azero, $mzero, $m1+=, 1; fnop }
#else
  { st32 $azero, $mzero, $m1, 0; fnop } // nothing-to-sum
#endif
  exitz $mzero

// Each worker clears a sixth of dst. Dividing by a multiplication overflows 32 bits.
VERTEX share_overflow
  setzi $m4, 0xaaab
#if MENDED
  shr $m2, $m2, 1
  mul $m2, $m2, $m4
  shr $m2, $m2, 17
#else
  mul $m2, $m2, $m4
  shr $m2, $m2, 18
#endif
  GET_WORKER_ID $m3
  mul $m3, $m3, $m2
  shr $m2, $m2, 2
  .align 8
  { rpt $m2, 0; fnop }
  { st32step $azero, $m1, $m3+=, 1; fnop }
  exitz $mzero
