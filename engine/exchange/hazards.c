/* Finds the hazards of addresses, memory elements and pointers. */
#include "engine/exchange/hazards.h"

#include <inttypes.h>
#include <stdio.h>

enum { FETCH_AHEAD_BYTES = 64, RETURN_MARGIN_CYCLES = 6 };

static const tc_device *device_of(const tc_traffic *t)
{
    return tc_machine_program(t->machine)->device;
}

static bool is_in_memory(const tc_traffic *t, int64_t first, int64_t last)
{
    return first >= device_of(t)->first_address && last < device_of(t)->end_address;
}

/* Whether two ranges of tile memory, each given by its first and last byte, share an element. For
 * the exchange, an interleaved pair of elements counts as one. */
static bool share_element(const tc_traffic *t, int64_t first, int64_t last, int64_t other_first,
                          int64_t other_last)
{
    return TC_MAX(first, other_first) <
           tc_device_span_end(device_of(t), (uint32_t)TC_MIN(last, other_last));
}

bool tc_hazards_allow(tc_traffic *traffic, const tc_delivery *d)
{
    const size_t receiver = d->words.receiver;
    const tc_call *call = &traffic->calls[receiver];
    const int64_t last_byte = tc_delivery_bytes(d) - 1;
    if (!d->pointer)
        tc_hazard_add(traffic, TC_HAZARD_FAULT, receiver, d->store_cycle,
                      "tile %" PRIu32 " stores %s on %s, before its row has set the pointer: the "
                      "stale pointer of earlier traffic decides where%s",
                      call->tile, tc_arrival_name(traffic, &d->words).text,
                      tc_phrase_span("cycle", d->store_cycle, d->words.n_words).text,
                      tc_delivery_late_pointer(traffic, d).text);
    else if (call->incoming_base % 4)
        tc_hazard_add(traffic, TC_HAZARD_FAULT, receiver, d->store_cycle,
                      "the incoming base of tile %" PRIu32 ", 0x%" PRIx32
                      ", is not word-aligned: address error (TEXCH_RERR_ADDR)",
                      call->tile, call->incoming_base);
    else if (!is_in_memory(traffic, d->to, d->to + last_byte))
        tc_hazard_add(traffic, TC_HAZARD_FAULT, receiver, d->store_cycle,
                      "tile %" PRIu32 " stores %s at 0x%" PRIx64 " (base 0x%" PRIx32
                      ", pointer 0x%" PRIx32 " in word %" PRIu32
                      "), outside its memory: address error (TEXCH_RERR_ADDR)",
                      call->tile, tc_arrival_name(traffic, &d->words).text, (uint64_t)d->to,
                      call->incoming_base, d->pointer->value, d->pointer->word);
    else /* check_message reports the sender's side, whether or not a tile listens */
        return d->from % 4 == 0 && is_in_memory(traffic, d->from, d->from + last_byte);
    return false;
}

static void check_absolute(tc_traffic *t, size_t call, const char *field, uint32_t word,
                           int64_t cycle, int64_t offset_bytes, uint32_t base)
{
    if (base >= device_of(t)->first_address && is_in_memory(t, offset_bytes, offset_bytes))
        tc_hazard_add(t, TC_HAZARD_DOUBT, call, cycle,
                      "the %s of tile %" PRIu32 " (word %" PRIu32
                      ") looks like the absolute address 0x%" PRIx64 ", but the base 0x%" PRIx32
                      " is added to it; one of the two should be 0",
                      field, t->calls[call].tile, word, (uint64_t)offset_bytes, base);
}

