/* Locates and names a tensor's elements, and holds what a reference expects of them. */
#include "engine/ipu/tensor.h"

#include <inttypes.h>
#include <stdio.h>

const char *const tc_role_names[] = {"in", "out", "inout", "scratch", NULL};

bool tc_tensor_is_named(const tc_tensor *tensor, const char *name)
{
    for (size_t i = 0; i < tensor->n_other_names; i++)
        if (strcmp(tensor->other_names[i], name) == 0)
            return true;
    return strcmp(tensor->name, name) == 0;
}

tc_block tc_block_weakest(uint32_t tile, uint64_t n_elems, uint32_t align)
{
    return (tc_block){.tile = tile,
                      .n_elems = n_elems,
                      .align = 2 * align,
                      .skew = align,
                      .guard_before = TC_GUARD_BYTES,
                      .guard_after = TC_GUARD_BYTES};
}

void *tc_tensor_expect(tc_tensor *tensor, tc_arena *arena)
{
    if (!tensor->expected)
        tensor->expected = tensor->initial
                               ? tc_arena_copy(arena, tensor->initial, tc_tensor_bytes(tensor))
                               : tc_arena_array(arena, tc_tensor_bytes(tensor), 1);
    return tensor->expected;
}

void tc_tensor_want(tc_tensor *tensor, tc_arena *arena, uint64_t first, uint64_t n_elems,
                    tc_want want)
{
    if (!tensor->wants)
        tensor->wants = TC_NEW(arena, uint8_t, tensor->n_elems);
    if (tc_tensor_expect(tensor, arena) && tensor->wants)
        memset(tensor->wants + first, (int)want, n_elems);
}

static void print_subscripts(const tc_tensor *tensor, uint64_t index, char *out, size_t size)
{
    uint64_t subscripts[TC_RANK_MAX];
    for (uint32_t dim = tensor->rank; dim-- > 0; index /= tensor->shape[dim])
        subscripts[dim] = index % tensor->shape[dim];
    for (size_t dim = 0, used = 0; dim < tensor->rank && used < size; dim++)
        used += (size_t)snprintf(out + used, size - used, "[%" PRIu64 "]", subscripts[dim]);
}

tc_place_text tc_tensor_name_element(const tc_tensor *tensor, uint64_t index)
{
    tc_place_text place;
    const uint64_t whole_index = tensor->piece_start + index;
    if (tensor->has_rows && !tensor->whole_elems && index < tensor->n_elems) {
        size_t row = 0;
        while (index >= tensor->row_lengths[row])
            index -= tensor->row_lengths[row++];
        snprintf(place.text, sizeof place.text, "%.64s row %zu, index %" PRIu64, tensor->name, row,
                 index);
    } else if (tensor->rank > 1 && !tensor->whole_elems && index < tensor->n_elems) {
        char subscripts[96];
        print_subscripts(tensor, index, subscripts, sizeof subscripts);
        snprintf(place.text, sizeof place.text, "%.64s%s (index %" PRIu64 ")", tensor->name,
                 subscripts, index);
    } else {
        snprintf(place.text, sizeof place.text, "%.64s[%" PRIu64 "]", tensor->name, whole_index);
    }
    return place;
}
