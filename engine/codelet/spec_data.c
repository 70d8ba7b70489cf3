/* Checks a spec's data against the tensors, and fills the inputs. */
#include "engine/codelet/spec_data.h"

#include "engine/codelet/case.h"
#include "engine/numeric/real.h"
#include "engine/support/hash.h"
#include "engine/support/suggest.h"

#include <inttypes.h>

static bool fail_unknown_tensor(const tc_data *data, const tc_program *program, bool is_input,
                                tc_error *err)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, data->tensor);
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_role role = program->tensors[i]->role;
        if (is_input ? tc_role_has_input(role) : tc_role_has_result(role))
            tc_suggest_offer(&suggest, program->tensors[i]->name);
    }
    return tc_fail(err, data->at, "'%s' is not an %s of this test; %s", data->tensor,
                   is_input ? "input" : "output", tc_suggest_hint(&suggest));
}

/* Flat data fits any tensor of its size, but nested data must be nested as the tensor is. */
static bool check_layout(const tc_data *data, const tc_tensor *tensor, tc_error *err)
{
    const uint64_t n_elems = tensor->whole_elems ? tensor->whole_elems : tensor->n_elems;
    if (data->n_elems != n_elems)
        return tc_fail(err, data->at,
                       "'%s' has %" PRIu64 " element%s, but the data has %" PRIu64
                       "; give one value an element, or change the size",
                       tensor->name, n_elems, tc_plural(n_elems), data->n_elems);
    if (!tensor->has_rows && tensor->rank > 1 && data->rank == 1 && data->n_rows > 1)
        return tc_fail(
            err, data->at,
            "the rows of this data differ in length, but those of '%s' do not; even them out",
            tensor->name);
    const bool has_rows = tensor->has_rows && tensor->n_rows > 1;
    for (size_t row = 0; has_rows && row < TC_MIN(data->n_rows, tensor->n_rows); row++)
        if (data->row_lengths[row] != tensor->row_lengths[row])
            return tc_fail(err, data->at,
                           "row %zu of '%s' has %" PRIu64 " elements, but the data's has %" PRIu64,
                           row, tensor->name, tensor->row_lengths[row], data->row_lengths[row]);
    for (uint32_t dim = 0; !tensor->has_rows && data->rank == tensor->rank && dim < data->rank;
         dim++)
        if (data->shape[dim] != tensor->shape[dim] && !tensor->whole_elems)
            return tc_fail(err, data->at,
                           "dimension %" PRIu32 " of '%s' is %" PRIu64
                           ", but the data's is %" PRIu64,
                           dim, tensor->name, tensor->shape[dim], data->shape[dim]);
    return true;
}

/* `wants` is NULL for an input. */
static bool encode(const tc_data *data, const tc_tensor *tensor, tc_arena *arena,
                   const uint8_t **values, const uint8_t **wants, tc_error *err)
{
    if (!check_layout(data, tensor, err))
        return false;
    const uint32_t size = tc_type_size(tensor->type);
    uint8_t *all_values = tc_arena_array(arena, data->n_elems, size);
    uint8_t *all_wants = wants ? TC_NEW(arena, uint8_t, data->n_elems) : NULL;
    if (arena->failed)
        return tc_fail_memory(err);
    *values = all_values + tensor->piece_start * size;
    if (wants)
        *wants = all_wants + tensor->piece_start;
    return tc_data_encode(data, tensor->type, tensor->metadata, all_values, all_wants, err);
}

static bool check_data(const tc_data *data, const tc_program *program, bool is_input, tc_error *err)
{
    const tc_tensor *tensor = tc_program_find_tensor(program, data->tensor);
    if (!tensor || !(is_input ? tc_role_has_input(tensor->role) : tc_role_has_result(tensor->role)))
        return fail_unknown_tensor(data, program, is_input, err);
    const uint8_t *values, *wants;
    return encode(data, tensor, program->arena, &values, is_input ? NULL : &wants, err);
}

bool tc_spec_data_check(const tc_case *c, const tc_program *program, tc_error *err)
{
    for (size_t i = 0; i < c->n_inputs; i++)
        if (!check_data(&c->inputs[i], program, true, err))
            return false;
    for (size_t i = 0; i < c->expect->n_tensors; i++)
        if (!check_data(&c->expect->tensors[i], program, false, err))
            return false;
    return true;
}

static bool generate(const tc_case *c, tc_tensor *tensor, tc_arena *arena, tc_error *err)
{
    uint8_t *values = tensor->generate ? tc_arena_array(arena, tc_tensor_bytes(tensor), 1)
                                       : tc_arena_bytes(arena, tc_tensor_bytes(tensor));
    if (!values)
        return tc_fail_memory(err);
    const uint64_t own_parameters[] = {(uint64_t)c->common[TC_COMMON_SEED].number, tensor->type,
                                       tensor->n_elems, tensor->piece_start};
    tc_random random = {
        tc_hash_short(own_parameters, sizeof own_parameters, tc_hash_text(tensor->name, 0))};
    if (tensor->generate)
        tensor->generate(tensor, values, &random);
    else
        tc_fill_array(values, tensor->n_elems, tensor->type, tensor->metadata, &tensor->fill,
                      &random);
    tensor->initial = values;
    return !arena->failed || tc_fail_memory(err);
}

static void note_assumed_format(const tc_data *data, const tc_tensor *tensor, tc_findings *findings)
{
    if (!data || !tc_data_is_opaque(data))
        return;
    const bool is_f143 = tensor->metadata & TC_F143;
    tc_findings_add(findings, TC_NOTE,
                    "the .npy file of '%s' does not say which 8-bit float it holds, so it was read "
                    "as %s with scale %d; that format is %s, and float8_e4m3fn has another bias "
                    "and NaN. Save the bits as uint8 if they are right, or else the values as "
                    "float32",
                    tensor->name, is_f143 ? "F143" : "F152",
                    (int)tc_metadata_scale(tensor->metadata),
                    is_f143 ? "float8_e4m3fnuz" : "float8_e5m2fnuz");
}

bool tc_spec_data_make_inputs(const tc_case *c, tc_program *program, tc_error *err)
{
    for (size_t i = 0; i < program->n_tensors; i++) {
        tc_tensor *tensor = program->tensors[i];
        const tc_data *data = tc_case_input(c, tensor->name);
        note_assumed_format(data, tensor, program->findings);
        note_assumed_format(tc_case_expected(c, tensor->name), tensor, program->findings);
        if (!tc_role_has_input(tensor->role))
            continue;
        if (data && !encode(data, tensor, program->arena, &tensor->initial, NULL, err))
            return false;
        if (!tensor->initial && !generate(c, tensor, program->arena, err))
            return false;
    }
    return true;
}

bool tc_spec_data_expected(const tc_data *data, const tc_tensor *tensor, tc_arena *arena,
                           const uint8_t **values, const uint8_t **wants, tc_error *err)
{
    return encode(data, tensor, arena, values, wants, err);
}
