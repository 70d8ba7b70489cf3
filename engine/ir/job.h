/* Reading and lowering IR stop at their first fault, wherever it arises. They own nothing but
 * memory of an arena, so they leave by a long jump, and no function of theirs returns a failure. */
#ifndef TC_IR_JOB_H
#define TC_IR_JOB_H

#include "engine/support/arena.h"
#include "engine/support/error.h"
#include "engine/support/map.h"

#include <setjmp.h>

typedef struct {
    tc_arena *arena;
    tc_error *err;
    jmp_buf *way_out; /* set by tc_ir_attempt; a job with another arena may share it */
} tc_ir_job;

/* Calls `work`. False if it gave up, and then `err` says why. */
bool tc_ir_attempt(tc_ir_job *job, void (*work)(void *context), void *context);
/* With the error that `err` already holds, or with a new one. */
__attribute__((noreturn)) void tc_ir_leave(tc_ir_job *job);
__attribute__((noreturn)) void tc_ir_give_up(tc_ir_job *job, tc_loc at, const char *fmt, ...)
    TC_PRINTF(3, 4);
/* Gives up if an allocation returned NULL. */
__attribute__((returns_nonnull)) void *tc_ir_need(tc_ir_job *job, const void *allocated);

#define TC_IR_NEW(job, type, n) ((type *)tc_ir_need((job), TC_NEW((job)->arena, type, (n))))
#define TC_IR_PRINTF(job, ...) \
    ((char *)tc_ir_need((job), tc_arena_printf((job)->arena, __VA_ARGS__)))
/* The new last item of an array that grows one item at a time. */
#define TC_IR_APPEND(job, items, count)                                                           \
    ((items) = tc_ir_need((job), tc_arena_grow((job)->arena, (items), (count), sizeof *(items))), \
     &(items)[(count)++])

static inline void **tc_ir_place(tc_ir_job *job, tc_map *map, tc_map_key key)
{
    return tc_ir_need(job, tc_map_place(map, key, job->arena));
}

#endif
