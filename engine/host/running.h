/* The worker that the host is running now. A kernel passes the hooks nothing but a pointer, so this
 * is a global. Only engine/host uses it. */
#ifndef TC_HOST_RUNNING_H
#define TC_HOST_RUNNING_H

#include "engine/check/context.h"
#include "engine/check/shared_area.h"
#include "engine/host/kernel.h"
#include "engine/ipu/program.h"

typedef struct {
    /* The hooks' fast path. */
    uintptr_t origin;      /* the host address of tile address 0 */
    uintptr_t fast_end;    /* tile addresses from here on take the slow path */
    uint64_t stamp_offset; /* added to a return address, it gives the access's stamp */
    tc_context context;
    tc_extent state;
    uintptr_t fast_state_bytes; /* up to the first part of the state that is watched */

    const tc_program *program; /* NULL: no kernel is running */
    const tc_vertex *vertex;
    const tc_host_code *code;
    const tc_image *image; /* of a built-in kernel too */
    tc_site first_site;    /* of the image's first byte */
    uintptr_t stack_top;
    tc_shared_area shared_state, shared_statics;
} tc_host_worker;

extern __attribute__((visibility("hidden"))) tc_host_worker tc_host_running;

/* The site of a return address, if that is in the running kernel's library. */
tc_site tc_host_site(const void *address);

#endif
