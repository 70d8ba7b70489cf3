/* Feeds a case's parameters, inputs and results to the hashes of its golden line. */
#include "engine/judge/fingerprint.h"

#include "engine/numeric/element.h"

/* Defaults are left out, so that a parameter added later makes no golden line stale. */
static void hash_values(const tc_param *params, const tc_value *values, size_t n_params,
                        tc_hasher *hasher)
{
    for (size_t i = 0; i < n_params; i++) {
        if (!values[i].is_set || values[i].is_default ||
            params[i].flags & (TC_PARAM_METHOD | TC_PARAM_UNHASHED))
            continue;
        tc_hasher_string(hasher, params[i].name);
        tc_hasher_string(hasher, values[i].text);
    }
}

void tc_fingerprint_params(const tc_case *c, tc_hasher *inputs)
{
    tc_hasher_string(inputs, c->codelet->name);
    hash_values(tc_common_params, c->common, TC_COMMON_COUNT, inputs);
    hash_values(c->codelet->params, c->values, c->codelet->n_params, inputs);
}

void tc_fingerprint_inputs(const tc_program *program, tc_hasher *inputs)
{
    tc_hasher_string(inputs, program->identity ? program->identity : "");
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        if (tensor->role == TC_ROLE_SCRATCH)
            continue;
        const size_t n_extents = tensor->has_rows ? tensor->n_rows : tensor->rank;
        const uint64_t layout[] = {tensor->type, tensor->type == TC_QUARTER ? tensor->metadata : 0,
                                   tensor->role, n_extents};
        tc_hasher_string(inputs, tensor->name);
        tc_hasher_bytes(inputs, layout, sizeof layout);
        tc_hasher_bytes(inputs, tensor->has_rows ? tensor->row_lengths : tensor->shape,
                        n_extents * sizeof(uint64_t));
        if (tc_role_has_input(tensor->role))
            tc_hasher_bytes(inputs, tensor->initial, tc_tensor_bytes(tensor));
    }
}

static void hash_by_nan_class(const tc_tensor *tensor, const uint8_t *values, tc_hasher *hasher)
{
    _Alignas(64) uint32_t unified[2048];
    const size_t size_bytes = tc_tensor_bytes(tensor);
    for (size_t done = 0; done < size_bytes; done += sizeof unified) {
        const size_t n_bytes = TC_MIN(sizeof unified, size_bytes - done);
        memcpy(unified, values + done, n_bytes);
        tc_elements_unify_nans(tensor->type, unified, n_bytes / tc_type_size(tensor->type));
        tc_hasher_bytes(hasher, unified, n_bytes);
    }
}

void tc_fingerprint_results(const tc_piece *piece, tc_hasher *results)
{
    for (size_t i = 0; i < piece->program.n_tensors; i++) {
        const tc_tensor *tensor = piece->program.tensors[i];
        if (!tc_role_has_result(tensor->role))
            continue;
        if (tc_types[tensor->type].type_class == TC_FLOATING && !tensor->is_copied)
            hash_by_nan_class(tensor, piece->finals[i].values, results);
        else
            tc_hasher_bytes(results, piece->finals[i].values, tc_tensor_bytes(tensor));
    }
}
