/* Declares the cast codelet's parameters, and the checks of which values a vertex takes. */
#ifndef TC_CODELETS_CAST_PARAMETERS_H
#define TC_CODELETS_CAST_PARAMETERS_H

#include "codelets/cast/cast.h"
#include "engine/codelet/case.h"

enum {
    VERTEX,
    FROM,
    TO,
    SIZE,
    PAD,
    FROM_FORMAT,
    FROM_SCALE,
    TO_FORMAT,
    TO_SCALE,
    FLOAT_QUARTER,
    N_PARAMS
};
extern const tc_param tc_cast_params[N_PARAMS];

tc_conversion tc_cast_conversion(const tc_case *c);
bool tc_cast_is_exhaustive(const tc_case *c);
uint64_t tc_cast_count_bit_patterns(const tc_case *c);

tc_case_state tc_cast_check(const tc_case *c, tc_arena *arena, tc_error *err);
bool tc_cast_check_row_count(uint64_t n_rows, tc_loc at, tc_error *err);
bool tc_cast_check_row_length(const tc_case *c, uint64_t n_elems, tc_loc at, tc_error *err);
void tc_cast_note_unused_keys(const tc_case *c, tc_findings *findings);

#endif
