/* Checks a spec's data against the tensors, and fills the inputs. */
#include "engine/codelet/spec_data.h"

#include "engine/codelet/case.h"
#include "engine/numeric/real.h"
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
    if (data->archive)
        return tc_fail(err, data->at,
                       "'%s' has an array '%.80s', which is not an %s of this test (to take only "
                       "some arrays, write NAME: {file: FILE, key: KEY} for each); %s",
                       data->archive, data->tensor, is_input ? "input" : "output",
                       tc_suggest_hint(&suggest));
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

/* The list of either `inputs` or `expect`. */
typedef struct {
    const tc_data *items;
    size_t n_items;
    bool are_inputs;
} given;

static given inputs_of(const tc_case *c)
{
    return (given){c->inputs, c->n_inputs, true};
}

static given expectations_of(const tc_case *c)
{
    return (given){c->expect->tensors, c->expect->n_tensors, false};
}

static bool takes(const tc_tensor *tensor, given list)
{
    return list.are_inputs ? tc_role_has_input(tensor->role) : tc_role_has_result(tensor->role);
}

static const tc_data *find_data(given list, const tc_tensor *tensor)
{
    for (size_t i = 0; i < list.n_items; i++)
        if (tc_tensor_is_named(tensor, list.items[i].tensor) && takes(tensor, list))
            return &list.items[i];
    return NULL;
}

const tc_data *tc_spec_data_input(const tc_case *c, const tc_tensor *tensor)
{
    return find_data(inputs_of(c), tensor);
}

const tc_data *tc_spec_data_expectation(const tc_case *c, const tc_tensor *tensor)
{
    return find_data(expectations_of(c), tensor);
}

static bool check_data(given list, const tc_data *data, const tc_tensor *tensor, tc_arena *arena,
                       tc_error *err)
{
    const tc_data *first = find_data(list, tensor);
    if (first != data)
        return tc_fail(err, data->at,
                       "'%s' and '%s' are one tensor, so give data for only one of them",
                       first->tensor, data->tensor);
    const uint8_t *values, *wants;
    return encode(data, tensor, arena, &values, list.are_inputs ? NULL : &wants, err);
}

/* One .npz file may hold both the inputs and the results, so each list passes over the other's. */
static bool check_list(given list, const tc_program *program, tc_error *err)
{
    const tc_data *passed_over = NULL;
    bool gives_any = false;
    for (size_t i = 0; i < list.n_items; i++) {
        const tc_data *data = &list.items[i];
        const tc_tensor *tensor = tc_program_find_tensor(program, data->tensor);
        if (tensor && takes(tensor, list)) {
            gives_any = true;
            if (!check_data(list, data, tensor, program->arena, err))
                return false;
        } else if (tensor && data->archive && tensor->role != TC_ROLE_SCRATCH) {
            passed_over = data;
        } else {
            return fail_unknown_tensor(data, program, list.are_inputs, err);
        }
    }
    return gives_any || !passed_over ||
           fail_unknown_tensor(passed_over, program, list.are_inputs, err);
}

bool tc_spec_data_check(const tc_case *c, const tc_program *program, tc_error *err)
{
    return check_list(inputs_of(c), program, err) && check_list(expectations_of(c), program, err);
}

static bool generate(const tc_case *c, tc_tensor *tensor, tc_arena *arena, tc_error *err)
{
    uint8_t *values = tensor->generate ? tc_arena_array(arena, tc_tensor_bytes(tensor), 1)
                                       : tc_arena_bytes(arena, tc_tensor_bytes(tensor));
    if (!values)
        return tc_fail_memory(err);
    tc_random random = tc_fill_random_of(tensor->name, (uint64_t)c->common[TC_COMMON_SEED].number,
                                         tensor->type, tensor->n_elems, tensor->piece_start);
    if (tensor->generate)
        tensor->generate(tensor, values, &random);
    else
        tc_fill_array(values, tensor->n_elems, tensor->type, tensor->metadata, &tensor->fill,
                      &random);
    tensor->initial = values;
    tensor->filled = tensor->generate ? NULL : values;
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
        const tc_data *data = tc_spec_data_input(c, tensor);
        note_assumed_format(data, tensor, program->findings);
        note_assumed_format(tc_spec_data_expectation(c, tensor), tensor, program->findings);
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
