/* The functions that no source defines: LLVM's intrinsics, and the part of the C library that a
 * kernel may call. */
#ifndef TC_ISA_LOWERING_LIBRARY_H
#define TC_ISA_LOWERING_LIBRARY_H

#include "engine/isa/lowering/values.h"

/* Lowers a call in place. False if the callee is none of these. */
bool tc_low_call_library(tc_lowering *l, const tc_ir_instruction *it, tc_low_value *result);

#endif
