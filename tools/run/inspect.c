/* Prints each case's tensors and cycles, and compares the cycles with those on another device. */
#include "tools/run/inspect.h"

#include "engine/support/escape.h"
#include "engine/trace/inspect.h"
#include "engine/trace/run.h"
#include "tools/show/show.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    uint64_t ordinal, position;
} place;

typedef struct {
    const tc_inspection *inspection;
    tc_run *run, *other;
    tc_arena arena;
    uint64_t n_compared;
    bool differs;
} inspector;

static bool add_place(const tc_entry_summary *entry, void *context, tc_error *err)
{
    tc_text *places = context;
    tc_text_append(places, &(place){entry->ordinal, entry->position}, sizeof(place));
    return !places->failed || tc_fail_memory(err);
}

static int compare_places(const void *left, const void *right)
{
    const place *a = left, *b = right;
    return (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
}

static const char *device_of(const tc_record *record)
{
    const char *name = tc_record_find_param(record, "device");
    return name ? name : "?";
}

static void print_comparison(inspector *in, const tc_record *ours, const tc_record *theirs)
{
    uint64_t here = ours->outcome.cycles, there = theirs->outcome.cycles;
    double percent = here == there ? 0 : 100 * ((double)there - (double)here) / (double)here;
    bool is_over = fabs(percent) > in->inspection->threshold_percent;
    tc_print(stdout, "  %s: %" PRIu64 " on %s, %" PRIu64 " on %s (%+.1f%%)",
             tc_cycles_origins[ours->outcome.cycles_origin].noun, here, device_of(ours), there,
             device_of(theirs), percent);
    if (is_over)
        printf(", over the threshold of %g%%", in->inspection->threshold_percent);
    putchar('\n');
    in->differs |= is_over;
    in->n_compared++;
}

static bool compare_cycles(inspector *in, const tc_record *ours, tc_error *err)
{
    bool is_found;
    uint64_t position;
    tc_record theirs;
    if (!tc_run_find(in->other, ours->id, &is_found, &position, err) ||
        (is_found && !tc_run_read(in->other, position, &in->arena, &theirs, err)))
        return false;
    if (!is_found) {
        puts("  not compared: the other device has no such case");
    } else if (theirs.status == TC_FAIL) {
        tc_print(stdout, "  fails on %s; see `tilecheck show %s`\n", device_of(&theirs),
                 in->inspection->other_run);
        in->differs = true;
    } else if (!ours->outcome.has_cycles || !theirs.outcome.has_cycles) {
        puts("  not compared: the kernel has no cycle estimate");
    } else {
        print_comparison(in, ours, &theirs);
    }
    return true;
}

static bool print_case(inspector *in, uint64_t position, tc_error *err)
{
    tc_record record;
    tc_arena_reset(&in->arena);
    if (!tc_run_read(in->run, position, &in->arena, &record, err))
        return false;
    tc_print(stdout, "%s\n", record.id);
    if (in->inspection->prints_buffers)
        tc_show_buffers(stdout, &record);
    if (in->inspection->prints_cycles)
        tc_show_cycles(stdout, &record);
    return !in->other || compare_cycles(in, &record, err);
}

static bool print_cases(inspector *in, tc_error *err)
{
    tc_text storage = {0};
    bool ok = tc_run_each(in->run, add_place, &storage, err);
    place *places = (void *)storage.bytes;
    size_t n_places = storage.length / sizeof *places;
    if (n_places)
        qsort(places, n_places, sizeof *places, compare_places);
    for (size_t i = 0; ok && i < n_places; i++)
        ok = print_case(in, places[i].position, err);
    tc_text_free(&storage);
    if (ok && in->other && !in->n_compared && !in->differs)
        return tc_fail(err, TC_NOWHERE,
                       "--compare-cycles found no case with cycles on both devices");
    return ok;
}

bool tc_inspect(const char *folder, const tc_inspection *inspection, bool *differs, tc_error *err)
{
    inspector in = {.inspection = inspection, .run = tc_run_open(folder, err)};
    if (in.run && inspection->other_run)
        in.other = tc_run_open(inspection->other_run, err);
    bool ok = in.run && (in.other || !inspection->other_run) && print_cases(&in, err);
    *differs = in.differs;
    tc_run_close(in.other);
    tc_run_close(in.run);
    tc_arena_free(&in.arena);
    return ok;
}
