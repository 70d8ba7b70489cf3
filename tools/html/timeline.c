/* Each slice that is shown becomes an array: its track, start, length, name and detail, and for a
 * receive its send. */
#include "tools/html/timeline.h"

#include "tools/html/tile_choice.h"
#include "tools/show/timeline.h"

#include <inttypes.h>

enum { STEPS_SHOWN = 12, COMPUTE_TILES_SHOWN = 3, EXCHANGE_TILES_SHOWN = 6, SLICES_SHOWN = 60 };

static tc_phrase name_track(const tc_slice *slice)
{
    tc_phrase name = {""};
    tc_phrase_add(&name, "tile %" PRIu32 " %s", slice->tile,
                  tc_timeline_track_name(slice->track, slice->lane).text);
    return name;
}

/* Ranges belong to a worker's whole step, so they describe a slice only if it is the only one. */
static tc_phrase describe(const tc_record *record, const tc_step_outcome *outcome,
                          const tc_slice *slice, bool is_alone)
{
    tc_phrase detail = tc_timeline_slice_detail(slice);
    const char *before = "; writes ";
    for (size_t i = 0, n_named = 0; is_alone && i < outcome->n_ranges && n_named < 3; i++) {
        const tc_range *range = &outcome->ranges[i];
        if (!range->is_write || range->tile != slice->tile || range->worker != slice->track)
            continue;
        tc_phrase_add(
            &detail, "%s%s", before,
            ++n_named == 3 ? "more" : tc_phrase_range(&record->tensors[range->tensor], range).text);
        before = " and ";
    }
    return detail;
}

static bool is_alone(const tc_timeline_step *step, size_t i)
{
    const tc_slice *slice = &step->slices[i];
    return slice->activity &&
           (i == 0 || slice[-1].tile != slice->tile || slice[-1].track != slice->track) &&
           (i + 1 == step->n_slices || slice[1].tile != slice->tile ||
            slice[1].track != slice->track);
}

/* Receivers come with their senders, so that an exchange shows whole transfers. */
static tc_tile_choice choose_tiles(const tc_record *record, const tc_step_outcome *outcome,
                                   const tc_timeline_step *step)
{
    tc_tile_choice choice =
        tc_tile_choice_of(record, outcome->n_events ? EXCHANGE_TILES_SHOWN : COMPUTE_TILES_SHOWN);
    for (size_t i = 0; i < step->n_slices; i++) {
        if (step->slices[i].send) {
            tc_tile_choose(&choice, step->slices[i].send->tile);
            tc_tile_choose(&choice, step->slices[i].tile);
        }
    }
    for (size_t i = 0; i < step->n_slices; i++)
        tc_tile_choose(&choice, step->slices[i].tile);
    return choice;
}

static void put_step(tc_json *json, const tc_record *record, const tc_step_outcome *outcome,
                     const tc_timeline_step *step)
{
    const tc_tile_choice choice = choose_tiles(record, outcome, step);
    size_t n_shown = 0, n_on_tile = 0;
    tc_json_open_object(json, NULL);
    tc_json_string(json, "name", outcome->name);
    tc_json_string(json, "kind", tc_step_kind_names[outcome->kind]);
    tc_json_signed(json, "length", step->length);
    tc_json_open_array(json, "slices");
    for (size_t i = 0; i < step->n_slices; i++) {
        const tc_slice *slice = &step->slices[i];
        n_on_tile = i && slice[-1].tile == slice->tile ? n_on_tile + 1 : 0;
        if (!tc_tile_is_chosen(&choice, slice->tile) || n_on_tile >= SLICES_SHOWN / choice.n_tiles)
            continue;
        n_shown++;
        tc_json_open_array(json, NULL);
        tc_json_string(json, NULL, name_track(slice).text);
        tc_json_signed(json, NULL, slice->start - step->start);
        tc_json_signed(json, NULL, slice->length);
        tc_json_string(json, NULL, tc_timeline_slice_name(slice).text);
        tc_json_string(json, NULL, describe(record, outcome, slice, is_alone(step, i)).text);
        if (slice->send) {
            tc_json_string(json, NULL, name_track(slice->send).text);
            tc_json_signed(json, NULL, slice->sent_at - step->start);
        }
        tc_json_close(json);
    }
    tc_json_close(json);
    tc_json_unsigned(json, "n_more", step->n_slices - n_shown + outcome->n_dropped_events);
    tc_json_close(json);
}

void tc_html_timeline(tc_json *json, const tc_record *record, tc_arena *arena)
{
    tc_outcome shown = record->outcome;
    shown.n_steps = TC_MIN(shown.n_steps, (size_t)STEPS_SHOWN);
    const tc_timeline_step *steps = tc_timeline_of(&shown, arena);
    if (!steps || !shown.n_steps)
        return;
    tc_json_open_object(json, "timeline");
    tc_json_unsigned(json, "n_steps", record->outcome.n_steps);
    tc_json_open_array(json, "steps");
    for (size_t i = 0; i < shown.n_steps; i++)
        put_step(json, record, &shown.steps[i], &steps[i]);
    tc_json_close(json);
    tc_json_close(json);
}
