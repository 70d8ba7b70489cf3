// What the kernels share. Each copies the four floats of x to y. The line marked with a test's name
// is the one that its finding must give; with MENDED, each kernel is its own mended twin.
#include <poplar/StackSizeDefs.hpp>
#include <poplar/TileConstants.hpp>

#define x m0
#define y m1

.macro WORKER name
  .globl \name
  .worker
  .align 8
\name:
  ld32 $x, $mvertex_base, $mzero, 0
  ld32 $y, $mvertex_base, $mzero, 1
.endm

// Leaves the state's address in $m2.
.macro SUPERVISOR name
  .globl \name
  .supervisor
  .align 8
\name:
  mov $m2, $m0
  ld32 $x, $m2, $mzero, 0
  ld32 $y, $m2, $mzero, 1
.endm

.macro COPY_ONE from, to
  ld32 $m3, $x, $mzero, \from // past-input
  st32 $m3, $y, $mzero, \to // past-output
.endm

.macro COPY last_from=3, last_to=3
  COPY_ONE 0, 0
  COPY_ONE 1, 1
  COPY_ONE 2, 2
  COPY_ONE \last_from, \last_to // the inner call
.endm

.macro GET_WORKER_ID to
  get \to, $WSR
  and \to, \to, CSR_W_WSR__CTXTID_M1__MASK
.endm

// Starts six workers on the supervisor's state.
.macro START_ALL entry
  setzi $m3, \entry
  runall $m3, $m2, 0
.endm

// Workers 0 to 3 copy one float each.
WORKER copy_own
  GET_WORKER_ID $m2
  cmpult $m3, $m2, 4
  brz $m3, 1f
  ld32 $a0, $x, $mzero, $m2
  st32 $a0, $y, $mzero, $m2
1:
  exitz $mzero
