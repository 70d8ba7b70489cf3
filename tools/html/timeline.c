/* Each slice that is shown becomes an array: its track, start, length, name and detail, and for a
 * receive its send. */
#include "tools/html/timeline.h"

#include "tools/html/steps.h"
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

/* A step with more slices than fit shows those nearest to its first fault. */
typedef struct {
    tc_tile_choice tiles;
    int64_t centre, reach; /* in the time of slices */
} slice_choice;

static bool is_chosen(const slice_choice *choice, const tc_slice *slice)
{
    return tc_tile_is_chosen(&choice->tiles, slice->tile) &&
           slice->start - choice->centre <= choice->reach &&
           choice->centre - (slice->start + slice->length) <= choice->reach;
}

static size_t count_chosen(const slice_choice *choice, const tc_timeline_step *step)
{
    size_t n_chosen = 0;
    for (size_t i = 0; i < step->n_slices; i++)
        n_chosen += is_chosen(choice, &step->slices[i]);
    return n_chosen;
}

static slice_choice choose_slices(const tc_record *record, size_t number,
                                  const tc_timeline_step *step)
{
    slice_choice choice = {choose_tiles(record, &record->outcome.steps[number], step),
                           .reach = INT64_MAX};
    for (const tc_finding *it = record->findings; it < record->findings + record->n_findings;
         it++) {
        if (it->moment.clock != TC_EXCHANGE_CLOCK || it->moment.step != number)
            continue;
        choice.centre =
            TC_MIN(TC_MAX(it->moment.cycle, step->first_cycle), step->first_cycle + step->length) -
            step->first_cycle;
        while (choice.reach > 0 && count_chosen(&choice, step) > SLICES_SHOWN)
            choice.reach = TC_MIN(choice.reach, step->length) * 3 / 4;
        break;
    }
    return choice;
}

static void put_slice(tc_json *json, const tc_record *record, size_t number,
                      const tc_timeline_step *step, size_t i)
{
    const tc_slice *slice = &step->slices[i];
    tc_json_open_array(json, NULL);
    tc_json_string(json, NULL, name_track(slice).text);
    tc_json_signed(json, NULL, slice->start + step->first_cycle);
    tc_json_signed(json, NULL, slice->length);
    tc_json_string(json, NULL, tc_timeline_slice_name(slice).text);
    tc_json_string(json, NULL,
                   describe(record, &record->outcome.steps[number], slice, is_alone(step, i)).text);
    if (slice->send) {
        tc_json_string(json, NULL, name_track(slice->send).text);
        tc_json_signed(json, NULL, slice->sent_at + step->first_cycle);
    }
    tc_json_close(json);
}

static void put_step(tc_json *json, const tc_record *record, size_t number, tc_arena *arena)
{
    const tc_outcome alone = {.n_steps = 1, .steps = &record->outcome.steps[number]};
    const tc_timeline_step *step = tc_timeline_of(&alone, arena);
    if (!step)
        return;
    const slice_choice choice = choose_slices(record, number, step);
    const bool is_narrowed = choice.reach < INT64_MAX;
    size_t n_shown = 0, n_on_tile = 0;
    tc_json_open_object(json, NULL);
    tc_json_unsigned(json, "number", number);
    tc_json_string(json, "name", alone.steps->name);
    tc_json_string(json, "kind", tc_step_kind_names[alone.steps->kind]);
    tc_json_signed(json, "first", step->first_cycle);
    tc_json_signed(json, "length", step->length);
    tc_json_open_array(json, "slices");
    const bool fits = count_chosen(&choice, step) <= SLICES_SHOWN;
    for (size_t i = 0; i < step->n_slices && n_shown < SLICES_SHOWN; i++) {
        const tc_slice *slice = &step->slices[i];
        n_on_tile = i && slice[-1].tile == slice->tile ? n_on_tile + 1 : 0;
        if (is_chosen(&choice, slice) &&
            (fits || is_narrowed || n_on_tile < SLICES_SHOWN / choice.tiles.n_tiles)) {
            put_slice(json, record, number, step, i);
            n_shown++;
        }
    }
    tc_json_close(json);
    tc_json_unsigned(json, "n_more", step->n_slices - n_shown + alone.steps->n_dropped_events);
    tc_json_close(json);
}

void tc_html_timeline(tc_json *json, const tc_record *record, tc_arena *arena)
{
    if (!record->outcome.n_steps)
        return;
    tc_json_open_object(json, "timeline");
    tc_json_unsigned(json, "n_steps", record->outcome.n_steps);
    tc_json_open_array(json, "steps");
    for (size_t i = 0; i < record->outcome.n_steps; i++)
        if (tc_html_shows_step(record, i, STEPS_SHOWN))
            put_step(json, record, i, arena);
    tc_json_close(json);
    tc_json_close(json);
}
