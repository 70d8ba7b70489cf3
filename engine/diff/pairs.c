/* Each thread takes a stretch of pairs at a time, and reads them through caches of its own. */
#include "engine/diff/pairs.h"

#include "engine/diff/compare.h"
#include "engine/support/relay.h"
#include "engine/trace/block_cache.h"

#include <stdlib.h>

enum { A, B, SIDES };
enum { STRETCH_PAIRS = 2048 }; /* several blocks, as two threads inflate those at its ends */

typedef struct {
    tc_run *const *runs;
    tc_sorter *source;
    const tc_diff_request *request;
    void *context;
    size_t n_pairs, n_compared;
    tc_record_pair pairs[STRETCH_PAIRS];
    tc_block_cache caches[SIDES];
    tc_arena arena;
    tc_changes changes;
} comparer;

static bool take_stretch(void *state, bool *is_last, tc_error *err)
{
    comparer *c = state;
    c->n_compared = 0;
    for (size_t side = A; side < SIDES; side++)
        tc_block_cache_start_turn(&c->caches[side]);
    for (c->n_pairs = 0; c->n_pairs < STRETCH_PAIRS; c->n_pairs++) {
        tc_sorted next;
        if (!tc_sorter_next(c->source, &next, err))
            return false;
        *is_last = !next.key;
        if (*is_last)
            break;
        memcpy(&c->pairs[c->n_pairs], next.payload, sizeof *c->pairs);
    }
    return true;
}

static bool compare_pair(comparer *c, tc_record_pair pair, tc_error *err)
{
    tc_arena_reset(&c->arena);
    tc_changes_start(&c->changes, c->request->ignored, &c->arena);
    tc_record records[SIDES];
    for (size_t side = A; side < SIDES; side++)
        if (pair.positions[side] != TC_NO_POSITION &&
            !tc_block_cache_read(&c->caches[side], pair.positions[side], &c->arena, &records[side],
                                 err))
            return false;

    const bool is_in_a = pair.positions[A] != TC_NO_POSITION,
               is_in_b = pair.positions[B] != TC_NO_POSITION;
    tc_case_diff diff = {.id = records[is_in_b ? B : A].id,
                         .a = is_in_a ? &records[A] : NULL,
                         .b = is_in_b ? &records[B] : NULL,
                         .changes = &c->changes,
                         .position_a = pair.positions[A],
                         .position_b = pair.positions[B]};
    if (is_in_a && is_in_b) {
        tc_compare_records(diff.a, diff.b, c->request->cycle_threshold, &c->changes);
        diff.status = c->changes.kinds ? TC_DIFF_CHANGED : TC_DIFF_SAME;
        diff.old_id = strcmp(diff.a->id, diff.id) != 0 ? diff.a->id : NULL;
    } else if (!tc_run_is_finished(c->runs[is_in_a ? B : A])) {
        diff.status = TC_DIFF_NOT_RUN;
    } else {
        diff.status = is_in_a ? TC_DIFF_REMOVED : TC_DIFF_ADDED;
    }
    if (c->arena.failed)
        return tc_fail_memory(err);
    return c->request->visit(&diff, c->context, err);
}

static bool compare_stretch(void *state, bool *has_more, tc_error *err)
{
    comparer *c = state;
    while (c->n_compared < c->n_pairs && !*has_more) {
        if (!compare_pair(c, c->pairs[c->n_compared++], err))
            return false;
        *has_more = c->request->is_full && c->request->is_full(c->context);
    }
    return true;
}

static bool deliver_stretch(void *state, tc_error *err)
{
    const comparer *c = state;
    return !c->request->deliver || c->request->deliver(c->context, err);
}

bool tc_diff_pairs(tc_run *const runs[2], tc_sorter *pairs, uint64_t n_pairs,
                   const tc_diff_request *request, tc_error *err)
{
    static const tc_relay_steps steps = {take_stretch, compare_stretch, deliver_stretch};
    const size_t n_threads = TC_MIN(request->n_contexts, n_pairs / STRETCH_PAIRS + 1);
    comparer *comparers = calloc(n_threads, sizeof *comparers);
    if (!comparers)
        return tc_fail_memory(err);
    void *states[TC_RELAY_THREADS_MAX] = {0};
    for (size_t i = 0; i < n_threads; i++) {
        comparer *c = states[i] = &comparers[i];
        c->runs = runs;
        c->source = pairs;
        c->request = request;
        c->context = request->contexts[i];
        for (size_t side = A; side < SIDES; side++)
            tc_run_start_cache(runs[side], TC_BLOCK_CACHE_BYTES / n_threads, &c->caches[side]);
    }
    const bool ok = tc_relay_run(&steps, states, n_threads, err);
    for (size_t i = 0; i < n_threads; i++) {
        for (size_t side = A; side < SIDES; side++)
            tc_block_cache_free(&comparers[i].caches[side]);
        tc_arena_free(&comparers[i].arena);
    }
    free(comparers);
    return ok;
}
