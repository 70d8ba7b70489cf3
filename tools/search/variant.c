/* Builds a variant's program to learn its inputs, and writes edited inputs back as YAML. */
#include "tools/search/variant.h"

#include "engine/codelet/case.h"
#include "engine/codelet/nonce.h"
#include "engine/codelet/spec_data.h"
#include "engine/codelet/vet.h"
#include "engine/numeric/element.h"
#include "engine/support/node_edit.h"

#include <inttypes.h>

tc_variant tc_variant_with(tc_variant variant, const char *key, uint64_t number, tc_arena *arena)
{
    const tc_node *test = variant.test.node, *value = tc_node_scalar(arena, "%" PRIu64, number);
    const tc_node *matrix = tc_node_get(test, tc_test_keys[TC_TEST_MATRIX].name);
    const tc_node *axis = tc_node_get(matrix, key);
    variant.test.node = axis ? tc_node_replace(test, axis, tc_node_list(&value, 1, arena), arena)
                             : tc_node_with(test, key, value, arena);
    variant.test = tc_lone_tidy(variant.test, arena);
    return variant;
}

tc_variant tc_variant_without(tc_variant variant, const char *key, const char *inner,
                              tc_arena *arena)
{
    const tc_node *test = variant.test.node;
    const tc_node *rest = inner ? tc_node_with(tc_node_get(test, key), inner, NULL, arena) : NULL;
    variant.test.node = tc_node_with(test, key, rest && rest->n_items ? rest : NULL, arena);
    variant.test = tc_lone_tidy(variant.test, arena);
    return variant;
}

tc_variant tc_variant_of_case(const tc_specs *specs, uint64_t ordinal, uint32_t nonce,
                              bool is_strict, tc_arena *arena)
{
    tc_variant variant = {.test = tc_lone_from_case(specs, ordinal, arena)};
    tc_case c;
    if (tc_specs_case(specs, ordinal, arena, &c) != TC_SLOT_CASE) {
        arena->failed = true;
        return variant;
    }
    if (tc_case_takes_run_nonce(&c))
        variant = tc_variant_with(variant, TC_NONCE_KEY, nonce, arena);
    if (is_strict && !c.is_strict)
        variant = tc_variant_with(variant, tc_common_params[TC_COMMON_STRICT].name, 1, arena);
    return variant;
}

tc_variant tc_variant_copy(const tc_variant *variant, tc_arena *arena)
{
    tc_variant copy = {variant->test, 0, TC_NEW(arena, tc_tensor, variant->n_inputs)};
    copy.test.node = tc_node_copy(variant->test.node, arena);
    for (; copy.inputs && copy.n_inputs < variant->n_inputs; copy.n_inputs++) {
        tc_tensor *it = &copy.inputs[copy.n_inputs];
        *it = variant->inputs[copy.n_inputs];
        it->name = tc_arena_printf(arena, "%s", it->name);
        it->row_lengths = tc_arena_copy(arena, it->row_lengths, it->n_rows * sizeof(uint64_t));
        tc_input_edit(it, arena);
    }
    return copy;
}

bool tc_variant_vet(const tc_variant *variant, tc_arena *arena, tc_case *c, tc_error *err)
{
    return (!arena->failed || tc_fail_memory(err)) &&
           tc_lone_expand(variant->test, arena, c, err) && tc_case_vet(c, arena, err) == TC_CASE_OK;
}

/* What a harness gives or generates by rules of its own must keep to those. Edges have none. */
static bool may_be_edited(const tc_tensor *tensor)
{
    return tc_role_has_input(tensor->role) && tensor->n_elems && !tensor->initial &&
           !tensor->whole_elems && (!tensor->generate || tensor->fill.kind == TC_FILL_EDGES);
}

/* Only what describes its values outlives the program. */
static tc_tensor input_of(const tc_tensor *tensor, const tc_data *listed)
{
    tc_tensor input = {.name = listed ? listed->tensor : tensor->name,
                       .type = tensor->type,
                       .metadata = tensor->metadata,
                       .rank = tensor->rank,
                       .has_rows = tensor->has_rows,
                       .n_rows = tensor->n_rows,
                       .row_lengths = tensor->row_lengths,
                       .initial = tensor->initial,
                       .fill = tensor->fill,
                       .n_elems = tensor->n_elems};
    memcpy(input.shape, tensor->shape, sizeof input.shape);
    return input;
}

