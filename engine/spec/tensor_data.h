/* Parses tensor data as a spec writes it: nested values, {bits: [...]} or {file: x.npy}. */
#ifndef TC_SPEC_TENSOR_DATA_H
#define TC_SPEC_TENSOR_DATA_H

#include "engine/codelet/codelet.h"

/* `c` gives the spec's folder and the loader. */
bool tc_tensor_data_parse(const tc_case *c, const tc_node *name, const tc_node *node,
                          tc_arena *arena, tc_data *data, tc_error *err);

typedef struct {
    size_t n_items;
    tc_data *items;
} tc_data_list;

/* Adds what one item of `inputs` or `expect` gives: a tensor's data, or for `file: x.npz` that of
 * each array in the file. */
bool tc_tensor_data_add(const tc_case *c, const tc_node *map, size_t index, tc_arena *arena,
                        tc_data_list *list, tc_error *err);

#endif
