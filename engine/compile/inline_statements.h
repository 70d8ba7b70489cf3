/* Prepares the asm statements of preprocessed C or C++ for a clang that does not know the IPU's
 * registers. Their clobbers and their lines go into a list, and each one's text gets its index in
 * that list, which comes through in the IR. */
#ifndef TC_COMPILE_INLINE_STATEMENTS_H
#define TC_COMPILE_INLINE_STATEMENTS_H

#include "engine/isa/lowering/request.h"

/* Returns the new text, whose lines are where they were. NULL on error. */
const char *tc_inline_statements_list(const char *preprocessed, tc_lowering_unit *unit,
                                      tc_arena *arena, tc_arena *lasting, tc_error *err);

#endif
