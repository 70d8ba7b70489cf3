/* Joins the data that a spec gives to the tensors that a harness declares. */
#ifndef TC_CODELET_SPEC_DATA_H
#define TC_CODELET_SPEC_DATA_H

#include "engine/codelet/codelet.h"

/* What the spec gives for a tensor, by any of its names, under `inputs` or `expect`; else NULL. */
const tc_data *tc_spec_data_input(const tc_case *c, const tc_tensor *tensor);
const tc_data *tc_spec_data_expectation(const tc_case *c, const tc_tensor *tensor);

/* Whether every name under `inputs` and `expect` is a tensor of that role, size and type. */
bool tc_spec_data_check(const tc_case *c, const tc_program *program, tc_error *err);

/* Gives every input its `initial` values: the spec's, or generated ones. */
bool tc_spec_data_make_inputs(const tc_case *c, tc_program *program, tc_error *err);

/* The spec's `expect` for the part of a tensor that this piece holds. */
bool tc_spec_data_expected(const tc_data *data, const tc_tensor *tensor, tc_arena *arena,
                           const uint8_t **values, const uint8_t **wants, tc_error *err);

#endif
