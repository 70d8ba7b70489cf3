// Each way in which something unwritten can come to matter.
#include "macros.S"

WORKER register_branch
#if MENDED
  zero $m5
#endif
  add $m6, $m5, 1
  brz $m6, 1f // register-branch
1:
  COPY
  exitz $mzero

// The lane that is thrown away can still raise a flag.
WORKER flags_branch
  ld32 $a0, $x, $mzero, 0
  f32v2add $a0:1, $a0:1, $azeros
#if MENDED
  setzi $a2, 7
  uput $FP_CLR, $a2
#endif
  uget $a2, $FP_STS
  mov $m5, $a2
  brnz $m5, 1f // flags-branch
  COPY
1:
  exitz $mzero

WORKER register_count
#if MENDED
  zero $m5
#endif
  and $m5, $m5, 1
  .align 8
  { rpt $m5, 0; fnop } // register-count
  { nop; fnop }
  COPY
  exitz $mzero

WORKER register_address
#if MENDED
  zero $m5
#endif
  and $m5, $m5, 1
  ld32 $a0, $x, $mzero, $m5 // register-address
  COPY
  exitz $mzero

// Only half of the last float is loaded.
WORKER register_output
  COPY
  ldb16 $a0, $x, $mzero, 7
#if MENDED
  ldb16 $a1, $x, $mzero, 6
#endif
  sort4x16lo $a0, $a1, $a0
  st32 $a0, $y, $mzero, 3 // register-output
  exitz $mzero

WORKER register_arithmetic
  ld32 $a0, $x, $mzero, 0
#if MENDED
  zero $a1
#endif
  f32v2add $a0:1, $a0:1, $azeros // register-arithmetic
  COPY
  st32 $a0, $y, $mzero, 0
  exitz $mzero

SUPERVISOR stack_branch
  add $sp, $sp, -8
  st32 $mzero, $sp, $mzero, 1 - MENDED
  ld32 $m4, $sp, $mzero, 0
  brnz $m4, 1f // stack-branch
1:
  COPY
  add $sp, $sp, 8
  br $lr

WORKER scratch_address
  st32 $mzero, $mworker_base, $mzero, 1 - MENDED
  ld32 $m4, $mworker_base, $mzero, 0
  and $m4, $m4, 1
  ld32 $a0, $x, $mzero, $m4 // scratch-address
  COPY
  exitz $mzero

WORKER scratch_output
  COPY
  st32 $m3, $mworker_base, $mzero, 1 - MENDED
  ld32 $m4, $mworker_base, $mzero, 0
  st32 $m4, $y, $mzero, 3 // scratch-output
  exitz $mzero

WORKER scratch_arithmetic
  st32 $azero, $mworker_base, $mzero, 1 - MENDED
  ld32 $a0, $mworker_base, $mzero, 0
  f32mul $a0, $a0, $a0 // scratch-arithmetic
  COPY
  exitz $mzero

WORKER overread_output
  COPY
  ld32 $a0, $x, $mzero, 4 - MENDED
  st32 $a0, $y, $mzero, 3 // overread-output
  exitz $mzero

WORKER added_to_output
#if MENDED
  st32 $azero, $y, $mzero, 0
#endif
  ld32 $a0, $x, $mzero, 0
  ld32 $a1, $y, $mzero, 0
  f32add $a0, $a0, $a1
  COPY
  st32 $a0, $y, $mzero, 0 // added-to-output
  exitz $mzero
