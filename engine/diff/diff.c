/* Sorts both runs' indexes and joins them, so that only records that may differ are read. */
#include "engine/diff/diff.h"

#include "engine/diff/compare.h"
#include "engine/support/sorter.h"

#include <inttypes.h>

const char *const tc_diff_status_names[TC_DIFF_STATUS_COUNT] = {"same", "changed", "added",
                                                                "removed", "not-run"};

enum { A, B, SIDES };
enum { SORTER_BYTES = 12 << 20 };

/* What is carried through the sorts for each case. */
typedef struct {
    uint64_t ordinal, position;
    uint64_t digest; /* of the whole record but its id */
    uint64_t has_hashes;
    tc_hash inputs;
} case_handle;

#define ABSENT UINT64_MAX

/* Positions of records to read and compare. */
typedef struct {
    uint64_t positions[SIDES];
} record_pair;

typedef struct {
    const tc_diff_request *request;
    tc_run *runs[SIDES];
    tc_sorter *by_id[SIDES], *by_inputs[SIDES];
    tc_sorter *pairs; /* by ordinal, which is near the order on disk in both runs */
    size_t filling;   /* the side whose index is being read */
    uint64_t n_selected[SIDES], n_common;
    tc_arena arena;
    tc_changes changes;
} differ;

/* Equal digests mean equal records, but unequal ones prove nothing: the same record has other
 * bytes in another version of the trace format. */
static uint64_t digest_of(const tc_entry_summary *entry)
{
    const uint64_t fields[] = {entry->body_hash,     entry->status,
                               entry->has_cycles,    entry->cycles,
                               entry->cycles_origin, tc_tile_total_bytes(entry->tile_total)};
    return tc_hash_short(&entry->hashes, sizeof entry->hashes,
                         tc_hash_short(fields, sizeof fields, 0));
}

static bool sort_entry(const tc_entry_summary *entry, void *context, tc_error *err)
{
    differ *d = context;
    if (!tc_patterns_select(d->request->patterns, d->request->n_patterns, entry->id))
        return true;
    d->n_selected[d->filling]++;
    case_handle h = {entry->ordinal, entry->position, digest_of(entry), entry->has_hashes,
                     entry->hashes.inputs};
    return tc_sorter_add(d->by_id[d->filling], entry->id, &h, sizeof h, err);
}

static bool find_exact_patterns(const differ *d, tc_error *err)
{
    for (size_t i = 0; i < d->request->n_patterns; i++) {
        tc_pattern *pattern = &d->request->patterns[i];
        uint64_t position;
        for (size_t side = A; side < SIDES && !pattern->is_exact; side++)
            if (!tc_run_find(d->runs[side], pattern->text, &pattern->is_exact, &position, err))
                return false;
    }
    return true;
}

static bool sort_indexes(differ *d, tc_error *err)
{
    if (!find_exact_patterns(d, err) || !(d->pairs = tc_sorter_new(SORTER_BYTES, err)))
        return false;
    for (d->filling = A; d->filling < SIDES; d->filling++)
        if (!(d->by_id[d->filling] = tc_sorter_new(SORTER_BYTES, err)) ||
            !(d->by_inputs[d->filling] = tc_sorter_new(SORTER_BYTES, err)) ||
            !tc_run_each(d->runs[d->filling], sort_entry, d, err))
            return false;
    return true;
}

/* Meets two cases with one key, or one case and NULL. */
typedef bool (*meeting)(differ *d, const char *key, const case_handle *a, const case_handle *b,
                        tc_error *err);

static bool join(differ *d, tc_sorter *const sorters[SIDES], meeting meet, tc_error *err)
{
    tc_sorted a, b;
    bool ok = tc_sorter_next(sorters[A], &a, err) && tc_sorter_next(sorters[B], &b, err);
    while (ok && (a.key || b.key)) {
        int order = !a.key ? 1 : !b.key ? -1 : strcmp(a.key, b.key);
        case_handle from_a, from_b;
        ok = meet(d, order <= 0 ? a.key : b.key,
                  order <= 0 ? memcpy(&from_a, a.payload, sizeof from_a) : NULL,
                  order >= 0 ? memcpy(&from_b, b.payload, sizeof from_b) : NULL, err) &&
             (order > 0 || tc_sorter_next(sorters[A], &a, err)) &&
             (order < 0 || tc_sorter_next(sorters[B], &b, err));
    }
    return ok;
}

static bool add_pair(differ *d, const char *key, const case_handle *a, const case_handle *b,
                     tc_error *err)
{
    (void)key;
    d->n_common += a && b;
    record_pair pair = {{a ? a->position : ABSENT, b ? b->position : ABSENT}};
    char ordinal[17];
    snprintf(ordinal, sizeof ordinal, "%016" PRIx64, b ? b->ordinal : a ? a->ordinal : 0);
    return tc_sorter_add(d->pairs, ordinal, &pair, sizeof pair, err);
}

