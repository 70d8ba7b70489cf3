/* Each share of the work has a ticket, and its thread waits for that ticket's turn to deliver. */
#include "engine/support/relay.h"

#include <assert.h>
#include <pthread.h>

typedef struct {
    const tc_relay_steps *steps;
    pthread_mutex_t taking, turns;
    pthread_cond_t turn_has_passed;
    uint64_t n_taken, n_delivered;
    bool is_exhausted;       /* under `taking` */
    _Atomic bool has_failed; /* set only in a turn */
    tc_error *err;
} relay;

typedef struct {
    relay *relay;
    void *state;
    pthread_t thread;
} leg;

static bool finish_share(const tc_relay_steps *steps, void *state, bool has_more, tc_error *err)
{
    while (!steps->deliver || steps->deliver(state, err)) {
        if (!has_more)
            return true;
        has_more = false;
        if (!steps->work(state, &has_more, err))
            break;
    }
    return false;
}

/* False if there was nothing left to take. */
static bool run_share(relay *r, void *state)
{
    tc_error err;
    pthread_mutex_lock(&r->taking);
    const bool has_share = !r->is_exhausted && !r->has_failed;
    const uint64_t ticket = r->n_taken;
    bool ok = has_share && r->steps->take(state, &r->is_exhausted, &err);
    r->n_taken += has_share;
    r->is_exhausted |= !ok;
    pthread_mutex_unlock(&r->taking);
    if (!has_share)
        return false;

    bool has_more = false;
    ok = ok && r->steps->work(state, &has_more, &err);

    pthread_mutex_lock(&r->turns);
    while (r->n_delivered != ticket)
        pthread_cond_wait(&r->turn_has_passed, &r->turns);
    if (!r->has_failed && !(ok && finish_share(r->steps, state, has_more, &err))) {
        *r->err = err;
        r->has_failed = true;
    }
    r->n_delivered++;
    pthread_cond_broadcast(&r->turn_has_passed);
    pthread_mutex_unlock(&r->turns);
    return true;
}

static void *run_leg(void *context)
{
    const leg *l = context;
    while (run_share(l->relay, l->state))
        continue;
    return NULL;
}

bool tc_relay_run(const tc_relay_steps *steps, void *const *states, size_t n_states, tc_error *err)
{
    assert(n_states >= 1 && n_states <= TC_RELAY_THREADS_MAX);
    relay r = {steps, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
               PTHREAD_COND_INITIALIZER, .err = err};
    leg legs[TC_RELAY_THREADS_MAX] = {{&r, .state = states[0]}};
    size_t n_started = 1;
    for (; n_started < n_states; n_started++) {
        leg *l = &legs[n_started];
        *l = (leg){&r, .state = states[n_started]};
        if (pthread_create(&l->thread, NULL, run_leg, l) != 0)
            break;
    }
    run_leg(legs);
    while (--n_started > 0)
        pthread_join(legs[n_started].thread, NULL);
    return !r.has_failed;
}
