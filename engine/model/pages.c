/* Reads only the pages that a step may have written, and keeps those whose hash has moved. */
#include "engine/model/pages.h"

#include "engine/ipu/guard.h"
#include "engine/ipu/machine_state.h"
#include "engine/numeric/element.h"
#include "engine/support/hash.h"

#include <stdlib.h>

typedef struct {
    uint64_t initial_hash, hash;
    bool has_been_read, is_listed;
} page_state;

struct tc_pager {
    page_state **states;    /* by tensor, and then by page */
    tc_tensor_page *listed; /* by this step; there is room for all */
    size_t n_listed;
    uint64_t kept_bytes;
};

static uint64_t count_pages(const tc_tensor *tensor)
{
    return tc_ceil_div(tc_tensor_bytes(tensor), TC_PAGE_BYTES);
}

tc_pager *tc_pager_new(const tc_program *program)
{
    tc_arena *arena = program->arena;
    tc_pager pager = {.states = TC_NEW(arena, page_state *, program->n_tensors)};
    size_t n_pages = 0;
    for (size_t i = 0; pager.states && i < program->n_tensors; i++) {
        pager.states[i] = TC_NEW(arena, page_state, count_pages(program->tensors[i]));
        n_pages += count_pages(program->tensors[i]);
    }
    pager.listed = TC_NEW(arena, tc_tensor_page, n_pages);
    return arena->failed ? NULL : tc_arena_copy(arena, &pager, sizeof pager);
}

static void list_elements(tc_pager *pager, const tc_tensor *tensor, uint64_t first,
                          uint64_t n_elems)
{
    const uint64_t page_elems = TC_PAGE_BYTES / tc_type_size(tensor->type);
    for (uint64_t page = first / page_elems; n_elems && page * page_elems < first + n_elems;
         page++) {
        page_state *state = &pager->states[tensor->number][page];
        if (!state->is_listed)
            pager->listed[pager->n_listed++] =
                (tc_tensor_page){.tensor = tensor->number, .number = page};
        state->is_listed = true;
    }
}

static void list_span(tc_pager *pager, tc_span span)
{
    list_elements(pager, span.tensor, tc_span_first(span), span.n_elems);
}

static void list_vertex(tc_pager *pager, const tc_vertex *vertex)
{
    for (const tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++) {
        size_t n_spans;
        const tc_span *spans = tc_field_spans(f, &n_spans);
        for (size_t i = 0; f->role != TC_ROLE_IN && i < n_spans; i++)
            list_span(pager, spans[i]);
    }
}

/* A stray store can land anywhere. */
static void list_step(tc_pager *pager, const tc_program *program, const tc_step *step)
{
    const uint8_t *n_found = program->findings->n_of_kind;
    const bool has_strayed = n_found[TC_OUT_OF_BOUNDS_WRITE] || n_found[TC_INPUT_MODIFIED];
    for (size_t i = 0; has_strayed && step->n_vertices && i < program->n_tensors; i++)
        list_elements(pager, program->tensors[i], 0, program->tensors[i]->n_elems);
    for (size_t i = 0; i < step->n_vertices; i++)
        list_vertex(pager, &step->vertices[i]);
    for (size_t i = 0; i < step->n_copies; i++)
        list_span(pager, step->copies[i].to);
}

typedef struct {
    size_t size_bytes;
    uint8_t bytes[TC_PAGE_BYTES], authors[TC_PAGE_BYTES];
} page_copy;

static void read_page(const tc_machine *machine, tc_tensor *tensor, uint64_t number,
                      page_copy *copy)
{
    const uint32_t size = tc_type_size(tensor->type);
    const uint64_t start = number * TC_PAGE_BYTES;
    copy->size_bytes = tc_page_bytes(tc_tensor_bytes(tensor), number);
    for (size_t done = 0; done < copy->size_bytes;) {
        const tc_span span =
            tc_span_from(tensor, (start + done) / size, (copy->size_bytes - done) / size);
        const tc_tile *tile = &machine->memory.tiles[tensor->blocks[span.block].tile];
        memcpy(copy->bytes + done, tc_tile_bytes(tile, tc_span_address(span)), tc_span_bytes(span));
        memcpy(copy->authors + done, tc_tile_authors(tile, tc_span_address(span)),
               tc_span_bytes(span));
        done += tc_span_bytes(span);
    }
}

/* NaNs hash alike. NULL stands for poison. */
static uint64_t hash_values(tc_type type, const uint8_t *bytes, size_t size_bytes)
{
    uint8_t values[TC_PAGE_BYTES];
    if (bytes)
        memcpy(values, bytes, size_bytes);
    else
        tc_poison_fill(values, size_bytes);
    tc_elements_unify_nans(type, values, size_bytes / tc_type_size(type));
    return tc_hash_short(values, size_bytes, 0);
}

static void keep_values(tc_pager *pager, const tc_program *program, const page_copy *copy,
                        tc_tensor_page *page)
{
    const tc_tensor *tensor = program->tensors[page->tensor];
    if (!program->keeps_whole_history &&
        (tc_tensor_bytes(tensor) > TC_TENSOR_KEPT_BYTES ||
         pager->kept_bytes + copy->size_bytes > TC_PAGES_KEPT_BYTES))
        return;
    pager->kept_bytes += copy->size_bytes;
    page->bytes = tc_arena_copy(program->arena, copy->bytes, copy->size_bytes);
    if (memchr(copy->authors, TC_BY_NOBODY, copy->size_bytes))
        page->authors = tc_arena_copy(program->arena, copy->authors, copy->size_bytes);
}

/* Returns whether it has changed. */
static bool update(tc_pager *pager, const tc_machine *machine, tc_tensor_page *page)
{
    tc_tensor *tensor = machine->program->tensors[page->tensor];
    page_state *state = &pager->states[page->tensor][page->number];
    page_copy copy;
    read_page(machine, tensor, page->number, &copy);
    if (!state->has_been_read)
        state->hash = state->initial_hash = hash_values(
            tensor->type, tensor->initial ? tensor->initial + page->number * TC_PAGE_BYTES : NULL,
            copy.size_bytes);
    const uint64_t before = state->hash;
    *state =
        (page_state){state->initial_hash, hash_values(tensor->type, copy.bytes, copy.size_bytes),
                     .has_been_read = true};
    page->hash = state->hash ^ state->initial_hash;
    if (state->hash != before)
        keep_values(pager, machine->program, &copy, page);
    return state->hash != before;
}

static int by_tensor_then_number(const void *left, const void *right)
{
    const tc_tensor_page *a = left, *b = right;
    if (a->tensor != b->tensor)
        return a->tensor < b->tensor ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void tc_pager_end_step(tc_pager *pager, tc_machine *machine, const tc_step *step)
{
    pager->n_listed = 0;
    list_step(pager, machine->program, step);
    qsort(pager->listed, pager->n_listed, sizeof *pager->listed, by_tensor_then_number);
    size_t n_changed = 0;
    for (size_t i = 0; i < pager->n_listed; i++)
        if (update(pager, machine, &pager->listed[i]))
            pager->listed[n_changed++] = pager->listed[i];
    machine->step->pages =
        tc_arena_copy(machine->program->arena, pager->listed, n_changed * sizeof(tc_tensor_page));
    machine->step->n_pages = machine->step->pages ? n_changed : 0;
}
