/* Joins the families into one table, and lists the instructions that have no row. */
#include "engine/isa/instructions/table.h"

const tc_form_family *const tc_form_families[] = {
    NULL,
};

const tc_unmodelled tc_unmodelled_instructions[] = {
    {NULL, NULL},
};
