/* A family is the rows of the instruction table that one file holds. */
#ifndef TC_ISA_INSTRUCTIONS_FAMILY_H
#define TC_ISA_INSTRUCTIONS_FAMILY_H

#include "engine/isa/code/form.h"

typedef struct {
    const char *title; /* its heading in the manual */
    size_t n_forms;
    const tc_form *forms;
} tc_form_family;

extern const tc_form_family tc_bit_forms, tc_permute_forms;
extern const tc_form_family tc_control_forms, tc_system_forms;
extern const tc_form_family tc_float_conversion_forms, tc_float_arithmetic_forms;
extern const tc_form_family tc_float_comparison_forms, tc_accumulator_forms;
extern const tc_form_family tc_quarter_forms, tc_transcendental_forms;
extern const tc_form_family tc_amp_forms, tc_slic_forms, tc_weights_forms;
extern const tc_form_family tc_integer_forms, tc_random_forms;
extern const tc_form_family tc_load_forms, tc_store_forms, tc_delta_forms, tc_paced_forms;

#endif