bool tc_variant_take_inputs(tc_variant *variant, bool takes_listed, tc_arena *arena, tc_error *err)
{
    tc_case *c = TC_NEW(arena, tc_case, 1);
    tc_findings *findings = tc_arena_bytes(arena, sizeof *findings);
    tc_program program;
    uint64_t first, end, n_elems = 0;
    variant->n_inputs = 0;
    if (!tc_variant_vet(variant, arena, c, err))
        return false;
    tc_findings_start(findings, arena);
    tc_case_pieces(c, &first, &end);
    if (tc_case_build(c, first, arena, findings, &program, err) != TC_CASE_OK)
        return false;
    const tc_tensor **chosen = TC_NEW(arena, const tc_tensor *, program.n_tensors);
    if (!chosen || !(variant->inputs = TC_NEW(arena, tc_tensor, program.n_tensors)))
        return tc_fail_memory(err);
    size_t n_chosen = 0;
    for (size_t i = 0; i < program.n_tensors; i++) {
        const tc_tensor *it = program.tensors[i];
        n_elems += tc_role_has_input(it->role) ? TC_MIN(it->n_elems, UINT32_MAX) : 0;
        if (may_be_edited(it) && (takes_listed || !tc_spec_data_input(c, it)))
            chosen[n_chosen++] = it;
    }
    if (!n_chosen || n_elems > TC_VARIANT_ELEMS_MAX)
        return true;
    if (!tc_spec_data_make_inputs(c, &program, err))
        return false;
    for (size_t i = 0; i < n_chosen; i++)
        variant->inputs[variant->n_inputs++] =
            input_of(chosen[i], tc_spec_data_input(c, chosen[i]));
    return true;
}

uint8_t *tc_input_edit(tc_tensor *input, tc_arena *arena)
{
    uint8_t *values = tc_arena_copy(arena, input->initial, tc_tensor_bytes(input));
    input->initial = values ? values : input->initial;
    return values;
}

static void carry(tc_tensor *to, const tc_tensor *from, bool keeps_last, tc_arena *arena)
{
    uint8_t *values = tc_input_edit(to, arena);
    const uint64_t n_kept = TC_MIN(to->n_elems, from->n_elems), size = tc_type_size(to->type);
    const uint64_t blank = tc_fill_nearest_zero(to->type, to->metadata, &to->fill);
    if (!values || (to->fill.is_sorted && n_kept < to->n_elems))
        return;
    for (uint64_t i = n_kept; i < to->n_elems; i++)
        tc_element_set(to->type, values, i, blank);
    memcpy(values, from->initial + (keeps_last ? (from->n_elems - n_kept) * size : 0),
           n_kept * size);
}

void tc_variant_carry(tc_variant *to, const tc_variant *from, bool keeps_last, tc_arena *arena)
{
    for (tc_tensor *it = to->inputs; it < to->inputs + to->n_inputs; it++)
        for (size_t i = 0; i < from->n_inputs; i++)
            if (strcmp(it->name, from->inputs[i].name) == 0 && it->type == from->inputs[i].type &&
                it->fill.low == from->inputs[i].fill.low &&
                it->fill.high == from->inputs[i].fill.high)
                carry(it, &from->inputs[i], keeps_last, arena);
}

/* NULL if a value, such as a NaN, would not read back as the same bits. */
static const tc_node **spell_elements(const tc_tensor *input, bool as_bits, tc_arena *arena)
{
    const tc_node **items = TC_NEW(arena, const tc_node *, input->n_elems);
    for (uint64_t i = 0; items && i < input->n_elems; i++) {
        const uint64_t bits = tc_element_get(input->type, input->initial, i);
        uint64_t read;
        items[i] = as_bits
                       ? tc_node_scalar(arena, "%#" PRIx64, bits)
                       : tc_node_scalar(arena, "%s",
                                        tc_element_value(input->type, input->metadata, bits).text);
        if (!as_bits &&
            (tc_element_is_nan(input->type, bits) ||
             !tc_data_encode_scalar(items[i], input->type, input->metadata, &read, NULL) ||
             tc_element_get(input->type, &read, 0) != bits))
            return NULL;
    }
    return items;
}

/* A test may leave a tensor's shape to its data, so that is nested like the tensor. */
static const tc_node *nest(const tc_tensor *input, const tc_node **items, tc_arena *arena)
{
    uint64_t n_items = input->n_elems;
    if (input->has_rows && input->n_rows > 1) {
        const tc_node **rows = TC_NEW(arena, const tc_node *, input->n_rows);
        for (size_t i = 0; rows && i < input->n_rows; items += input->row_lengths[i++])
            rows[i] = tc_node_list(items, input->row_lengths[i], arena);
        return tc_node_list(rows, rows ? input->n_rows : 0, arena);
    }
    for (uint32_t dim = input->has_rows ? 0 : input->rank; dim-- > 1;) {
        n_items /= input->shape[dim];
        for (uint64_t i = 0; i < n_items; i++)
            items[i] = tc_node_list(items + i * input->shape[dim], input->shape[dim], arena);
    }
    return tc_node_list(items, n_items, arena);
}

tc_variant tc_variant_inline(const tc_variant *variant, tc_arena *arena)
{
    const char *const key = tc_test_keys[TC_TEST_INPUTS].name;
    const tc_node *inputs = tc_node_get(variant->test.node, key);
    for (const tc_tensor *it = variant->inputs; it < variant->inputs + variant->n_inputs; it++) {
        const tc_node **values = spell_elements(it, false, arena);
        const tc_node **bits = values ? NULL : spell_elements(it, true, arena);
        if (values || bits)
            inputs = tc_node_with(inputs, it->name,
                                  values ? nest(it, values, arena)
                                         : tc_node_with(NULL, "bits", nest(it, bits, arena), arena),
                                  arena);
    }
    tc_variant written = {.test = variant->test};
    written.test.node = tc_node_with(variant->test.node, key, inputs, arena);
    written.test = tc_lone_tidy(written.test, arena);
    return written;
}
