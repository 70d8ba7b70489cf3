/* Sorts both runs' indexes and joins them, so that only records that may differ are read. */
#include "engine/diff/diff.h"

#include "engine/diff/pairs.h"
#include "engine/support/digits.h"

#include <inttypes.h>

const char *const tc_diff_status_names[TC_DIFF_STATUS_COUNT] = {"same", "changed", "added",
                                                                "removed", "not-run"};

enum { A, B, SIDES };
enum { SORTER_BYTES = 8 << 20, ORDINAL_DIGITS = 16 };

/* What is carried through the sorts for each case. */
typedef struct {
    uint64_t ordinal, position;
    uint64_t digest; /* of the whole record but its id */
    uint64_t has_hashes;
    tc_hash inputs;
} case_handle;

/* One run's index, on its way through the sorts. */
typedef struct {
    _Alignas(128) const tc_diff_request *request; /* two threads must not share a cache line */
    tc_run *run;
    tc_sorter *by_place; /* the ordinal, and then the id */
    tc_text key;
    uint64_t n_selected;
} run_index;

typedef struct {
    run_index indexes[SIDES];
    const tc_diff_request *request;
    tc_run *runs[SIDES];
    tc_sorter *by_id[SIDES], *by_inputs[SIDES]; /* the cases that are not yet matched */
    tc_sorter *alike;                           /* by id */
    tc_sorter *pairs; /* by ordinal, which is near the order on disk in both runs */
    uint64_t n_common, n_pairs;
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
    run_index *index = context;
    index->n_selected++;
    case_handle h = {entry->ordinal, entry->position, digest_of(entry), entry->has_hashes,
                     entry->hashes.inputs};
    tc_text_truncate(&index->key, 0);
    tc_text_append(&index->key, tc_hexadecimal(entry->ordinal, ORDINAL_DIGITS).text,
                   ORDINAL_DIGITS);
    tc_text_puts(&index->key, entry->id);
    return index->key.failed ? tc_fail_memory(err)
                             : tc_sorter_add(index->by_place, index->key.bytes, &h, sizeof h, err);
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

/* A thread's view of the two indexes that are to be sorted. */
typedef struct {
    run_index *indexes, *own;
    size_t *n_taken;
} index_sorter;

static bool take_index(void *state, bool *is_last, tc_error *err)
{
    (void)err;
    index_sorter *s = state;
    s->own = &s->indexes[(*s->n_taken)++];
    *is_last = *s->n_taken == SIDES;
    return true;
}

static bool sort_index(void *state, bool *has_more, tc_error *err)
{
    *has_more = false;
    run_index *index = ((index_sorter *)state)->own;
    return tc_run_each_selected(index->run, index->request->patterns, index->request->n_patterns,
                                sort_entry, index, err);
}

static bool sort_indexes(differ *d, tc_error *err)
{
    if (!find_exact_patterns(d, err))
        return false;
    size_t n_taken = 0;
    index_sorter first = {d->indexes, .n_taken = &n_taken}, second = first;
    return tc_relay_run(&(tc_relay_steps){take_index, .work = sort_index},
                        (void *[]){&first, &second}, TC_MIN(d->request->n_contexts, SIDES), err);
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
    d->n_pairs++;
    const tc_record_pair pair = {
        {a ? a->position : TC_NO_POSITION, b ? b->position : TC_NO_POSITION}};
    const uint64_t ordinal = b ? b->ordinal : a ? a->ordinal : 0;
    return tc_sorter_add(d->pairs, tc_hexadecimal(ordinal, ORDINAL_DIGITS).text, &pair, sizeof pair,
                         err);
}

static bool meet_by_id(differ *d, const char *id, const case_handle *a, const case_handle *b,
                       tc_error *err)
{
    if (a && b && a->digest == b->digest) {
        d->n_common++;
        const tc_record_pair pair = {{a->position, b->position}};
        return tc_sorter_add(d->alike, id, &pair, sizeof pair, err);
    }
    /* What an unfinished run lacks has not been renamed; it has not been run. */
    const case_handle *lone = a && b ? NULL : a ? a : b;
    if (!lone || !lone->has_hashes || !tc_run_is_finished(d->runs[a ? B : A]))
        return add_pair(d, id, a, b, err);
    char inputs[TC_HASH_DIGITS + 1];
    tc_hash_format(lone->inputs, inputs);
    return tc_sorter_add(d->by_inputs[a ? A : B], inputs, lone, sizeof *lone, err);
}

/* Two runs of the same specs give a case the same ordinal, and store their cases nearly in that
 * order. So most cases meet here, after a sort that has little to do. */
static bool meet_by_place(differ *d, const char *key, const case_handle *a, const case_handle *b,
                          tc_error *err)
{
    const char *id = key + ORDINAL_DIGITS;
    return a && b ? meet_by_id(d, id, a, b, err)
                  : tc_sorter_add(d->by_id[a ? A : B], id, a ? a : b, sizeof *a, err);
}

static bool visit_alike(const differ *d, tc_error *err)
{
    static const tc_changes none;
    const tc_diff_request *request = d->request;
    tc_sorted next;
    while (tc_sorter_next(d->alike, &next, err)) {
        if (!next.key)
            return true;
        tc_record_pair pair;
        memcpy(&pair, next.payload, sizeof pair);
        const tc_case_diff same = {.status = TC_DIFF_SAME,
                                   .id = next.key,
                                   .changes = &none,
                                   .position_a = pair.positions[A],
                                   .position_b = pair.positions[B]};
        if (!request->visit(&same, request->contexts[0], err) ||
            (request->deliver && !request->deliver(request->contexts[0], err)))
            break;
    }
    return false;
}

static bool check_overlap(const differ *d, tc_error *err)
{
    const char *a = tc_run_folder(d->runs[A]), *b = tc_run_folder(d->runs[B]);
    const uint64_t n_a = d->indexes[A].n_selected, n_b = d->indexes[B].n_selected;
    if (d->n_common > 0)
        return true;
    if (d->request->n_patterns > 0 && n_a + n_b == 0)
        return tc_fail(err, TC_NOWHERE, "nothing to compare: -k selects no case in %s or %s", a, b);
    return tc_fail(err, TC_NOWHERE,
                   "nothing to compare: %s (%" PRIu64 " case%s%s) and %s (%" PRIu64
                   " case%s%s) have no case in common",
                   a, n_a, tc_plural(n_a), tc_run_is_finished(d->runs[A]) ? "" : ", unfinished", b,
                   n_b, tc_plural(n_b), tc_run_is_finished(d->runs[B]) ? "" : ", unfinished");
}

bool tc_diff_runs(tc_run *a, tc_run *b, const tc_diff_request *request, tc_error *err)
{
    differ d = {
        .indexes = {{request, .run = a}, {request, .run = b}}, .request = request, .runs = {a, b}};
    tc_sorter **const matching[] = {
        &d.indexes[A].by_place, &d.indexes[B].by_place, &d.by_id[A], &d.by_id[B],
        &d.by_inputs[A],        &d.by_inputs[B],        &d.alike};
    bool ok = (d.pairs = tc_sorter_new(SORTER_BYTES, err)) != NULL;
    for (size_t i = 0; ok && i < TC_COUNT(matching); i++)
        ok = (*matching[i] = tc_sorter_new(SORTER_BYTES, err)) != NULL;
    ok = ok && sort_indexes(&d, err) &&
         join(&d, (tc_sorter *[]){d.indexes[A].by_place, d.indexes[B].by_place}, meet_by_place,
              err) &&
         join(&d, d.by_id, meet_by_id, err) && join(&d, d.by_inputs, add_pair, err) &&
         check_overlap(&d, err) && visit_alike(&d, err);
    for (size_t i = 0; i < TC_COUNT(matching); i++)
        tc_sorter_free(*matching[i]);
    for (size_t side = A; side < SIDES; side++)
        tc_text_free(&d.indexes[side].key);
    ok = ok && tc_diff_pairs(d.runs, d.pairs, d.n_pairs, request, err);
    tc_sorter_free(d.pairs);
    return ok;
}
