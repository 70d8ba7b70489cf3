/* Lays the pages of each step over the values that the tensor began with. */
#include "engine/trace/pages.h"

#include "engine/ipu/guard.h"
#include "engine/ipu/memory.h"
#include "engine/trace/inspect.h"

const uint8_t *tc_record_initial_page(const tc_record_tensor *tensor, uint64_t number,
                                      uint8_t *poison)
{
    const uint64_t start = number * TC_PAGE_BYTES;
    if (tc_role_has_input(tensor->role)) {
        const uint8_t *chunk = tc_record_chunk(&tensor->initial, start / TC_CHUNK_BYTES);
        return chunk ? chunk + start % TC_CHUNK_BYTES : NULL;
    }
    tc_poison_fill(poison, TC_PAGE_BYTES);
    return poison;
}

static const tc_tensor_page **find_last_pages(const tc_record *record,
                                              const tc_record_tensor *tensor, size_t step,
                                              size_t n_pages, tc_arena *arena)
{
    const tc_tensor_page **last = TC_NEW(arena, const tc_tensor_page *, n_pages);
    for (size_t i = 0; last && i <= step; i++) {
        const tc_step_outcome *outcome = &record->outcome.steps[i];
        for (size_t j = 0; j < outcome->n_pages; j++)
            if (&record->tensors[outcome->pages[j].tensor] == tensor)
                last[outcome->pages[j].number] = &outcome->pages[j];
    }
    return last;
}

bool tc_record_tensor_after(const tc_record *record, const tc_record_tensor *tensor, size_t step,
                            tc_arena *arena, tc_record_tensor *after)
{
    const uint64_t total_bytes = tc_record_tensor_bytes(tensor);
    const size_t n_pages = tc_ceil_div(total_bytes, TC_PAGE_BYTES);
    const tc_tensor_page **pages = find_last_pages(record, tensor, step, n_pages, arena);
    uint8_t *values = tc_arena_bytes(arena, total_bytes), poison[TC_PAGE_BYTES];
    uint8_t *authors = tc_arena_bytes(arena, total_bytes);
    if (!pages || !values || !authors)
        return false;
    for (size_t i = 0; i < n_pages; i++) {
        const size_t start = i * TC_PAGE_BYTES, size_bytes = tc_page_bytes(total_bytes, i);
        const uint8_t *bytes =
            pages[i] ? pages[i]->bytes : tc_record_initial_page(tensor, i, poison);
        if (!bytes)
            return false;
        memcpy(values + start, bytes, size_bytes);
        if (pages[i] && pages[i]->authors)
            memcpy(authors + start, pages[i]->authors, size_bytes);
        else
            memset(authors + start, bytes == poison ? TC_BY_NOBODY : TC_BY_HOST, size_bytes);
    }
    *after = *tensor;
    after->final = (tc_record_bytes){.whole = values};
    after->expected = (tc_record_bytes){0};
    after->authors = authors;
    after->n_guards = 0;
    return true;
}