static void check_message(tc_traffic *t, size_t sender, const tc_message *m)
{
    const tc_call *call = &t->calls[sender];
    const int64_t first = tc_message_address(call, m, 0),
                  last = tc_message_address(call, m, m->n_words) - 1;
    const int64_t row_last = call->address + INT64_C(4) * t->timelines[sender].n_words - 1;
    check_absolute(t, sender, "send address", m->word, m->cycle, first - call->outgoing_base,
                   call->outgoing_base);
    if (call->outgoing_base % 4)
        tc_hazard_add(t, TC_HAZARD_FAULT, sender, m->cycle,
                      "the outgoing base of tile %" PRIu32 ", 0x%" PRIx32
                      ", is not word-aligned: address error",
                      call->tile, call->outgoing_base);
    else if (!is_in_memory(t, first, last))
        tc_hazard_add(t, TC_HAZARD_FAULT, sender, m->cycle,
                      "tile %" PRIu32 " sends from 0x%" PRIx64 "..0x%" PRIx64 " (base 0x%" PRIx32
                      ", address 0x%" PRIx64 " in word %" PRIu32
                      "), outside its memory: address error",
                      call->tile, (uint64_t)first, (uint64_t)last, call->outgoing_base,
                      (uint64_t)m->offset, m->word);
    else if (share_element(t, first, last, call->address, row_last))
        tc_hazard_add(t, TC_HAZARD_FAULT, sender, m->cycle,
                      "the row of tile %" PRIu32 " at 0x%" PRIx32
                      " is in the same memory element as the data that its word %" PRIu32
                      " sends from 0x%" PRIx64 ": exception TEXCPT_CONFLICT",
                      call->tile, call->address, m->word, (uint64_t)first);
}

static void check_sending_while_storing(tc_traffic *t, const tc_delivery *d)
{
    const tc_call *call = &t->calls[d->words.receiver];
    const tc_timeline *timeline = &t->timelines[d->words.receiver];
    const int64_t store_end = d->store_cycle + d->words.n_words;
    for (const tc_message *m = tc_message_from(timeline, d->store_cycle);
         m < timeline->messages + timeline->n_messages && m->cycle < store_end; m++) {
        const int64_t start = TC_MAX(m->cycle, d->store_cycle);
        const int64_t n_cycles = TC_MIN(m->cycle + m->n_words, store_end) - start;
        const int64_t first = tc_message_address(call, m, start - m->cycle);
        const int64_t last = first + m->word_bytes * n_cycles - 1;
        if (is_in_memory(t, first, last) && share_element(t, first, last, d->to, d->to))
            tc_hazard_add(
                t, TC_HAZARD_FAULT, d->words.receiver, start,
                "on %s tile %" PRIu32 " sends from 0x%" PRIx64 " and stores at 0x%" PRIx64
                ", in the same %s: SRAM conflict",
                tc_phrase_span("cycle", start, n_cycles).text, call->tile, (uint64_t)first,
                (uint64_t)(d->to + d->words.message->word_bytes * (start - d->store_cycle)),
                first < device_of(t)->interleaved_address ? "memory element"
                                                          : "pair of memory elements");
    }
}

static void check_source(tc_traffic *t, const tc_delivery *d)
{
    const size_t sender = d->words.sender, size_bytes = (size_t)tc_delivery_bytes(d);
    const uint32_t tile = t->calls[sender].tile;
    const int64_t leave_cycle = d->words.message->cycle + d->words.first;
    const uint8_t *finally = tc_machine_authors(t->machine, tile, (uint32_t)d->from, size_bytes);
    for (size_t at = 0; finally != d->authors && at < size_bytes; at += 4) {
        if (finally[at] != TC_BY_EXCHANGE || d->authors[at] == TC_BY_EXCHANGE)
            continue;
        const int64_t cycle = leave_cycle + (int64_t)at / d->words.message->word_bytes;
        tc_hazard_add(t, TC_HAZARD_DOUBT, sender, cycle,
                      "tile %" PRIu32 " sends the word at 0x%" PRIx64 " on cycle %" PRId64
                      ", before this exchange stores there: a stale word is forwarded",
                      tile, (uint64_t)d->from + at, cycle);
        break;
    }
    const uint8_t *unwritten = memchr(d->authors, TC_BY_NOBODY, size_bytes);
    if (unwritten)
        tc_hazard_add(t, TC_HAZARD_FAULT, sender,
                      leave_cycle + (unwritten - d->authors) / d->words.message->word_bytes,
                      "tile %" PRIu32 " sends the word at 0x%" PRIx64 " to tile %" PRIu32
                      ", but nothing has written it: the send (word %" PRIu32
                      ") runs outside its data",
                      tile, (uint64_t)(d->from + (unwritten - d->authors)),
                      t->calls[d->words.receiver].tile, d->words.message->word);
}

