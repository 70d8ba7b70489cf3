/* Finds the field that an address belongs to, and names the element there. */
#include "engine/check/window.h"

#include <inttypes.h>

enum { NEAR_TILE_BYTES = 16 * 1024 * 1024 };

tc_windows tc_windows_of(const tc_vertex *vertex, tc_arena *arena)
{
    const tc_field *const end = vertex->fields + vertex->n_fields;
    size_t total = 0, n_spans;
    for (const tc_field *field = vertex->fields; field < end; field++) {
        tc_field_spans(field, &n_spans);
        total += n_spans;
    }
    tc_windows windows = {.items = TC_NEW(arena, tc_window, total), .vertex = vertex};
    for (const tc_field *field = vertex->fields; windows.items && field < end; field++) {
        const tc_span *spans = tc_field_spans(field, &n_spans);
        for (size_t i = 0; i < n_spans; i++) {
            const uint32_t start = tc_span_address(spans[i]);
            const tc_interval bounds = {start, start + tc_span_bytes(spans[i])};
            windows.items[windows.n_items++] =
                (tc_window){.field = field, .span = spans[i], .bounds = bounds, .reach = bounds};
        }
    }
    return windows;
}

tc_window *tc_windows_near(tc_windows windows, int64_t address)
{
    if (address == TC_NO_ADDRESS || address <= -NEAR_TILE_BYTES || address >= NEAR_TILE_BYTES)
        return NULL;
    tc_window *nearest = NULL;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < windows.n_items && least > 0; i++) {
        tc_window *window = &windows.items[i];
        /* Overruns of a tensor are far more common than other strays, so those count four times as
         * far. */
        const int64_t distance =
            address < window->bounds.start
                ? 4 * (window->bounds.start - address)
                : (address - window->bounds.end + 1) * (window->span.tensor ? 1 : 4);
        if (distance < least) {
            nearest = window;
            least = distance;
        }
    }
    return nearest;
}

/* Of the element at an address, counted from its block's start; negative before it. */
static int64_t offset_in_block(const tc_window *window, int64_t address)
{
    const int64_t size = tc_type_size(window->span.tensor->type);
    const int64_t distance = address - window->span.tensor->blocks[window->span.block].address;
    return (distance - (distance < 0 ? size - 1 : 0)) / size;
}

static int64_t index_in_piece(const tc_window *window, int64_t address)
{
    const tc_tensor *tensor = window->span.tensor;
    const tc_block *block = &tensor->blocks[window->span.block];
    const int64_t offset = offset_in_block(window, address);
    uint64_t run;
    if (offset < 0 || (uint64_t)offset >= block->n_elems)
        return (int64_t)block->first + offset;
    return (int64_t)tc_tensor_locate(tensor, block, (uint64_t)offset, &run);
}

int64_t tc_window_index(const tc_window *window, int64_t address)
{
    return index_in_piece(window, address) + (int64_t)window->span.tensor->piece_start;
}

tc_phrase tc_window_name_element(const tc_window *window, int64_t address)
{
    if (!window)
        return (tc_phrase){"no tensor"};
    tc_phrase name = {""};
    const tc_tensor *tensor = window->span.tensor;
    if (!tensor) {
        tc_phrase_add(&name, "byte %" PRId64 " of %s", address - window->bounds.start,
                      window->field->name);
        return name;
    }
    const int64_t offset = offset_in_block(window, address);
    if (offset >= 0 && (uint64_t)offset < tensor->blocks[window->span.block].n_elems)
        tc_phrase_add(
            &name, "%s",
            tc_tensor_name_element(tensor, (uint64_t)index_in_piece(window, address)).text);
    else if (tensor->has_rows && !tensor->whole_elems)
        tc_phrase_add(&name, "%s row %zu, index %" PRId64, tensor->name, window->span.block,
                      offset);
    else
        tc_phrase_add(&name, "%s[%" PRId64 "]", tensor->name, tc_window_index(window, address));
    return name;
}

tc_phrase tc_name_distance(uint64_t n_bytes, bool is_before)
{
    tc_phrase name = {""};
    if (n_bytes)
        tc_phrase_add(&name, "%" PRIu64 " byte%s", n_bytes, tc_plural(n_bytes));
    else
        tc_phrase_add(&name, "just");
    tc_phrase_add(&name, " %s", is_before ? "before the start" : "past the end");
    return name;
}

tc_phrase tc_window_name_distance(const tc_window *window, uint32_t address)
{
    const tc_span span = window->span;
    const bool is_before = address < window->bounds.start;
    tc_phrase name = tc_name_distance(
        is_before ? window->bounds.start - address : address - window->bounds.end, is_before);
    tc_phrase_add(&name, " of ");
    const uint32_t size_bytes = window->bounds.end - window->bounds.start;
    if (!span.tensor)
        tc_phrase_add(&name, "its %" PRIu32 " byte%s", size_bytes, tc_plural(size_bytes));
    else
        tc_phrase_add(&name, "%s %" PRIu64 " element%s",
                      span.n_elems == span.tensor->n_elems ? "its"
                      : span.tensor->has_rows              ? "the row's"
                                                           : "this vertex's",
                      span.n_elems, tc_plural(span.n_elems));
    return name;
}
