/* Compares two rows' timelines with the transfer that they were meant to make. It checks the
 * direction, the mux, the timing, the pointer and the addresses, in that order. */
#include "engine/exchange/diagnosis.h"

#include "engine/exchange/topology.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    tc_traffic *traffic;
    const tc_intent *intent;
    const tc_call *sender, *receiver;
    const tc_timeline *sending, *receiving;
    tc_route route;
    int32_t latency;
    const tc_message *message; /* the first that goes the receiver's way */
    const tc_timed_write *mux; /* the first that selects the sender */
    int64_t head, close;       /* when word 0 is at the mux, and when the mux moves on */
    bool has_cause;
} inquiry;

typedef struct {
    char text[256];
} clause;

TC_PRINTF(1, 2) static clause say(const char *fmt, ...)
{
    clause said;
    va_list args;
    va_start(args, fmt);
    vsnprintf(said.text, sizeof said.text, fmt, args);
    va_end(args);
    return said;
}

static void conclude(inquiry *q, size_t call, int64_t cycle, clause observed, clause cause)
{
    tc_hazard_add(q->traffic, TC_HAZARD_FAULT, call, cycle, "%s; %s", observed.text, cause.text);
    q->has_cause = true;
}

static clause off_by(const char *delay, uint32_t word, int64_t excess)
{
    return say("the %s (word %" PRIu32 ") is %lld too %s", delay, word, llabs(excess),
               excess > 0 ? "long" : "short");
}

static clause blame_lead_in(const inquiry *q, int64_t excess)
{
    if (q->message->cycle == 1)
        return excess < 0 ? say("the sender lacks a delay of %" PRId64 " before its send", -excess)
                          : say("the sender starts %" PRId64 " too late", excess);
    return off_by("sender's delay", q->message->word - 1, excess);
}

/* Word 0 is `lateness` cycles behind the mux. Without a convention, either row could give way. */
static clause blame_meeting(const inquiry *q, int64_t lateness)
{
    const clause sender = blame_lead_in(q, lateness);
    const clause receiver = off_by("receiver's source-select delay", q->mux->word, -lateness);
    if (q->mux->cycle == q->intent->mux_cycle)
        return sender;
    if (q->head == q->intent->mux_cycle)
        return receiver;
    return say("%.100s, or %.100s", sender.text, receiver.text);
}

static bool find_message(inquiry *q)
{
    for (size_t i = q->sending->n_messages; i-- > 0;)
        if (q->sending->messages[i].directions & q->route.direction)
            q->message = &q->sending->messages[i];
    if (q->message)
        return true;
    const tc_message *wrong = q->sending->n_messages ? q->sending->messages : NULL;
    conclude(q, q->intent->sender, wrong ? wrong->cycle : TC_NEVER,
             say("tile %" PRIu32 " hears tile %" PRIu32 " only in direction %" PRIu32,
                 q->receiver->tile, q->sender->tile, q->route.direction),
             wrong ? say("the sender's send (word %" PRIu32 ") drives %s", wrong->word,
                         tc_phrase_directions(wrong->directions))
                   : say("the sender's row sends nothing in any direction"));
    return false;
}

static bool find_mux(inquiry *q)
{
    const uint32_t physical = tc_topology_physical(q->sender->tile);
    for (size_t i = q->receiving->n_muxes; i-- > 0;)
        if (q->receiving->muxes[i].value == physical)
            q->mux = &q->receiving->muxes[i];
    if (q->mux)
        return true;
    const tc_timed_write *wrong = q->receiving->n_muxes ? q->receiving->muxes : NULL;
    conclude(q, q->intent->receiver, wrong ? wrong->cycle : TC_NEVER,
             say("the mux of tile %" PRIu32 " never selects the sender, %s", q->receiver->tile,
                 tc_phrase_mux(physical).text),
             wrong ? say("the receiver's word %" PRIu32 " sets it to %s%s", wrong->word,
                         tc_phrase_mux(wrong->value).text,
                         wrong->value == q->sender->tile
                             ? ": the field takes a physical id, not a logical one"
                             : "")
                   : say("the receiver's row does not set it"));
    return false;
}

