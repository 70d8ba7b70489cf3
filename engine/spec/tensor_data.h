/* Parses tensor data as a spec writes it: nested values, {bits: [...]} or {file: x.npy}. */
#ifndef TC_SPEC_TENSOR_DATA_H
#define TC_SPEC_TENSOR_DATA_H

#include "engine/codelet/codelet.h"

/* `c` gives the spec's folder and the loader. */
bool tc_tensor_data_parse(const tc_case *c, const tc_node *name, const tc_node *node,
                          tc_arena *arena, tc_data *data, tc_error *err);

#endif
