/* The worker that the host is running now. A kernel passes the hooks nothing but a pointer, so this
 * is a global. Only engine/host uses it. */
#ifndef TC_HOST_RUNNING_H
#define TC_HOST_RUNNING_H

#include "engine/check/context.h"
#include "engine/check/shared_area.h"
#include "engine/host/kernel.h"
#include "engine/host/views.h"
#include "engine/ipu/program.h"

/* What became of a replay (replay.h). What stops one is no finding by itself. */
typedef struct {
    bool has_overrun;  /* a field or an array, and that has been reported */
    tc_kind stop_kind; /* TC_NOTE if it ran to its end */
    tc_site stop_site;
    tc_phrase stop;
    bool has_overrun_array;
    bool is_unchecked; /* it only counts, so it may add no finding */
} tc_replay_report;

typedef struct {
    /* The hooks' fast path. */
    uintptr_t origin;      /* the host address of tile address 0 */
    uintptr_t fast_end;    /* tile addresses from here on take the slow path */
    uint64_t stamp_offset; /* added to a return address, it gives the access's stamp */
    tc_context context;
    tc_extent state;
    uintptr_t fast_state_bytes; /* up to the first part of the state that is watched */
    tc_shared_area shared_state;
    tc_shared_area *shared_statics; /* NULL if nothing can race on them */

    const tc_program *program; /* NULL: no kernel is running */
    const tc_vertex *vertex;
    const tc_host_code *code;
    const tc_image *image; /* of a built-in kernel too */
    tc_site first_site;    /* of the image's first byte */
    uintptr_t stack_top;
    bool is_state_writable, may_have_overrun;
    bool is_constructing;     /* the library's constructors are running, and `program` is NULL */
    bool is_quiet;            /* they are those of a replay's build */
    size_t first_merge;       /* in the checker's list */
    tc_views views;           /* for its replays */
    tc_replay_report *replay; /* NULL in the checked run */
} tc_host_worker;

extern __attribute__((visibility("hidden"))) tc_host_worker tc_host_running;

/* The site of a return address, if that is in the running kernel's library. */
tc_site tc_host_site(const void *address);

/* For a fault that concerns no tensor, and lets the kernel go on. True if there is no need to
 * report it: it has been counted as a repeat, or this is no checked run. */
bool tc_host_repeats(tc_kind kind, const void *caller);
void tc_host_report(tc_kind kind, const void *caller, const char *fmt, ...) TC_PRINTF(3, 4);

#endif
