// What the IPU itself would raise an exception for.
#include "macros.S"

// Its twin is the same code, with x and y declared apart.
WORKER load_with_store
  ld64step $a0:1, $mzero, $x+=, 1
  tapack $m2:3, $x, $mzero, $y
  ldst64pace $a0:1, $a0:1, $m2:3+=, $mzero, 0 // load-with-store
  st64pace $a0:1, $m2:3+=, $mzero, 0
  exitz $mzero

// Its twin is the same code, with x declared interleaved.
WORKER wide_load
  ld128 $a0:3, $x, $mzero, 0 // wide-load
  st64 $a0:1, $y, $mzero, 0
  st64 $a2:3, $y, $mzero, 1
  exitz $mzero

// Likewise. Only the second load needs interleaved memory.
WORKER second_load
  add $m4, $x, 8
  ld64 $a4:5, $x, $mzero, 0
  tapack $m2:3, $mworker_base, $m4, $y
  ld2xst64pace $a0:3, $a4:5, $m2:3+=, $mzero, 0 // second-load
  st64pace $a2:3, $m2:3+=, $mzero, 0
  exitz $mzero

WORKER constant_in_code
  setzi $m2, last_index
  ld32 $m2, $m2, $mzero, 0 // constant-in-code
  COPY
  stm32 $m3, $y, $m2
  exitz $mzero
#if MENDED
  .section .rodata
#endif
  .align 4
last_index:
  .long 3
  .text

  .allow_invalid_repeat
WORKER solo_in_loop
  .align 8
  { rpt 2, 0; fnop }
#if MENDED
  { nop; fnop }
#else
  nop // solo-in-loop
  nop
#endif
  COPY
  exitz $mzero

WORKER branch_in_loop
  .align 8
  { rpt 2, 0; fnop }
#if MENDED
  { nop; fnop }
#else
  { brnz $mzero, 1f; fnop } // branch-in-loop
#endif
1:
  COPY
  exitz $mzero

WORKER jump_to_data
#if MENDED
  setzi $m2, 1f
#else
  mov $m2, $x
#endif
  br $m2 // jump-to-data
1:
  COPY
  exitz $mzero

WORKER no_exit
  COPY
  nop // no-exit
#if MENDED
  exitz $mzero
#endif
