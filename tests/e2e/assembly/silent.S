// Code that looks wrong but is not.
#include "macros.S"

// Saves and restores registers that nothing has written, and does integer arithmetic on them.
WORKER copied_registers
  st32 $m7, $mworker_base, $mzero, 0
  st64 $a6:7, $mworker_base, $mzero, 1
  mov $m8, $m7
  add $m8, $m8, 1
  mov $a4:5, $a6:7
  COPY
  ld32 $m7, $mworker_base, $mzero, 0
  ld64 $a6:7, $mworker_base, $mzero, 1
  exitz $mzero

WORKER cancelled_registers
  xor $m4, $m7, $m7
  sub $m5, $m7, $m7
  and $m6, $m7, 0
  add $x, $x, $m4
  add $y, $y, $m5
  brnz $m6, 1f
  COPY
1:
  exitnz $mzero

WORKER discarded_lane
  COPY
  ld32 $a0, $x, $mzero, 0
  f32v2add $a0:1, $a0:1, $azeros
  st32 $a0, $y, $mzero, 0
  exitz $mzero

WORKER unused_packed_address
  ld64 $a0:1, $x, $mzero, 0
  tapack $m2:3, $m7, $m8, $y
  st64pace $a0:1, $m2:3+=, $m9, 0
  ld64 $a0:1, $x, $mzero, 1
  st64pace $a0:1, $m2:3+=, $m9, 0
  exitz $mzero

// Every worker steps over unwritten output, over the others' words, and past the end.
WORKER pointer_arithmetic
  mov $m4, $y
  ld32step $mzero, $mzero, $m4+=, 1
  ld32step $azero, $mzero, $m4+=, 1
  ld64step $azeros, $mzero, $m4+=, 1
  ld64step $azeros, $mzero, $m4+=, -2
  mov $y, $m4
  bri copy_own + 8

WORKER declared_overread
  ld64step $a0:1, $mzero, $x+=, 1
  .align 8
  { rpt 2, 1; fnop }
  { st64step $a0:1, $mzero, $y+=, 1; fnop }
  { ld64step $a0:1, $mzero, $x+=, 1; fnop }
  exitz $mzero

// These two copy three halves, and keep the guard's half of the last word.
WORKER merge_by_ld32
  COPY_ONE 0, 0
  ldb16 $a0, $x, $mzero, 2
  ld32 $a1, $y, $mzero, 1
  sort4x16hi $a0, $a0, $a1
  st32 $a0, $y, $mzero, 1
  exitz $mzero

WORKER merge_by_ldb16
  COPY_ONE 0, 0
  ldb16 $a0, $x, $mzero, 2
  ldb16 $a1, $y, $mzero, 3
  roll16 $a0, $a0, $a1
  st32 $a0, $y, $mzero, 1
  exitz $mzero

SUPERVISOR before_and_after
  .irp i, 0, 1, 2, 3
  st32 $mzero, $y, $mzero, \i
  .endr
  START_ALL copy_own
  sync TEXCH_SYNCZONE_LOCAL
  ld32 $m3, $y, $mzero, 2
  st32 $m3, $y, $mzero, 2
  sync TEXCH_SYNCZONE_LOCAL
  br $lr

// The first run leaves a float in a register and an address in scratch, and the second uses them.
SUPERVISOR two_runs
  START_ALL first_run
  sync TEXCH_SYNCZONE_LOCAL
  START_ALL second_run
  sync TEXCH_SYNCZONE_LOCAL
  br $lr

WORKER first_run
  GET_WORKER_ID $m2
  cmpult $m7, $m2, 4
  brz $m7, 1f
  ld32 $a7, $x, $mzero, $m2
  ld32step $mzero, $mzero, $y+=, $m2
  st32 $y, $mworker_base, $mzero, 11
1:
  exitz $mzero

second_run:
  brz $m7, 1f
  ld32 $y, $mworker_base, $mzero, 11
  st32 $a7, $y, $mzero, 0
1:
  exitz $mzero

// A pipeline that is filling loads an unwritten output, and stores a result that it later replaces.
WORKER warming_up
  ld64 $a0:1, $y, $mzero, 1
  st64 $a0:1, $y, $mzero, 0
  COPY
  exitz $mzero

// The same steps, but into registers whose data is never used. Each worker loads words that are
// unwritten, that an earlier worker has stored, and that a later one will store.
WORKER idle_steps
  mov $m4, $y
  ld32step $a1, $mzero, $m4+=, 2
  ld64step $a2:3, $mzero, $m4+=, -1
  mov $y, $m4
  bri copy_own + 8

// Workers 0 to 3 double one float each in place, and read ahead into the next worker's.
WORKER read_ahead_in_place
  GET_WORKER_ID $m2
  cmpult $m3, $m2, 4
  brz $m3, 1f
  ld32step $azero, $mzero, $y+=, $m2
  ld32step $a0, $mzero, $y+=, 1
  ld32step $a1, $mzero, $y+=, -1
  f32v2add $a0:1, $a0:1, $a0:1
  st32 $a0, $y, $mzero, 0
1:
  exitz $mzero

// Every worker clears the end of y, which worker 5 does with a wider store.
SUPERVISOR shared_clearing
  START_ALL clear_end
  sync TEXCH_SYNCZONE_LOCAL
  COPY
  br $lr

WORKER clear_end
  st32 $mzero, $y, $mzero, 3
  GET_WORKER_ID $m2
  cmpeq $m2, $m2, 5
  brz $m2, 1f
  st64 $azeros, $y, $mzero, 1
1:
  exitz $mzero

// The words that the steps race for were written before the workers started.
SUPERVISOR steps_after_sync
  START_ALL copy_own
  sync TEXCH_SYNCZONE_LOCAL
  START_ALL idle_steps
  sync TEXCH_SYNCZONE_LOCAL
  br $lr
