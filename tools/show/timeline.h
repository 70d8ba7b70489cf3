/* Lays a case's steps end to end, as slices on tracks. The Perfetto file and the HTML page draw it.
 */
#ifndef TC_SHOW_TIMELINE_H
#define TC_SHOW_TIMELINE_H

#include "tools/wording/record.h"

/* A tile's tracks: its workers, its supervisor, and then these. */
enum { TC_TRACK_SEND = TC_CONTEXTS_MAX, TC_TRACK_RECEIVE, TC_TRACK_CONTROL, TC_TRACK_COUNT };

typedef struct tc_slice tc_slice;
struct tc_slice {
    uint32_t tile, track;
    uint32_t lane;         /* slices that overlap on a track have different lanes */
    int64_t start, length; /* a control event has length 0 */
    const tc_activity *activity;
    const tc_event *event; /* one of the two is set */
    const tc_slice *send;  /* of a receive, if the trace has it */
    int64_t sent_at;       /* when the first word left that send */
};

typedef struct {
    int64_t start, length;
    int64_t first_cycle; /* the step's own name for `start`: 0, unless an event comes earlier */
    size_t n_slices;
    tc_slice *slices; /* by tile, track and start */
} tc_timeline_step;

/* One for each of the outcome's steps; NULL: out of memory. Time is in cycles. A worker without
 * cycles takes one for each load and store. */
const tc_timeline_step *tc_timeline_of(const tc_outcome *outcome, tc_arena *arena);

/* "worker 3", "supervisor", "send" or "receive (2)" */
tc_phrase tc_timeline_track_name(uint32_t track, uint32_t lane);
/* The kernel, "to tile 7", "from tile 0", "mux" or "pointer" */
tc_phrase tc_timeline_slice_name(const tc_slice *slice);
/* "12 loads, 6 stores, 40 cycles", or the event in words */
tc_phrase tc_timeline_slice_detail(const tc_slice *slice);

#endif
