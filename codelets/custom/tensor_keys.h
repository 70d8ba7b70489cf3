/* What a spec's keys say of a tensor, whether it is a field of `custom` or belongs to a program. */
#ifndef TC_CUSTOM_TENSOR_KEYS_H
#define TC_CUSTOM_TENSOR_KEYS_H

#include "codelets/custom/field_keys.h"
#include "engine/codelet/case.h"

/* Its name, type, role and extents. The keys have the first three. */
bool tc_tensor_keys_describe(const tc_case *c, const tc_value *keys, tc_arena *arena,
                             tc_tensor *tensor, tc_error *err);
bool tc_tensor_keys_read_extents(const tc_case *c, const tc_value *keys, tc_arena *arena,
                                 tc_tensor *tensor, tc_error *err);
/* Once it has its blocks: how its values are made and judged, and where it lies. A key that is left
 * out changes nothing. */
bool tc_tensor_keys_apply(const tc_value *keys, const tc_program *program, tc_tensor *tensor,
                          tc_error *err);
bool tc_tensor_keys_check_align(const tc_value *align, tc_error *err);
/* Loads past the end must meet guard bytes, not the next tensor. */
void tc_block_allow_overread(tc_block *block, uint32_t overread_bytes);
/* The key `apart`: a pair of tensors' names, or a list of pairs. */
bool tc_tensor_keys_keep_apart(tc_program *program, const tc_node *node, tc_error *err);

#endif
