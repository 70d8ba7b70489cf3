/* Joins the families into one table. */
#include "engine/isa/instructions/table.h"

/* clang-format off */
const tc_form_family *const tc_form_families[] = {
    &tc_bit_forms,
    &tc_permute_forms,
    &tc_control_forms,
    &tc_float_conversion_forms,
    &tc_quarter_forms,
    &tc_float_arithmetic_forms,
    &tc_transcendental_forms,
    &tc_float_comparison_forms,
    &tc_accumulator_forms,
    &tc_amp_forms,
    &tc_slic_forms,
    &tc_weights_forms,
    &tc_random_forms,
    &tc_integer_forms,
    &tc_load_forms,
    &tc_store_forms,
    &tc_delta_forms,
    &tc_paced_forms,
    &tc_system_forms,
    NULL,
};
/* clang-format on */
