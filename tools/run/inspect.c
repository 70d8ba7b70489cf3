/* Prints each case's tensors and cycles, and compares the cycles with those of other runs. */
#include "tools/run/inspect.h"

#include "engine/support/escape.h"
#include "engine/trace/inspect.h"
#include "tools/run/cursor.h"
#include "tools/run/estimates.h"
#include "tools/show/show.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const tc_inspection *inspection;
    tc_cursor ours, other, estimated;
    tc_arena arena;
    tc_estimates estimates;
    uint64_t n_compared, n_from_one_formula;
    bool differs;
} inspector;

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
    in->n_from_one_formula += ours->outcome.cycles_origin == TC_CYCLES_ESTIMATED &&
                              theirs->outcome.cycles_origin == TC_CYCLES_ESTIMATED;
}

static bool compare_devices(inspector *in, uint64_t ordinal, const tc_record *ours, tc_error *err)
{
    tc_record theirs;
    if (!tc_cursor_read(&in->other, ordinal, &in->arena, &theirs, err))
        return false;
    if (strstr(ours->id, "/device=") || strstr(ours->id, ",device="))
        return tc_fail(err, TC_NOWHERE,
                       "--compare-cycles chooses the second device, so give --device only one");
    if (!theirs.id) {
        puts("  not compared: the other device has no such case");
    } else if (theirs.status == TC_FAIL) {
        tc_print(stdout, "  fails on %s; see `tilecheck show %s %s`\n", device_of(&theirs),
                 in->inspection->other_run, theirs.id);
        in->differs = true;
    } else if (!ours->outcome.has_cycles || !theirs.outcome.has_cycles) {
        puts("  not compared: the kernel has no cycle estimate");
    } else {
        print_comparison(in, ours, &theirs);
    }
    return true;
}

static bool has_whole_count(const tc_record *record)
{
    return record->id && record->outcome.has_cycles && !record->outcome.was_stopped;
}

static bool compare_estimate(inspector *in, uint64_t ordinal, const tc_record *ours, tc_error *err)
{
    tc_record theirs;
    if (!tc_cursor_read(&in->estimated, ordinal, &in->arena, &theirs, err))
        return false;
    if (has_whole_count(ours) && has_whole_count(&theirs))
        tc_estimates_add(&in->estimates, ours, &theirs);
    else
        tc_print(stdout,
                 "%s is not compared with its estimate, as a kernel did not run to its end\n",
                 ours->id);
    return !in->estimates.arena.failed || tc_fail_memory(err);
}

static bool inspect_case(inspector *in, uint64_t ordinal, tc_error *err)
{
    const tc_inspection *wanted = in->inspection;
    tc_record record;
    tc_arena_reset(&in->arena);
    if (!tc_cursor_read(&in->ours, ordinal, &in->arena, &record, err))
        return false;
    if (wanted->prints_buffers || wanted->prints_cycles || wanted->prints_memory ||
        wanted->other_run)
        tc_print(stdout, "%s\n", record.id);
    if (wanted->prints_buffers)
        tc_show_buffers(stdout, &record);
    if (wanted->prints_cycles)
        tc_show_cycles(stdout, &record);
    if (wanted->prints_memory)
        tc_show_memory(stdout, &record);
    return (!wanted->other_run || compare_devices(in, ordinal, &record, err)) &&
           (!wanted->estimate_run || compare_estimate(in, ordinal, &record, err));
}

static bool inspect_cases(inspector *in, tc_error *err)
{
    const tc_inspection *wanted = in->inspection;
    for (uint64_t ordinal; tc_cursor_peek(&in->ours, &ordinal);)
        if (!inspect_case(in, ordinal, err))
            return false;
    if (wanted->other_run && !in->n_compared && !in->differs)
        return tc_fail(err, TC_NOWHERE,
                       "--compare-cycles found no case with cycles on both devices");
    if (in->n_from_one_formula)
        puts("note: both sides are estimates from one formula, so this compares only what the "
             "formula knows of the devices; `--kernel asm` simulates the cycles");
    if (in->estimates.n_rows && tc_estimates_print(&in->estimates, wanted->threshold_percent))
        in->differs |= wanted->limits_estimates;
    return true;
}

bool tc_inspect(const char *folder, const tc_inspection *inspection, bool *differs, tc_error *err)
{
    inspector in = {.inspection = inspection};
    const bool ok =
        tc_cursor_open(&in.ours, folder, err) &&
        (!inspection->other_run || tc_cursor_open(&in.other, inspection->other_run, err)) &&
        (!inspection->estimate_run ||
         tc_cursor_open(&in.estimated, inspection->estimate_run, err)) &&
        inspect_cases(&in, err);
    *differs = in.differs;
    tc_cursor_close(&in.estimated);
    tc_cursor_close(&in.other);
    tc_cursor_close(&in.ours);
    tc_arena_free(&in.estimates.arena);
    tc_arena_free(&in.arena);
    return ok;
}