static bool is_same_arrival(const tc_delivery *a, const tc_delivery *b)
{
    return a->words.message == b->words.message && a->words.mux == b->words.mux;
}

/* Scattering one message is legitimate. Its tail at the head of the next one's buffer is not. */
static void check_split(tc_traffic *t, const tc_delivery *d)
{
    if (d == t->deliveries || !is_same_arrival(d - 1, d) || d[-1].pointer == d->pointer)
        return;
    const tc_delivery *next = d + 1, *const end = t->deliveries + t->n_deliveries;
    while (next < end && next->pointer == d->pointer && is_same_arrival(next, d))
        next++;
    const bool displaces = next < end && next->pointer == d->pointer;
    tc_hazard_add(
        t, displaces ? TC_HAZARD_DOUBT : TC_HAZARD_NOTE, d->words.receiver, d->pointer->cycle,
        "the pointer of tile %" PRIu32 " changes on cycle %" PRId64 " (word %" PRIu32
        ") with %s still between the mux and memory, to land at the new address 0x%" PRIx64 "%s",
        t->calls[d->words.receiver].tile, d->pointer->cycle, d->pointer->word,
        tc_arrival_name(t, &d->words).text, (uint64_t)d->to,
        displaces ? ", ahead of the next message" : "");
}

/* One message may run on from another. It is odd if the setting after them then takes no word. */
static void check_idle_pointer(tc_traffic *t, const tc_delivery *d)
{
    if (d == t->deliveries || d[-1].pointer != d->pointer || is_same_arrival(d - 1, d))
        return;
    const tc_delivery *next = d + 1, *const end = t->deliveries + t->n_deliveries;
    while (next < end && is_same_arrival(next, d) && next->pointer == d->pointer)
        next++;
    if (next < end && (next->pointer == d->pointer || next->pointer == d->pointer + 1))
        return;
    const tc_phrase late = tc_delivery_late_pointer(t, d);
    if (late.text[0])
        tc_hazard_add(t, TC_HAZARD_NOTE, d->words.receiver, d->store_cycle,
                      "tile %" PRIu32 " stores %s straight after the message before, at 0x%" PRIx64
                      ", and nothing at its next pointer%s",
                      t->calls[d->words.receiver].tile, tc_arrival_name(t, &d->words).text,
                      (uint64_t)d->to, late.text);
}

static void check_return(tc_traffic *t, const tc_delivery *last)
{
    const size_t receiver = last->words.receiver;
    const int64_t store = last->store_cycle + last->words.n_words - 1;
    const int64_t end = t->timelines[receiver].end_cycle;
    if (store > end)
        tc_hazard_add(
            t, TC_HAZARD_FAULT, receiver, store,
            "tile %" PRIu32 " stores its last word on cycle %" PRId64
            ", but its row returns on %" PRId64
            ", after which the base may be restored; lengthen its final delay by %" PRId64,
            t->calls[receiver].tile, store, end, store + RETURN_MARGIN_CYCLES - end);
    else if (end - store < RETURN_MARGIN_CYCLES)
        tc_hazard_add(t, TC_HAZARD_NOTE, receiver, end,
                      "the row of tile %" PRIu32 " returns on cycle %" PRId64
                      ", and its last store is on %" PRId64 ": a margin of %" PRId64
                      ", where assembled rows leave %d",
                      t->calls[receiver].tile, end, store, end - store, RETURN_MARGIN_CYCLES);
}

