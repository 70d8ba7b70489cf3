// Loads, and arithmetic on them, that leave the results right.
#include "macros.S"

// The loop loads one turn ahead, even in its last turn.
VERTEX drain
  ld32step $a0, $mzero, $m0+=, 1
#if MENDED
  add $m2, $m2, -1
#endif
  .align 8
  { rpt $m2, 1; fnop }
  { st32step $a0, $mzero, $m1+=, 1; fnop }
  { ld32step $a0, $mzero, $m0+=, 1; fnop } // drain
#if MENDED
  st32 $a0, $m1, $mzero, 0
#endif
  exitz $mzero

// Doubles one half, but works on the half behind it as well.
VERTEX tail_lane
#if MENDED
  ldb16 $a0, $m0, $mzero, 0
#else
  ld32 $a0, $m0, $mzero, 0
#endif
  f16v2add $a0, $a0, $a0 // tail-lane
  STORE_HALF $a0, $m1
  exitz $mzero

// Copies two halves as a word, though src need only be aligned as a half.
VERTEX undeclared_alignment
#if MENDED
  ldb16 $a0, $m0, $mzero, 0
  ldb16 $a1, $m0, $mzero, 1
  sort4x16lo $a0, $a0, $a1
#else
  ld32 $a0, $m0, $mzero, 0 // undeclared-alignment
#endif
  st32 $a0, $m1, $mzero, 0
  exitz $mzero

// Adds two pairs of floats in the accumulators. Their old contents come out first, and are dropped.
VERTEX stale_accumulators
#if MENDED
  setzi $a0, 1 << CSR_W_FP_CLR__ZAACC__SHIFT
  uput $FP_CLR, $a0
#endif
  or $a0, $azero, 0x3f800000
  uput $TAS, $a0
  ld64 $a0:1, $m0, $mzero, 0
  ld64 $a2:3, $m0, $mzero, 1
  f32v2axpy $azeros, $a0:1, $a2:3 // stale-accumulators
  f32v2axpy $a0:1, $azeros, $azeros
  st64 $a0:1, $m1, $mzero, 0
  exitz $mzero

// Copies $m1 bytes to just behind themselves. If they are far enough apart, one instruction loads
// and stores; but the test of the distance forgets that the loads run 8 bytes ahead.
VERTEX close_load_and_store
  add $m3, $m0, $m1
  ld64step $a0:1, $mzero, $m0+=, 1
#if MENDED
  cmpult $m6, $m1, TMEM_ELEMSIZE + 8
#else
  cmpult $m6, $m1, TMEM_ELEMSIZE
#endif
  add $m2, $m2, -1
  brnz $m6, 1f
  tapack $m4:5, $m0, $mzero, $m3
  .align 8
  { rpt $m2, 0; fnop }
  { ldst64pace $a0:1, $a0:1, $m4:5+=, $mzero, 0; fnop } // close-load-and-store
  st64pace $a0:1, $m4:5+=, $mzero, 0
  exitz $mzero
  .align 8
1:
  { rpt $m2, 1; fnop }
  { st64step $a0:1, $mzero, $m3+=, 1; fnop }
  { ld64step $a0:1, $mzero, $m0+=, 1; fnop }
  st64 $a0:1, $m3, $mzero, 0
  exitz $mzero

// Adds the two pairs of src, which lie in one memory element.
VERTEX dual_load
#if MENDED
  ld64 $a0:1, $m0, $mzero, 0
  ld64 $a2:3, $m0, $mzero, 1
#else
  add $m3, $m0, 8
  tapack $m4:5, $m0, $m3, $mzero
  ld2x64pace $a0:1, $a2:3, $m4:5+=, $mzero, 0 // dual-load
#endif
  f32v2add $a0:1, $a0:1, $a2:3
  st64 $a0:1, $m1, $mzero, 0
  exitz $mzero
