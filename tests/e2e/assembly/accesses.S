// Loads and stores that break the rules which C's have too, and an endless loop.
#include "macros.S"

WORKER past_input
  COPY 4-MENDED, 3
  exitz $mzero

WORKER past_overread
  ld64 $a0:1, $x, $mzero, 3 - MENDED // past-overread
  COPY
  exitz $mzero

.section .rodata.table
.align 4
table:
  .int 1, 2
.text

// The stacks come next in memory, but they are not to blame.
WORKER past_table
  setzi $m4, table
  ld32 $m4, $m4, $mzero, 2 - MENDED // past-table
  COPY
  exitz $mzero

WORKER past_output
  COPY 3, 4-MENDED // the outer call
  exitz $mzero

// Copies three shorts, and keeps the wrong tensor's fourth, although both guards hold one pattern.
WORKER wrong_neighbour
  COPY_ONE 0, 0
  ld32 $a0, $x, $mzero, 1
  ld32 $a1, $y, $mzero, 1
#if MENDED
  sort4x16hi $a0, $a0:BL, $a1
#else
  sort4x16hi $a0, $a0:BL, $a0
#endif
  st32 $a0, $y, $mzero, 1 // wrong-neighbour
  exitz $mzero

WORKER store_to_input
  COPY
#if MENDED
  st32 $m3, $y, $mzero, 3
#else
  st32 $m3, $x, $mzero, 3 // store-to-input
#endif
  exitz $mzero

WORKER odd_pair
  setzi $m2, 4 + 4 * MENDED
  ld64 $a0:1, $x, $m2, 0 // odd-pair
  COPY
  exitz $mzero

// Even a load that only moves a pointer must be aligned.
WORKER odd_step
  add $m2, $x, 4 + 4 * MENDED
  ld64step $azeros, $mzero, $m2+=, 1 // odd-step
  COPY
  exitz $mzero

// Worker 4 copies the same float as worker 0.
WORKER two_writers
  GET_WORKER_ID $m2
  cmpult $m3, $m2, 5 - MENDED
  brz $m3, 1f
  and $m2, $m2, 3
  ld32 $a0, $x, $mzero, $m2
  st32 $a0, $y, $mzero, $m2 // two-writers
1:
  exitz $mzero

// The supervisor reads the results without waiting for the workers.
SUPERVISOR early_reader
  st32 $mzero, $y, $mzero, 0
  setzi $m3, copy_all
  setzi $m4, TMEM_REGION0_BASE_ADDR
  sub $m4, $m2, $m4
  run $m3, $m4, 0
  setzi $m4, 100
1:
  brnzdec $m4, 1b
#if MENDED
  sync TEXCH_SYNCZONE_LOCAL
#endif
  ld32 $m4, $y, $mzero, 0 // early-reader
  sync TEXCH_SYNCZONE_LOCAL
  br $lr

WORKER copy_all
  COPY
  exitz $mzero

WORKER divide_by_zero
  ld32 $a0, $x, $mzero, 0
#if MENDED
  f32div $a0, $azero, $a0
#else
  f32div $a0, $a0, $azero // divide-by-zero
#endif
  COPY
  exitz $mzero

WORKER endless
  setzi $m2, 3
1:
#if MENDED
  brnzdec $m2, 1b
#else
  brnz $m2, 1b // endless
#endif
  COPY
  exitz $mzero

// Worker 0 branches on the word that worker 1 will store.
WORKER raced_step
  GET_WORKER_ID $m2
  brnz $m2, 2f
#if MENDED
  mov $m4, $y
#else
  add $m4, $y, 4
#endif
  ld32step $m5, $mzero, $m4+=, 1
  brz $m5, 2f
2:
  cmpult $m3, $m2, 4
  brz $m3, 3f
  ld32 $a0, $x, $mzero, $m2
  st32 $a0, $y, $mzero, $m2 // raced-step
3:
  exitz $mzero

// Worker 1 steps onto the word that worker 0 has stored, and keeps it as its own result.
WORKER late_step
  GET_WORKER_ID $m2
  cmpeq $m3, $m2, 1
  brz $m3, copy_own + 8
  .rept 8
  nop
  .endr
  ld32step $a0, $mzero, $y+=, 1 // late-step
#if MENDED
  ld32 $a0, $x, $mzero, 1
#endif
  st32 $a0, $y, $mzero, 0
  exitz $mzero

// Worker 1 clears a word that worker 0 has cleared too, but then given a result. That this result
// happens to be zero does not excuse it.
SUPERVISOR late_clearing
  START_ALL clear_and_store
  sync TEXCH_SYNCZONE_LOCAL
  COPY
  br $lr

WORKER clear_and_store
  GET_WORKER_ID $m2
  brnz $m2, 1f
  st32 $mzero, $y, $mzero, 0
  st32 $m2, $y, $mzero, MENDED
  exitz $mzero
1:
  nop
  st32 $mzero, $y, $mzero, 0 // late-clearing
  exitz $mzero

// Worker 1 clears two words, of which worker 0 has cleared only the first.
SUPERVISOR wide_clearing
  START_ALL clear_pair
  sync TEXCH_SYNCZONE_LOCAL
  COPY
  br $lr

WORKER clear_pair
  GET_WORKER_ID $m2
  brnz $m2, 1f
  st32 $mzero, $y, $mzero, 0
  st32 $x, $y, $mzero, 1 + MENDED
  exitz $mzero
1:
  nop
  st64 $azeros, $y, $mzero, 0 // wide-clearing
  exitz $mzero
