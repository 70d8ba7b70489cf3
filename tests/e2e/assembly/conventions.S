// Breaches of what a vertex promises its caller: its stack, and the state in which it returns.
#include "macros.S"

DEF_STACK_USAGE (8+8*MENDED) deep_stack
SUPERVISOR deep_stack
  add $sp, $sp, -16
  st32 $m9, $sp, $mzero, 0 // deep-stack
  COPY
  add $sp, $sp, 16
  br $lr

WORKER past_scratch
  st32 $mzero, $mworker_base, $mzero, 12 - MENDED // past-scratch
  COPY
  exitz $mzero

SUPERVISOR lost_m9
  mov $m8, $m9
  zero $m9
  COPY
#if MENDED
  mov $m9, $m8
#endif
  br $lr // lost-m9

SUPERVISOR lost_sp
  add $sp, $sp, -8
  COPY
#if MENDED
  add $sp, $sp, 8
#endif
  br $lr // lost-sp

SUPERVISOR lost_fp_control
  get $m8, $FP_ICTL
  or $m7, $m8, 1 << CSR_S_FP_ICTL__OFLO__SHIFT
  put $FP_ICTL, $m7
  COPY
#if MENDED
  put $FP_ICTL, $m8
#endif
  br $lr // lost-fp-control

// With one worker, the supervisor keeps slots in which to return.
SUPERVISOR no_sync
  setzi $m3, copy_all
  setzi $m4, TMEM_REGION0_BASE_ADDR
  sub $m4, $m2, $m4
  run $m3, $m4, 0
#if MENDED
  sync TEXCH_SYNCZONE_LOCAL
#endif
  br $lr // no-sync

WORKER copy_all
  COPY
  exitz $mzero