/* Only the end of a 64-bit message, which one tile of a pair stores late, can meet the next. */
static void check_store_cycles(tc_traffic *t, const tc_delivery *d)
{
    if (d > t->deliveries && d[-1].words.receiver == d->words.receiver &&
        d[-1].store_cycle + d[-1].words.n_words > d->store_cycle)
        tc_hazard_add(t, TC_HAZARD_FAULT, d->words.receiver, d->store_cycle,
                      "on cycle %" PRId64 " tile %" PRIu32
                      " stores both the end of a 64-bit message and the start of the next message; "
                      "start that one a cycle later",
                      d->store_cycle, t->calls[d->words.receiver].tile);
}

static void check_delivery(tc_traffic *t, const tc_delivery *d)
{
    const size_t receiver = d->words.receiver;
    const tc_call *call = &t->calls[receiver];
    const int64_t fetched_last =
        call->address + INT64_C(4) * t->timelines[receiver].n_words + FETCH_AHEAD_BYTES - 1;
    if (share_element(t, d->to, d->to, call->address, fetched_last))
        tc_hazard_add(t, TC_HAZARD_FAULT, receiver, d->store_cycle,
                      "the row of tile %" PRIu32 " at 0x%" PRIx32
                      ", with the %d bytes fetched ahead of it, is in the same memory element as "
                      "the words stored at 0x%" PRIx64 ": receive error TEXCH_RERR_CLASH_IFETCH",
                      call->tile, call->address, FETCH_AHEAD_BYTES, (uint64_t)d->to);
    check_sending_while_storing(t, d);
    check_store_cycles(t, d);
    check_source(t, d);
    check_split(t, d);
    check_idle_pointer(t, d);
    if (d + 1 == t->deliveries + t->n_deliveries || d[1].words.receiver != receiver)
        check_return(t, d);
}

/* A row that takes no cycles has no timing that a barrier could move. */
static void note_guesses(tc_traffic *t)
{
    int64_t first_with[2] = {-1, -1}; /* by whether the row has its own barrier */
    for (size_t i = t->n_calls; i-- > 0;) {
        const tc_timeline *timeline = &t->timelines[i];
        if (timeline->end_cycle)
            first_with[timeline->has_sync] = (int64_t)i;
        if (timeline->has_delta)
            tc_hazard_add(
                t, TC_HAZARD_GUESS, i, TC_NEVER,
                "a sendoff has a delta: the model takes it as a signed number of words to "
                "skip before sending, which no recorded row confirms");
    }
    if (first_with[false] >= 0 && first_with[true] >= 0)
        tc_hazard_add(t, TC_HAZARD_NOTE, (size_t)first_with[false], TC_NEVER,
                      "the row of tile %" PRIu32 " opens with sync 3 and that of tile %" PRIu32
                      " does not: the model starts both on cycle 0, but a call after the barrier "
                      "would make the second late",
                      t->calls[first_with[true]].tile, t->calls[first_with[false]].tile);
    else if (first_with[false] >= 0)
        tc_hazard_add(t, TC_HAZARD_GUESS, (size_t)first_with[false], TC_NEVER,
                      "the rows do not open with sync 3: the model takes every tile to run it just "
                      "before it calls its row");
}

void tc_hazards_find(tc_traffic *traffic)
{
    note_guesses(traffic);
    for (size_t i = 0; i < traffic->n_calls; i++) {
        const tc_timeline *timeline = &traffic->timelines[i];
        for (size_t j = 0; j < timeline->n_messages; j++)
            check_message(traffic, i, &timeline->messages[j]);
        for (size_t j = 0; j < timeline->n_pointers; j++)
            check_absolute(traffic, i, "pointer", timeline->pointers[j].word,
                           timeline->pointers[j].cycle, INT64_C(4) * timeline->pointers[j].value,
                           traffic->calls[i].incoming_base);
    }
    for (size_t i = 0; i < traffic->n_deliveries; i++)
        check_delivery(traffic, &traffic->deliveries[i]);
}
