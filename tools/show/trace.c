/* Prints a case's parameters and outcome, where its tensors lie, and what happened in each step. */
#include "engine/support/escape.h"
#include "tools/show/show.h"
#include "tools/wording/record.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BLOCKS_SHOWN = 6, ACTIVITIES_SHOWN = 12, RANGES_SHOWN = 8, EVENTS_SHOWN = 24 };

typedef struct {
    FILE *out;
    const tc_record *record;
    bool is_full;
} printer;

static size_t how_many(const printer *p, size_t n, size_t usual)
{
    return p->is_full ? n : TC_MIN(n, usual);
}

static void show_rest(const printer *p, int indent, size_t n_left, const char *noun)
{
    if (n_left > 0)
        fprintf(p->out, "%*sand %zu more %s%s (--all lists them)\n", indent, "", n_left, noun,
                tc_plural(n_left));
}

static void show_parameters_and_outcome(const printer *p)
{
    const tc_record *record = p->record;
    tc_print(p->out, "\nParameters\n  codelet: %s\n", record->codelet);
    for (size_t i = 0; i < record->n_params; i++)
        tc_print(p->out, "  %s: %s\n", record->params[i].name, record->params[i].value);
    if (record->status == TC_SKIP)
        return;

    fputs("\nOutcome\n", p->out);
    if (record->outcome.was_stopped)
        fputs("  the program did not run to its end\n", p->out);
    if (record->n_pieces > 1)
        fprintf(p->out,
                "  pieces: %" PRIu64 "; the steps below are those of the first that failed, or "
                "else of the first\n",
                record->n_pieces);
    if (record->outcome.has_cycles)
        fprintf(p->out, "  cycles: %" PRIu64 " (%s)\n", record->outcome.cycles,
                tc_cycles_origins[record->outcome.cycles_origin].adjective);
    fprintf(p->out, "  FP flags: %s\n  fullest tile: %" PRIu64 " bytes\n",
            tc_phrase_fp_flags(record->outcome.fp_flags).text, record->max_tile_bytes);
    tc_show_tile_total(p->out, record);
    if (!record->has_hashes)
        return;
    char inputs[TC_HASH_DIGITS + 1], results[TC_HASH_DIGITS + 1], guards[TC_HASH_DIGITS + 1];
    tc_hash_format(record->hashes.inputs, inputs);
    tc_hash_format(record->hashes.results, results);
    tc_hash_format(record->hashes.guards, guards);
    fprintf(p->out, "  inputs:  %s\n  results: %s\n  guards:  %s\n", inputs, results, guards);
}

static void show_placement(const printer *p, const tc_record_tensor *tensor)
{
    tc_print(p->out, "  %s: %s %s%s\n", tensor->name, tc_role_names[tensor->role],
             tc_phrase_layout(tensor).text, tensor->n_guards ? ", guards overwritten" : "");
    const size_t n_shown = how_many(p, tensor->n_blocks, BLOCKS_SHOWN);
    for (size_t i = 0; i < n_shown; i++) {
        const tc_block *block = &tensor->blocks[i];
        fprintf(p->out,
                "    tile %" PRIu32 " at 0x%" PRIx32 ": %" PRIu64
                " bytes, between guards of %" PRIu32 " and %" PRIu32 "\n",
                block->tile, block->address, block->n_elems * tc_type_size(tensor->type),
                block->guard_before, block->guard_after);
    }
    show_rest(p, 4, tensor->n_blocks - n_shown, tensor->has_rows ? "row" : "region");
}

static bool is_by(const tc_range *range, const tc_activity *activity)
{
    return range->tile == activity->tile && range->worker == activity->worker;
}

static void show_ranges(const printer *p, const tc_step_outcome *step, const tc_activity *activity)
{
    size_t n_ranges = 0;
    for (size_t i = 0; i < step->n_ranges; i++) {
        const tc_range *range = &step->ranges[i];
        if (is_by(range, activity) && (++n_ranges <= RANGES_SHOWN || p->is_full))
            tc_print(p->out, "      %-6s %s\n", range->is_write ? "writes" : "reads",
                     tc_phrase_range(&p->record->tensors[range->tensor], range).text);
    }
    show_rest(p, 6, n_ranges - how_many(p, n_ranges, RANGES_SHOWN), "range");
}

