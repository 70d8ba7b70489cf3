/* Sorts each step's slices, moves overlapping ones apart, and links each receive to its send. */
#include "tools/show/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

static tc_slice slice_of_activity(const tc_activity *activity)
{
    const uint64_t length =
        activity->cycles ? activity->cycles : activity->loads + activity->stores;
    return (tc_slice){.tile = activity->tile,
                      .track = activity->worker,
                      .start = (int64_t)activity->start_cycle,
                      .length = (int64_t)TC_MAX(length, 1),
                      .activity = activity};
}

static tc_slice slice_of_event(const tc_event *event)
{
    tc_slice slice = {
        .tile = event->tile, .track = TC_TRACK_CONTROL, .start = event->cycle, .event = event};
    if (event->kind != TC_EVENT_SEND && event->kind != TC_EVENT_RECEIVE)
        return slice;
    slice.track = event->kind == TC_EVENT_SEND ? TC_TRACK_SEND : TC_TRACK_RECEIVE;
    slice.length = TC_MAX(event->n_words / (event->is_wide ? 2 : 1), 1);
    /* Copies are costed by volume alone, so their events may put a receive before its send. */
    if (event->kind == TC_EVENT_RECEIVE)
        slice.start = TC_MAX(event->cycle, event->peer_cycle);
    return slice;
}

static int compare_slices(const void *left, const void *right)
{
    const tc_slice *a = left, *b = right;
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    if (a->track != b->track)
        return a->track < b->track ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->activity)
        return (a->activity > b->activity) - (a->activity < b->activity);
    return (a->event > b->event) - (a->event < b->event);
}

/* A worker does one thing at a time. Exchange events keep their cycles, and take further lanes. */
static void separate(tc_timeline_step *step, int64_t *lane_ends)
{
    uint32_t n_lanes = 0;
    for (size_t i = 0; i < step->n_slices; i++) {
        tc_slice *slice = &step->slices[i];
        if (i && (slice[-1].tile != slice->tile || slice[-1].track != slice->track))
            n_lanes = 0;
        if (slice->activity && n_lanes)
            slice->start = TC_MAX(slice->start, lane_ends[0]);
        while (slice->lane < n_lanes && lane_ends[slice->lane] > slice->start)
            slice->lane++;
        n_lanes = TC_MAX(n_lanes, slice->lane + 1);
        lane_ends[slice->lane] = slice->start + slice->length;
    }
}

static const tc_slice *find_send(const tc_timeline_step *step, const tc_event *receive)
{
    const tc_slice *it = step->slices, *end = it + step->n_slices;
    for (const tc_slice *high = end; it < high;) {
        const tc_slice *middle = it + (high - it) / 2;
        if ((int64_t)middle->tile < receive->peer)
            it = middle + 1;
        else
            high = middle;
    }
    for (; it < end && (int64_t)it->tile == receive->peer; it++)
        if (it->track == TC_TRACK_SEND && it->start <= receive->peer_cycle &&
            receive->peer_cycle < it->start + it->length)
            return it;
    return NULL;
}

static bool lay_out(const tc_step_outcome *outcome, tc_timeline_step *step, tc_arena *arena)
{
    step->slices = TC_NEW(arena, tc_slice, outcome->n_activities + outcome->n_events);
    int64_t *lane_ends = TC_NEW(arena, int64_t, outcome->n_events + 1);
    if (!step->slices || !lane_ends)
        return false;
    for (size_t i = 0; i < outcome->n_activities; i++)
        step->slices[step->n_slices++] = slice_of_activity(&outcome->activities[i]);
    for (size_t i = 0; i < outcome->n_events; i++)
        step->slices[step->n_slices++] = slice_of_event(&outcome->events[i]);
    qsort(step->slices, step->n_slices, sizeof *step->slices, compare_slices);
    separate(step, lane_ends);

    int64_t first = 0, end = (int64_t)outcome->cycles;
    for (tc_slice *it = step->slices; it < step->slices + step->n_slices; it++) {
        if (it->event && it->track == TC_TRACK_RECEIVE) {
            it->send = find_send(step, it->event);
            it->sent_at = it->event->peer_cycle;
        }
        first = TC_MIN(first, it->start);
        end = TC_MAX(end, it->start + it->length);
    }
    step->length = end - first;
    step->first_cycle = first;
    for (tc_slice *it = step->slices; it < step->slices + step->n_slices; it++) {
        it->start += step->start - first;
        it->sent_at += step->start - first;
    }
    return true;
}

const tc_timeline_step *tc_timeline_of(const tc_outcome *outcome, tc_arena *arena)
{
    tc_timeline_step *steps = TC_NEW(arena, tc_timeline_step, outcome->n_steps);
    for (size_t i = 0; steps && i < outcome->n_steps; i++) {
        steps[i].start = i ? steps[i - 1].start + steps[i - 1].length : 0;
        if (!lay_out(&outcome->steps[i], &steps[i], arena))
            return NULL;
    }
    return steps;
}

tc_phrase tc_timeline_track_name(uint32_t track, uint32_t lane)
{
    static const char *const names[] = {"supervisor", "send", "receive", "mux and pointer"};
    tc_phrase name = {""};
    if (track < TC_SUPERVISOR)
        tc_phrase_add(&name, "worker %" PRIu32, track);
    else
        tc_phrase_add(&name, "%s", names[track - TC_SUPERVISOR]);
    if (lane)
        tc_phrase_add(&name, " (%" PRIu32 ")", lane + 1);
    return name;
}

tc_phrase tc_timeline_slice_name(const tc_slice *slice)
{
    const tc_event *event = slice->event;
    tc_phrase name = {""};
    if (!event)
        tc_phrase_add(&name, "%s", slice->activity->kernel);
    else if (slice->track == TC_TRACK_CONTROL)
        tc_phrase_add(&name, event->kind == TC_EVENT_MUX ? "mux" : "pointer");
    else if (event->peer < 0)
        tc_phrase_add(&name, "%s", tc_timeline_track_name(slice->track, 0).text);
    else
        tc_phrase_add(&name, "%s tile %" PRId32, event->kind == TC_EVENT_SEND ? "to" : "from",
                      event->peer);
    return name;
}

tc_phrase tc_timeline_slice_detail(const tc_slice *slice)
{
    const tc_activity *activity = slice->activity;
    if (!activity)
        return tc_phrase_event(slice->event);
    tc_phrase detail = {""};
    tc_phrase_add(&detail, "%" PRIu64 " load%s, %" PRIu64 " store%s", activity->loads,
                  tc_plural(activity->loads), activity->stores, tc_plural(activity->stores));
    const tc_cycles_origin origin =
        activity->is_simulated ? TC_CYCLES_SIMULATED : TC_CYCLES_ESTIMATED;
    if (activity->cycles || activity->is_simulated)
        tc_phrase_add(&detail, ", %" PRIu64 " %s", activity->cycles,
                      tc_cycles_origins[origin].noun);
    else
        tc_phrase_add(&detail, ", no cycle estimate");
    if (activity->fp_flags)
        tc_phrase_add(&detail, "; FP flags: %s", tc_phrase_fp_flags(activity->fp_flags).text);
    return detail;
}