static bool meet_by_id(differ *d, const char *id, const case_handle *a, const case_handle *b,
                       tc_error *err)
{
    if (a && b && a->digest == b->digest) {
        d->n_common++;
        tc_case_diff same = {.status = TC_DIFF_SAME,
                             .id = id,
                             .changes = &d->changes,
                             .position_a = a->position,
                             .position_b = b->position};
        return d->request->visit(&same, d->request->context, err);
    }
    /* What an unfinished run lacks has not been renamed; it has not been run. */
    const case_handle *lone = a && b ? NULL : a ? a : b;
    if (!lone || !lone->has_hashes || !tc_run_is_finished(d->runs[a ? B : A]))
        return add_pair(d, id, a, b, err);
    char inputs[TC_HASH_DIGITS + 1];
    tc_hash_format(lone->inputs, inputs);
    return tc_sorter_add(d->by_inputs[a ? A : B], inputs, lone, sizeof *lone, err);
}

static bool check_overlap(const differ *d, tc_error *err)
{
    const char *a = tc_run_folder(d->runs[A]), *b = tc_run_folder(d->runs[B]);
    if (d->n_common > 0)
        return true;
    if (d->request->n_patterns > 0 && d->n_selected[A] + d->n_selected[B] == 0)
        return tc_fail(err, TC_NOWHERE, "nothing to compare: -k selects no case in %s or %s", a, b);
    return tc_fail(err, TC_NOWHERE,
                   "nothing to compare: %s (%" PRIu64 " case%s%s) and %s (%" PRIu64
                   " case%s%s) have no case in common",
                   a, d->n_selected[A], tc_plural(d->n_selected[A]),
                   tc_run_is_finished(d->runs[A]) ? "" : ", unfinished", b, d->n_selected[B],
                   tc_plural(d->n_selected[B]),
                   tc_run_is_finished(d->runs[B]) ? "" : ", unfinished");
}

static bool compare_pair(differ *d, record_pair pair, tc_error *err)
{
    tc_arena_reset(&d->arena);
    tc_changes_start(&d->changes, d->request->ignored, &d->arena);
    d->changes.is_terse = d->request->is_terse;
    tc_record records[SIDES];
    for (size_t side = A; side < SIDES; side++)
        if (pair.positions[side] != ABSENT &&
            !tc_run_read(d->runs[side], pair.positions[side], &d->arena, &records[side], err))
            return false;

    const bool is_in_a = pair.positions[A] != ABSENT, is_in_b = pair.positions[B] != ABSENT;
    tc_case_diff diff = {.id = records[is_in_b ? B : A].id,
                         .a = is_in_a ? &records[A] : NULL,
                         .b = is_in_b ? &records[B] : NULL,
                         .changes = &d->changes,
                         .position_a = pair.positions[A],
                         .position_b = pair.positions[B]};
    if (is_in_a && is_in_b) {
        tc_compare_records(diff.a, diff.b, d->request->cycle_threshold, &d->changes);
        diff.status = d->changes.kinds ? TC_DIFF_CHANGED : TC_DIFF_SAME;
        diff.old_id = strcmp(diff.a->id, diff.id) != 0 ? diff.a->id : NULL;
    } else if (!tc_run_is_finished(d->runs[is_in_a ? B : A])) {
        diff.status = TC_DIFF_NOT_RUN;
    } else {
        diff.status = is_in_a ? TC_DIFF_REMOVED : TC_DIFF_ADDED;
    }
    if (d->arena.failed)
        return tc_fail_memory(err);
    return d->request->visit(&diff, d->request->context, err);
}

static bool compare_pairs(differ *d, tc_error *err)
{
    tc_sorted next;
    while (tc_sorter_next(d->pairs, &next, err)) {
        if (!next.key)
            return true;
        record_pair pair;
        memcpy(&pair, next.payload, sizeof pair);
        if (!compare_pair(d, pair, err))
            return false;
    }
    return false;
}

bool tc_diff_runs(tc_run *a, tc_run *b, const tc_diff_request *request, tc_error *err)
{
    differ d = {.request = request, .runs = {a, b}};
    bool ok = sort_indexes(&d, err) && join(&d, d.by_id, meet_by_id, err) &&
              join(&d, d.by_inputs, add_pair, err) && check_overlap(&d, err);
    for (size_t side = A; side < SIDES; side++) {
        tc_sorter_free(d.by_id[side]);
        tc_sorter_free(d.by_inputs[side]);
    }
    ok = ok && compare_pairs(&d, err);
    tc_sorter_free(d.pairs);
    tc_arena_free(&d.arena);
    return ok;
}
