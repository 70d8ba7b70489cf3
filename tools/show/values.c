/* Prints a tensor's elements, and the guard bytes that were overwritten. */
#include "engine/ipu/machine.h"
#include "engine/numeric/element.h"
#include "engine/support/escape.h"
#include "tools/show/show.h"
#include "tools/wording/record.h"

#include <inttypes.h>

static tc_element_text describe(const tc_record_tensor *tensor, uint64_t bits)
{
    return tc_element_describe(tensor->type, tensor->metadata, bits);
}

static void show_chunk(FILE *out, const tc_record_tensor *tensor, size_t chunk)
{
    const uint32_t size = tc_type_size(tensor->type);
    const uint8_t *last = tc_record_chunk(tc_record_last_values(tensor), chunk);
    const uint8_t *initial = tc_record_chunk(&tensor->initial, chunk);
    const uint8_t *expected = tc_record_chunk(&tensor->expected, chunk);
    for (size_t i = 0; i < tc_record_chunk_bytes(tensor, chunk) / size; i++) {
        const uint64_t index = chunk * (TC_CHUNK_BYTES / size) + i;
        const uint64_t bits = tc_element_get(tensor->type, last, i);
        const uint64_t was = initial ? tc_element_get(tensor->type, initial, i) : bits;
        const uint64_t wanted = expected ? tc_element_get(tensor->type, expected, i) : bits;
        const uint8_t *author = tensor->authors ? &tensor->authors[index * size] : NULL;

        tc_print(out, "  %s = %s", tc_phrase_element(tensor, index).text,
                 describe(tensor, bits).text);
        if (was != bits)
            fprintf(out, "  was %s", describe(tensor, was).text);
        if (author && *author == TC_BY_NOBODY)
            fputs("  unwritten", out);
        if (!tc_record_elements_match(tensor, wanted, bits)) {
            fprintf(out, "  <- expected %s", describe(tensor, wanted).text);
            if (author && *author > TC_BY_HOST)
                fprintf(out, ", written by %s", tc_phrase_author(*author).text);
        }
        fputc('\n', out);
    }
}

static void show_values(FILE *out, const tc_record_tensor *tensor)
{
    const tc_record_bytes *values = tc_record_last_values(tensor);
    if (!tc_record_has_values(values)) {
        fputs("  the trace does not keep its values\n", out);
        return;
    }
    const size_t n_chunks = tc_ceil_div(tc_record_tensor_bytes(tensor), TC_CHUNK_BYTES);
    size_t n_hashed = 0;
    for (size_t i = 0; i < n_chunks; i++) {
        if (tc_record_chunk(values, i))
            show_chunk(out, tensor, i);
        else
            n_hashed++;
    }
    if (n_hashed > 0)
        fprintf(out,
                "  %zu of its %zu chunks are kept only as hashes; --trace-level full keeps all\n",
                n_hashed, n_chunks);
}

/* A line for each stretch of changed bytes with one author. */
static void show_guard(FILE *out, const tc_record_tensor *tensor, const tc_record_guard *guard,
                       const uint8_t *intact)
{
    const tc_block *block = &tensor->blocks[guard->block];
    const size_t size_bytes = tc_block_guard_bytes(block);
    for (size_t at = 0; at < size_bytes;) {
        if (guard->bytes[at] == intact[at]) {
            at++;
            continue;
        }
        const bool is_before = at < block->guard_before;
        tc_print(out, "  guard %s %s", is_before ? "before" : "after", tensor->name);
        if (tensor->n_blocks > 1)
            fprintf(out, " %s %zu", tensor->has_rows ? "row" : "region", guard->block);
        fprintf(out, ", from byte %" PRId64 ":", (int64_t)at - block->guard_before);
        const uint8_t author = guard->authors[at];
        const size_t end = is_before ? block->guard_before : size_bytes;
        for (; at < end && guard->bytes[at] != intact[at] && guard->authors[at] == author; at++)
            fprintf(out, " %02x", guard->bytes[at]);
        fprintf(out, "  <- written by %s\n", tc_phrase_author(author).text);
    }
}

void tc_show_tensor(FILE *out, const tc_record_tensor *tensor)
{
    tc_print(out, "%s: %s %s\n", tensor->name, tc_role_names[tensor->role],
             tc_phrase_layout(tensor).text);
    show_values(out, tensor);
    tc_arena arena = {0};
    for (size_t i = 0; i < tensor->n_guards; i++) {
        const tc_record_guard *guard = &tensor->guards[i];
        const uint8_t *intact =
            tc_record_intact_guards(tensor, &tensor->blocks[guard->block], &arena);
        if (intact)
            show_guard(out, tensor, guard, intact);
        else
            fputs("  a guard changed, but there is no memory to show how\n", out);
    }
    tc_arena_free(&arena);
}

void tc_show_buffers(FILE *out, const tc_record *record)
{
    for (size_t i = 0; i < record->n_tensors; i++)
        tc_show_tensor(out, &record->tensors[i]);
}
