// What the kernels share. The line marked with a test's name is the one that its finding must give;
// with MENDED, each kernel is its own mended twin.
#include <poplar/TileConstants.hpp>

// Starts a worker vertex, and loads the first three words of its state into $m0 to $m2.
.macro VERTEX name
  .globl \name
  .worker
  .align 8
\name:
  ld32 $m0, $mvertex_base, $mzero, 0
  ld32 $m1, $mvertex_base, $mzero, 1
  ld32 $m2, $mvertex_base, $mzero, 2
.endm

.macro GET_WORKER_ID to
  get \to, $WSR
  and \to, \to, CSR_W_WSR__CTXTID_M1__MASK
.endm

// Merges the lower half of `value` into the word that holds `address`. Uses $m8, $m9 and $a6.
.macro STORE_HALF value, address
  andc $m8, \address, 3
  and $m9, \address, 2
  brnz $m9, .Lupper\@
  ldb16 $a6, $m8, $mzero, 1
  sort4x16lo $a6, \value, $a6
  bri .Lstore\@
.Lupper\@:
  ldb16 $a6, $m8, $mzero, 0
  sort4x16lo $a6, $a6, \value
.Lstore\@:
  st32 $a6, $m8, $mzero, 0 // split-word, shared-word
.endm
