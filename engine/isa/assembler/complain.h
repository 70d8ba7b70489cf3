/* Errors at a place in assembly, which end with the macro calls that led there. */
#ifndef TC_ISA_ASSEMBLER_COMPLAIN_H
#define TC_ISA_ASSEMBLER_COMPLAIN_H

#include "engine/isa/code/linked.h"
#include "engine/support/suggest.h"

void tc_asm_complain(tc_error *err, tc_code_place place, const char *fmt, ...) TC_PRINTF(3, 4);
#define tc_asm_fail_at(...) (tc_asm_complain(__VA_ARGS__), tc_false())

static inline tc_code_place tc_asm_at_column(tc_code_place place, unsigned col)
{
    place.at.col = col;
    return place;
}

/* "did you mean 'x'?" if an offered name is close, and otherwise `fallback`. */
const char *tc_asm_hint(tc_suggest *suggest, const char *fallback);

#endif
