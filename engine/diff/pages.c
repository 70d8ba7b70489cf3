/* Plays both runs' pages forward. After each pair of steps, it compares only those pages that
 * either run has changed since the pair before. */
#include "engine/diff/pages.h"

#include "engine/diff/align.h"
#include "engine/diff/values.h"
#include "engine/support/map.h"
#include "engine/trace/pages.h"

#include <stdlib.h>

enum { A, B, N_SIDES };

typedef struct {
    const tc_record_tensor *sides[N_SIDES];
    bool has_differed;
} tensor_pair;

typedef struct {
    tensor_pair *tensors;
    uint64_t number;
    const tc_tensor_page *sides[N_SIDES]; /* NULL: as it began */
    bool is_pending;
} page_pair;

typedef struct {
    tc_changes *changes;
    const tc_record *records[N_SIDES];
    tensor_pair **tensors[N_SIDES]; /* by each run's numbers; NULL if the other has no like one */
    size_t n_played[N_SIDES];
    tc_map pages;
    page_pair **pending;
    size_t n_pending;
} player;

static bool pair_tensors(player *p)
{
    tc_arena *arena = p->changes->arena;
    const tc_record *a = p->records[A], *b = p->records[B];
    tensor_pair *pairs = TC_NEW(arena, tensor_pair, b->n_tensors);
    p->tensors[A] = TC_NEW(arena, tensor_pair *, a->n_tensors);
    p->tensors[B] = TC_NEW(arena, tensor_pair *, b->n_tensors);
    for (size_t i = 0; !arena->failed && i < b->n_tensors; i++) {
        const tc_record_tensor *twin = tc_record_find_tensor(a, b->tensors[i].name);
        if (!twin || !tc_tensors_have_same_layout(twin, &b->tensors[i]))
            continue;
        pairs[i] = (tensor_pair){.sides = {twin, &b->tensors[i]}};
        p->tensors[A][twin - a->tensors] = p->tensors[B][i] = &pairs[i];
    }
    return !arena->failed;
}

static void play_page(player *p, size_t side, const tc_tensor_page *page)
{
    tc_arena *arena = p->changes->arena;
    tensor_pair *tensors = p->tensors[side][page->tensor];
    if (!tensors || tensors->has_differed)
        return;
    void **kept =
        tc_map_place(&p->pages, (tc_map_key){tensors, &page->number, sizeof page->number}, arena);
    if (kept && !*kept)
        *kept = tc_arena_copy(arena, &(page_pair){.tensors = tensors, .number = page->number},
                              sizeof(page_pair));
    page_pair *pair = kept ? *kept : NULL;
    if (!pair)
        return;
    pair->sides[side] = page;
    if (pair->is_pending)
        return;
    page_pair **pending = tc_arena_grow(arena, p->pending, p->n_pending, sizeof *pending);
    if (!pending)
        return;
    pair->is_pending = true;
    pending[p->n_pending++] = pair;
    p->pending = pending;
}

static void play_through(player *p, size_t side, size_t last_step)
{
    for (; p->n_played[side] <= last_step; p->n_played[side]++) {
        const tc_step_outcome *step = &p->records[side]->outcome.steps[p->n_played[side]];
        for (size_t i = 0; i < step->n_pages; i++)
            play_page(p, side, &step->pages[i]);
    }
}

static int by_tensor_then_number(const void *left, const void *right)
{
    const page_pair *a = *(page_pair *const *)left, *b = *(page_pair *const *)right;
    if (a->tensors != b->tensors)
        return a->tensors < b->tensors ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void tally_page(const page_pair *pair, tc_value_tally *tally)
{
    uint8_t poison[TC_PAGE_BYTES];
    const uint8_t *bytes[N_SIDES];
    uint64_t difference = 0;
    for (size_t side = 0; side < N_SIDES; side++) {
        const tc_tensor_page *page = pair->sides[side];
        difference ^= page ? page->hash : 0;
        bytes[side] =
            page ? page->bytes
                 : tc_record_initial_page(pair->tensors->sides[side], pair->number, poison);
    }
    if (difference)
        tc_tally_piece(tally, pair->number, bytes[A], bytes[B]);
}

static void compare_pending(player *p)
{
    if (!p->n_pending)
        return;
    qsort(p->pending, p->n_pending, sizeof *p->pending, by_tensor_then_number);
    for (size_t i = 0; i < p->n_pending;) {
        tensor_pair *tensors = p->pending[i]->tensors;
        tc_value_tally tally = {.tensor = tensors->sides[B], .piece_bytes = TC_PAGE_BYTES};
        for (; i < p->n_pending && p->pending[i]->tensors == tensors; i++) {
            p->pending[i]->is_pending = false;
            tally_page(p->pending[i], &tally);
        }
        tensors->has_differed =
            tc_tally_report(p->changes, TC_CHANGE_STEPS, &tally, (int64_t)p->n_played[B] - 1);
    }
    p->n_pending = 0;
}

void tc_compare_pages(tc_changes *changes, const size_t *partners)
{
    player p = {.changes = changes, .records = {changes->a, changes->b}};
    /* From other inputs, the first step that reads them says nothing new. */
    if (!changes->a->outcome.has_pages || !changes->b->outcome.has_pages ||
        changes->kinds & TC_CHANGE_BIT(TC_CHANGE_INPUTS) || !pair_tensors(&p))
        return;
    for (size_t i = 0; i < changes->a->outcome.n_steps; i++) {
        if (partners[i] == TC_UNPAIRED)
            continue;
        play_through(&p, A, i);
        play_through(&p, B, partners[i]);
        compare_pending(&p);
    }
}
