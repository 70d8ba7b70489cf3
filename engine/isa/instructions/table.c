/* Joins the families into one table, and lists the instructions that have no row. */
#include "engine/isa/instructions/table.h"

/* clang-format off */
const tc_form_family *const tc_form_families[] = {
    &tc_bit_forms,
    &tc_permute_forms,
    &tc_control_forms,
    &tc_integer_forms,
    &tc_load_forms,
    &tc_store_forms,
    &tc_delta_forms,
    &tc_paced_forms,
    &tc_system_forms,
    NULL,
};
/* clang-format on */

const tc_unmodelled tc_unmodelled_instructions[] = {
    {"ld64putcs", "the AMP unit"},
    {"ld128putcs", "the AMP unit"},
    {"urand32", "the random number generator"},
    {"urand64", "the random number generator"},
    {NULL, NULL},
};
