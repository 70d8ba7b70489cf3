/* Tests that threads deliver in the stream's order, and stop at its first error. */
#include "engine/support/relay.h"
#include "tests/unit/test.h"

#include <unistd.h>

enum { N_SHARES = 60, PARTS_PER_SHARE = 3 };

typedef struct {
    unsigned n_taken, n_delivered, first_failing;
    bool is_in_order;
} stream;

typedef struct {
    stream *stream;
    unsigned part, end;
} share;

static bool take(void *state, bool *is_last, tc_error *err)
{
    (void)err;
    share *s = state;
    s->part = s->stream->n_taken++ * PARTS_PER_SHARE;
    s->end = s->part + PARTS_PER_SHARE;
    *is_last = s->stream->n_taken == N_SHARES;
    return true;
}

static bool work(void *state, bool *has_more, tc_error *err)
{
    share *s = state;
    usleep(s->part % 7 ? 0 : 300); /* so that later shares overtake this one */
    *has_more = ++s->part < s->end;
    return s->part <= s->stream->first_failing || tc_fail(err, TC_NOWHERE, "part %u", s->part - 1);
}

static bool deliver(void *state, tc_error *err)
{
    (void)err;
    const share *s = state;
    s->stream->is_in_order &= ++s->stream->n_delivered == s->part;
    return true;
}

static bool run(stream *whole, size_t n_threads, tc_error *err)
{
    share shares[TC_RELAY_THREADS_MAX];
    void *states[TC_RELAY_THREADS_MAX];
    for (size_t i = 0; i < TC_RELAY_THREADS_MAX; i++) {
        shares[i] = (share){.stream = whole};
        states[i] = &shares[i];
    }
    return tc_relay_run(&(tc_relay_steps){take, work, deliver}, states, n_threads, err);
}

TEST(results_come_in_order_up_to_the_first_error)
{
    tc_error err;
    for (size_t n_threads = 1; n_threads <= TC_RELAY_THREADS_MAX; n_threads++) {
        stream whole = {.first_failing = N_SHARES * PARTS_PER_SHARE, .is_in_order = true};
        CHECK(run(&whole, n_threads, &err) && whole.is_in_order);
        CHECK_EQUAL(whole.n_delivered, N_SHARES * PARTS_PER_SHARE);

        whole = (stream){.first_failing = 22, .is_in_order = true};
        CHECK(!run(&whole, n_threads, &err) && whole.is_in_order);
        CHECK_EQUAL(whole.n_delivered, 22);
        CHECK_TEXT(err.msg, "part 22");
    }
}
