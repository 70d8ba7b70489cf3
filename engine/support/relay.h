/* Shares a stream of work among threads, and delivers the results in the stream's order. */
#ifndef TC_SUPPORT_RELAY_H
#define TC_SUPPORT_RELAY_H

#include "engine/support/error.h"

enum { TC_RELAY_THREADS_MAX = 4 };

/* Each step gets the state of its thread, and fills `err` if it returns false. */
typedef struct {
    /* By one thread at a time: moves the next share of the work into the state. */
    bool (*take)(void *state, bool *is_last, tc_error *err);
    /* By all at once. To have its results delivered and then go on, it sets *has_more. */
    bool (*work)(void *state, bool *has_more, tc_error *err);
    /* By one at a time, in the order of the takes; may be NULL. */
    bool (*deliver)(void *state, tc_error *err);
} tc_relay_steps;

/* The calling thread has the first state, and does all the work if no other can be started. The
 * error is the first in the stream's order, and nothing after it is delivered. */
bool tc_relay_run(const tc_relay_steps *steps, void *const *states, size_t n_states, tc_error *err);

#endif