/* When word `index`, over all the sender's messages, is at the mux; TC_NEVER if it is not sent. */
static int64_t mux_cycle_of(const inquiry *q, int64_t index)
{
    for (const tc_message *m = q->message; m < q->sending->messages + q->sending->n_messages; m++) {
        if (!(m->directions & q->route.direction))
            continue;
        if (index < m->n_words)
            return m->cycle + index + q->route.to_mux;
        index -= m->n_words;
    }
    return TC_NEVER;
}

static int64_t first_shut_out(const inquiry *q)
{
    int64_t index = 0;
    while (mux_cycle_of(q, index) < q->close)
        index++;
    return index;
}

static clause meets_mux(const inquiry *q, int64_t index, const char *verb, int64_t cycle)
{
    return say("word %" PRId64 " reaches the mux of tile %" PRIu32 " on cycle %" PRId64
               "; the mux %s on %" PRId64,
               index, q->receiver->tile, mux_cycle_of(q, index), verb, cycle);
}

/* Delays add up, so a pointer that is set first, and as much too early, is what moved the close. */
static clause blame_early_close(const inquiry *q, int64_t shortfall)
{
    const tc_timed_write *pointer = q->receiving->n_pointers ? q->receiving->pointers : NULL;
    const tc_timed_write *close = q->mux + 1;
    if (q->head > q->mux->cycle && q->close - q->mux->cycle >= q->intent->count)
        return blame_meeting(q, q->head - q->mux->cycle);
    const int64_t due = q->mux->cycle + TC_MIN(q->latency, q->intent->count - 1);
    if (pointer && pointer->word < close->word && pointer->cycle + shortfall == due)
        return off_by("receiver's delay before the pointer is set", pointer->word, -shortfall);
    return off_by("receiver's delay before the mux closes", close->word, -shortfall);
}

static clause blame_count(const inquiry *q, int64_t n_sent, uint32_t last_word)
{
    const long long excess = n_sent - q->intent->count;
    const bool both_are_short = excess < 0 && q->close - q->mux->cycle < q->intent->count;
    const char *hint = both_are_short ? "; the mux closes too soon as well, so check 'count'" : "";
    const clause earlier =
        last_word == q->message->word
            ? (clause){""}
            : say(", or else that of word %" PRIu32 ", which it continues", q->message->word);
    return say("the count of the sender's send (word %" PRIu32 ") is %lld too %s%.80s%s", last_word,
               llabs(excess), excess > 0 ? "large" : "small", earlier.text, hint);
}

static void check_window(inquiry *q)
{
    const int64_t count = q->intent->count;
    int64_t n_sent = 0;
    uint32_t last_word = 0;
    for (const tc_message *m = q->message; m < q->sending->messages + q->sending->n_messages; m++) {
        if (m->directions & q->route.direction) {
            n_sent += m->n_words;
            last_word = m->last_word;
        }
    }
    const int64_t tail = mux_cycle_of(q, TC_MIN(n_sent, count) - 1);
    const clause miscount = blame_count(q, n_sent, last_word);
    if (q->head < q->mux->cycle)
        conclude(q, q->intent->receiver, q->head, meets_mux(q, 0, "opens", q->mux->cycle),
                 blame_meeting(q, q->head - q->mux->cycle));
    else if (tail >= q->close)
        conclude(q, q->intent->receiver, mux_cycle_of(q, first_shut_out(q)),
                 meets_mux(q, first_shut_out(q), "closes", q->close),
                 blame_early_close(q, tail - q->close + 1));
    if (n_sent < count)
        conclude(q, q->intent->sender, tail - q->route.to_mux + 1,
                 say("tile %" PRIu32 " sends only %" PRId64 " of the %" PRId64 " words",
                     q->sender->tile, n_sent, count),
                 miscount);
    else if (mux_cycle_of(q, count) < q->close)
        conclude(q, q->intent->sender, mux_cycle_of(q, count),
                 say("word %" PRId64 ", one past the last, reaches the mux of tile %" PRIu32
                     " on cycle %" PRId64 ", while it is still open",
                     count, q->receiver->tile, mux_cycle_of(q, count)),
                 miscount);
}