/* A worker that ran several vertices in a step has its ranges under the last of them. */
static bool is_workers_last(const tc_step_outcome *step, size_t number)
{
    const tc_activity *activity = &step->activities[number];
    for (size_t i = number + 1; i < step->n_activities; i++) {
        if (step->activities[i].tile != activity->tile)
            break;
        if (step->activities[i].worker == activity->worker)
            return false;
    }
    return true;
}

static void show_activities(const printer *p, const tc_step_outcome *step)
{
    const size_t n_shown = how_many(p, step->n_activities, ACTIVITIES_SHOWN);
    for (size_t i = 0; i < n_shown; i++) {
        const tc_activity *activity = &step->activities[i];
        tc_print(p->out, "    tile %" PRIu32 ", %s: %s, %" PRIu64 " load%s, %" PRIu64 " store%s",
                 activity->tile, tc_context_names[activity->worker], activity->kernel,
                 activity->loads, tc_plural(activity->loads), activity->stores,
                 tc_plural(activity->stores));
        if (activity->is_simulated || p->record->outcome.has_cycles)
            fprintf(p->out, ", %" PRIu64 "%s cycles", activity->cycles,
                    activity->is_simulated ? " simulated" : "");
        if (activity->fp_flags)
            fprintf(p->out, ", FP flags: %s", tc_phrase_fp_flags(activity->fp_flags).text);
        fputc('\n', p->out);
        if (is_workers_last(step, i))
            show_ranges(p, step, activity);
    }
    show_rest(p, 4, step->n_activities - n_shown, "worker");
}

static int by_cycle(const void *left, const void *right)
{
    const tc_event *a = *(const tc_event *const *)left, *b = *(const tc_event *const *)right;
    if (a->cycle != b->cycle)
        return a->cycle < b->cycle ? -1 : 1;
    return (a > b) - (a < b);
}

/* A trace holds them tile by tile. */
static void show_events(const printer *p, const tc_step_outcome *step)
{
    const tc_event *events[TC_EVENTS_PER_STEP];
    const size_t n_events = TC_MIN(step->n_events, TC_COUNT(events));
    for (size_t i = 0; i < n_events; i++)
        events[i] = &step->events[i];
    qsort(events, n_events, sizeof *events, by_cycle);
    const size_t n_shown = how_many(p, n_events, EVENTS_SHOWN);
    for (size_t i = 0; i < n_shown; i++)
        fprintf(p->out, "    cycle %4" PRId64 ": %s\n", events[i]->cycle,
                tc_phrase_event(events[i]).text);
    show_rest(p, 4, step->n_events - n_shown, "event");
}

static void show_step(const printer *p, size_t number)
{
    const tc_step_outcome *step = &p->record->outcome.steps[number];
    tc_print(p->out, "  step %zu (%s): %s", number, step->name, tc_step_kind_names[step->kind]);
    if (p->record->outcome.has_cycles)
        fprintf(p->out, ", %" PRIu64 " cycle%s", step->cycles, tc_plural(step->cycles));
    fputc('\n', p->out);
    show_activities(p, step);
    show_events(p, step);
    if (step->n_dropped_ranges > 0)
        fprintf(p->out, "    %" PRIu64 " further ranges are kept only as a hash\n",
                step->n_dropped_ranges);
    if (step->n_dropped_events > 0)
        fprintf(p->out, "    %" PRIu64 " further events are kept only as a hash\n",
                step->n_dropped_events);
}

void tc_show_trace(FILE *out, const tc_record *record, bool is_full)
{
    const printer p = {out, record, is_full};
    show_parameters_and_outcome(&p);
    if (record->n_tensors > 0)
        fputs("\nTensors (--tensor NAME prints the values)\n", out);
    for (size_t i = 0; i < record->n_tensors; i++)
        show_placement(&p, &record->tensors[i]);
    if (record->outcome.n_steps > 0)
        fputs("\nSteps\n", out);
    for (size_t i = 0; i < record->outcome.n_steps; i++)
        show_step(&p, i);
    if (record->n_profiles > 0)
        fprintf(out, "\nThe case ran assembly: --profile prints the cycles of each line%s.\n",
                record->n_vertices ? ", and --instructions what each context did" : "");
}
