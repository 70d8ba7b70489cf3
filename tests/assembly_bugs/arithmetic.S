// Arithmetic with too little range, or with the wrong rounding.
#include "macros.S"

// The value is squared as a half, and only then widened.
VERTEX square_in_half
  ldb16 $a0, $m0, $mzero, 0
#if MENDED
  f16tof32 $a0, $a0
  f32mul $a0, $a0, $a0
#else
  f16v2mul $a0, $a0, $a0
  f16tof32 $a0, $a0
#endif
  st32 $a0, $m1, $mzero, 0 // square-in-half
  exitz $mzero

// Asking `f32int` to round towards zero selects another mode.
VERTEX wrong_mode
  ld32 $a0, $m0, $mzero, 0
#if MENDED
  f32int $a0, $a0, 3
#else
  f32int $a0, $a0, 2
#endif
  st32 $a0, $m1, $mzero, 0 // wrong-mode
  exitz $mzero
