/* A kernel that the host runs: compiled C or C++, whose loads and stores call the hooks. */
#ifndef TC_HOST_KERNEL_H
#define TC_HOST_KERNEL_H

#include "engine/coverage/flow.h"
#include "engine/host/image.h"
#include "engine/ipu/vertex.h"

typedef void (*tc_entry)(const void *state, unsigned worker, unsigned workers);

/* What a tc_kernel's `code` points to, if its executor is the host's. */
typedef struct tc_host_code {
    tc_entry entry;
    const tc_image *image; /* NULL: built in */
    /* Builds the state, in one writable piece of the arena. `origin` is for
     * tc_span_pointer. False: out of memory. NULL for plain C, whose state is the fields as a
     * struct, in order, and read-only. */
    bool (*bind)(const tc_vertex *vertex, uint8_t *origin, tc_arena *arena, tc_extent *state);
    /* The same kernel in the builds of replay.h, which share its `bind`. */
    size_t n_replays;
    const struct tc_host_code *replays;
    const struct tc_host_code *counting; /* likewise, the build that counts; NULL if none does */
    const tc_flows *flows;               /* of such a build */
} tc_host_code;

extern const tc_executor tc_host_executor;

/* In a harness: declares a built-in kernel, whose struct only its own file knows. */
#define TC_BUILT_IN_KERNEL(variable, function, name_)                    \
    void function(const void *state, unsigned worker, unsigned workers); \
    static const tc_host_code variable##_code = {.entry = (function)};   \
    static const tc_kernel variable = {                                  \
        .name = (name_), .executor = &tc_host_executor, .code = &variable##_code}

#endif
