/* Works from the run's index, and reads a record only for a failure or a note. */
#include "tools/report/tally.h"

#include "tools/report/cast_pair.h"

/* Past this many, notes are read from only a case or so of each test. */
enum { NOTED_CASES_READ = 2000 };

typedef struct {
    tc_tally *tally;
    tc_arena scratch;
    uint64_t n_noted_read, last_noted_test;
} counter;

static bool read_record(counter *c, const tc_entry_summary *entry, tc_record *record, tc_error *err)
{
    tc_arena_reset(&c->scratch);
    return tc_run_read(c->tally->run, entry->position, &c->scratch, record, err);
}

/* Whether a fault also spoils the values depends on the data, so that makes no second cause. */
static tc_cause cause_of(const tc_entry_summary *entry, const tc_record *record,
                         tc_failure_history history)
{
    if (!(entry->kinds & ~TC_GOLDEN_KINDS))
        return (tc_cause){history, entry->kinds,
                          tc_hash_short(entry->id, strcspn(entry->id, "/"), 0)};
    const uint32_t faults =
        entry->kinds & ~(TC_KIND_BIT(TC_MISMATCH) | TC_KIND_BIT(TC_GOLDEN_MISMATCH));
    return (tc_cause){history, faults & ~TC_GOLDEN_KINDS ? faults : entry->kinds,
                      tc_groups_fault_site(record)};
}

const tc_group *tc_tally_group_of(const tc_tally *tally, const tc_entry_summary *entry,
                                  const tc_record *record)
{
    return tc_groups_find(&tally->failures, cause_of(entry, record, TC_FAILURE_NEW));
}

static bool add_failure(counter *c, const tc_entry_summary *entry, tc_failure_history history,
                        tc_error *err)
{
    tc_record record;
    if (entry->kinds & ~TC_GOLDEN_KINDS && !read_record(c, entry, &record, err))
        return false;
    const tc_cause cause = cause_of(entry, &record, history);
    const tc_grouped_case example = {
        entry->id, entry->size_bytes, {entry->position}, entry->kinds & ~cause.kinds};
    return tc_groups_add(&c->tally->failures, cause, example, err);
}

static bool add_notes(counter *c, const tc_entry_summary *entry, tc_error *err)
{
    tc_notes_count_kinds(&c->tally->notes, entry->note_kinds);
    if (!(entry->note_kinds & TC_KIND_BIT(TC_NOTE)))
        return true;
    const uint64_t test = tc_hash_short(entry->id, tc_id_test_length(entry->id), 0);
    if (c->n_noted_read >= NOTED_CASES_READ && test == c->last_noted_test) {
        c->tally->notes.are_sampled = true;
        return true;
    }
    c->n_noted_read++;
    c->last_noted_test = test;
    tc_record record;
    if (!read_record(c, entry, &record, err))
        return false;
    for (size_t i = 0; i < record.n_findings; i++)
        if (record.findings[i].kind == TC_NOTE)
            tc_notes_add(&c->tally->notes, record.findings[i].message, entry->id, &c->tally->arena);
    return !c->tally->arena.failed || tc_fail_memory(err);
}

static bool count_entry(const tc_entry_summary *stored, void *context, tc_error *err)
{
    counter *c = context;
    tc_tally *tally = c->tally;
    tc_entry_summary entry = *stored;
    entry.kinds &= ~tally->accepted_kinds;
    if (stored->kinds && !entry.kinds)
        entry.status = TC_PASS;
    tally->n_by_status[entry.status]++;
    const tc_cast_pair cast = tc_cast_pair_of(&entry);
    if (cast.from >= 0 && cast.to >= 0)
        tally->n_casts[cast.from][cast.to][entry.status]++;
    tc_failure_history history = TC_FAILURE_NEW;
    if (tally->baseline.run && !tc_baseline_compare(&tally->baseline, &entry, &history, err))
        return false;
    if (entry.note_kinds && !add_notes(c, &entry, err))
        return false;
    return entry.status != TC_FAIL || add_failure(c, &entry, history, err);
}

bool tc_tally_count(tc_tally *tally, tc_error *err)
{
    counter c = {.tally = tally};
    const bool ok =
        (!tally->baseline.run || tc_baseline_start(&tally->baseline, tally->run, err)) &&
        tc_run_each(tally->run, count_entry, &c, err);
    if (ok)
        tc_groups_sort(&tally->failures);
    tc_arena_free(&c.scratch);
    return ok && tc_groups_meet_peers(&tally->failures, tally->run, err);
}

void tc_tally_free(tc_tally *tally)
{
    tc_baseline_free(&tally->baseline);
    tc_groups_free(&tally->failures);
    tc_arena_free(&tally->arena);
}