static void check_address(inquiry *q, size_t call, const char *field, uint32_t word, int64_t cycle,
                          int64_t offset, uint32_t base, uint32_t wanted)
{
    const int64_t actual = base + 4 * offset, right = ((int64_t)wanted - base) / 4;
    const tc_device *device = tc_machine_program(q->traffic->machine)->device;
    if (actual != wanted)
        conclude(q, call, cycle,
                 say("on tile %" PRIu32 " the transfer starts at 0x%" PRIx64 ", not at 0x%" PRIx32,
                     q->traffic->calls[call].tile, (uint64_t)actual, wanted),
                 say("the %s (word %" PRIu32 ") is 0x%" PRIx64 ", and must be 0x%" PRIx64
                     " with a base of 0x%" PRIx32 "%s",
                     field, word, (uint64_t)offset, (uint64_t)right, base,
                     base >= device->first_address && 4 * offset >= device->first_address
                         ? ": it is an offset, not an absolute address"
                         : ""));
}

static void check_pointer(inquiry *q)
{
    const int64_t store = TC_MAX(q->head, q->mux->cycle) + q->latency;
    const clause stored = say("the first word is stored on tile %" PRIu32 " on cycle %" PRId64,
                              q->receiver->tile, store);
    if (!q->receiving->n_pointers) {
        conclude(q, q->intent->receiver, store, stored,
                 say("the receiver's row never sets the pointer"));
        return;
    }
    const tc_timed_write *pointer = q->receiving->pointers;
    const int64_t excess = pointer->cycle - store;
    if (excess > 0) {
        /* Likewise, a close that comes first, and as much too late, is what moved the pointer. */
        const bool is_pushed =
            q->close < pointer->cycle && q->close - excess == q->mux->cycle + q->intent->count;
        conclude(q, q->intent->receiver, store,
                 say("%.100s; the pointer is set on %" PRId64, stored.text, pointer->cycle),
                 is_pushed
                     ? off_by("receiver's delay before the mux closes", q->mux[1].word, excess)
                     : off_by("receiver's delay before the pointer is set", pointer->word, excess));
    }
    check_address(q, q->intent->receiver, "receiver's pointer", pointer->word, pointer->cycle,
                  pointer->value, q->receiver->incoming_base, q->intent->to);
}

bool tc_diagnose(tc_traffic *traffic, const tc_intent *intent)
{
    inquiry q = {.traffic = traffic,
                 .intent = intent,
                 .sender = &traffic->calls[intent->sender],
                 .receiver = &traffic->calls[intent->receiver],
                 .sending = &traffic->timelines[intent->sender],
                 .receiving = &traffic->timelines[intent->receiver]};
    q.route = tc_topology_route(q.sender->tile, q.receiver->tile);
    q.latency = tc_topology_mux_to_memory(q.receiver->tile);
    const bool has_message = find_message(&q);
    if (has_message && tc_message_is_wide(q.message))
        return false;
    if (!find_mux(&q) || !has_message)
        return true;
    q.head = mux_cycle_of(&q, 0);
    q.close = tc_mux_end(q.receiving, q.mux);
    check_window(&q);
    check_pointer(&q);
    check_address(&q, intent->sender, "sender's address", q.message->word, q.message->cycle,
                  q.message->offset, q.sender->outgoing_base, intent->from);
    return q.has_cause;
}
