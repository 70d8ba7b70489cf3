/* Runs an exchange in stages: it reads the rows, finds the words that pass each mux, gives those
 * words their addresses, and then moves them. */
#include "engine/exchange/fabric.h"

#include "engine/exchange/hazards.h"
#include "engine/exchange/mux_hazards.h"
#include "engine/exchange/paired.h"
#include "engine/exchange/topology.h"

#include <inttypes.h>
#include <stdlib.h>

static bool read_rows(tc_traffic *t)
{
    const tc_program *program = tc_machine_program(t->machine);
    bool can_run = true;
    t->timelines = TC_NEW(t->arena, tc_timeline, t->n_calls);
    for (size_t i = 0; i < t->n_calls && !t->arena->failed; i++) {
        const tc_call *call = &t->calls[i];
        const char *problem = tc_timeline_read(call, program->device, t->arena, &t->timelines[i]);
        if (problem) {
            tc_findings_add(program->findings, TC_BAD_PLAN,
                            "the row of tile %" PRIu32 " cannot run: %s", call->tile, problem)
                ->tile = (int32_t)call->tile;
            can_run = false;
        }
        t->call_after[tc_topology_physical(call->tile)] = (uint16_t)(i + 1);
        t->cycles = TC_MAX(t->cycles, (uint64_t)t->timelines[i].end_cycle);
    }
    if (can_run && !t->arena->failed)
        tc_paired_join_muxes(t);
    return can_run && !t->arena->failed;
}

typedef struct {
    uint64_t n_runs, n_words;
} workload;

static bool is_too_much(const workload *load)
{
    return load->n_runs > TC_EXCHANGE_RUNS_MAX || load->n_words > TC_EXCHANGE_WORDS_MAX;
}

static void pass_mux(tc_traffic *t, uint32_t receiver, const tc_timed_write *mux, workload *load)
{
    const int32_t sender = tc_traffic_source(t, mux->value);
    if (sender < 0)
        return;
    const tc_timeline *source = &t->timelines[sender];
    const tc_route route = tc_topology_route(t->calls[sender].tile, t->calls[receiver].tile);
    const int64_t end = tc_mux_end(&t->timelines[receiver], mux);
    for (const tc_message *m = tc_message_from(source, mux->cycle - route.to_mux);
         m < source->messages + source->n_messages && m->cycle + route.to_mux < end; m++) {
        load->n_runs++;
        if (!(m->directions & route.direction))
            continue;
        const int64_t head = m->cycle + route.to_mux, start = TC_MAX(head, mux->cycle);
        const int64_t n_words = TC_MIN(head + m->n_words, end) - start;
        const tc_arrival words = {(uint32_t)sender, receiver, m, mux, start - head, n_words, start};
        if (!tc_paired_allow_arrival(t, &words))
            continue;
        load->n_words += (uint64_t)(n_words * m->word_bytes / 4);
        tc_arrival *arrivals =
            tc_arena_grow(t->arena, t->arrivals, t->n_arrivals, sizeof *arrivals);
        if (!arrivals)
            return;
        arrivals[t->n_arrivals++] = words;
        t->arrivals = arrivals;
    }
}

static bool pass_muxes(tc_traffic *t)
{
    workload load = {0};
    for (uint32_t i = 0; i < t->n_calls; i++)
        for (size_t j = 0; j < t->timelines[i].n_muxes && !is_too_much(&load); j++)
            pass_mux(t, i, &t->timelines[i].muxes[j], &load);
    if (is_too_much(&load))
        tc_findings_add(tc_machine_program(t->machine)->findings, TC_BAD_PLAN,
                        "the rows deliver more than %d words or %d messages in one exchange, which "
                        "is the model's limit; split the test",
                        TC_EXCHANGE_WORDS_MAX, TC_EXCHANGE_RUNS_MAX);
    return !is_too_much(&load) && !t->arena->failed;
}

/* Words from `address` until the end of its span, or the next boundary of tile memory. */
static int64_t room_at(const tc_device *device, int64_t address, int64_t word_bytes)
{
    if (address >= device->end_address)
        return TC_NEVER;
    const uint32_t end = address < device->first_address
                             ? device->first_address
                             : tc_device_span_end(device, (uint32_t)address);
    return (end - address + word_bytes - 1) / word_bytes;
}

/* A receiver's incoming pointer, as its stores and its row's settings move it. */
typedef struct {
    size_t n_settings; /* made so far */
    int64_t offset;
} pointer_state;

/* Places the first of the words, as many as go together, and returns how many. */
static int64_t place(tc_traffic *t, tc_arrival words, int64_t store_cycle, pointer_state *state)
{
    const tc_device *device = tc_machine_program(t->machine)->device;
    const tc_timeline *timeline = &t->timelines[words.receiver];
    for (; state->n_settings < timeline->n_pointers; state->n_settings++) {
        const tc_timed_write *next = &timeline->pointers[state->n_settings];
        if (next->cycle > store_cycle) {
            words.n_words = TC_MIN(words.n_words, next->cycle - store_cycle);
            break;
        }
        state->offset = next->value;
    }
    tc_delivery d = {
        .pointer = state->n_settings ? &timeline->pointers[state->n_settings - 1] : NULL,
        .store_cycle = store_cycle,
        .from = tc_message_address(&t->calls[words.sender], words.message, words.first),
        .to = t->calls[words.receiver].incoming_base + 4 * state->offset,
    };
    const int64_t word_bytes = words.message->word_bytes;
    const int64_t room =
        TC_MIN(room_at(device, d.from, word_bytes), room_at(device, d.to, word_bytes));
    words.n_words = TC_MIN(words.n_words, room);
    d.words = words;
    const bool has_format = tc_paired_allow_delivery(t, &d);
    state->offset += tc_delivery_bytes(&d) / 4;
    tc_delivery *deliveries =
        has_format && tc_hazards_allow(t, &d)
            ? tc_arena_grow(t->arena, t->deliveries, t->n_deliveries, sizeof d)
            : NULL;
    if (deliveries) {
        deliveries[t->n_deliveries++] = d;
        t->deliveries = deliveries;
    }
    return d.words.n_words;
}

static void place_arrivals(tc_traffic *t)
{
    pointer_state state = {0};
    for (size_t i = 0; i < t->n_arrivals; i++) {
        tc_arrival rest = t->arrivals[i];
        if (i > 0 && t->arrivals[i - 1].receiver != rest.receiver)
            state = (pointer_state){0};
        const int32_t latency =
            tc_topology_store_delay(t->calls[rest.sender].tile, t->calls[rest.receiver].tile,
                                    tc_message_is_wide(rest.message));
        while (rest.n_words) {
            const int64_t n_placed = place(t, rest, rest.mux_cycle + latency, &state);
            rest.first += n_placed;
            rest.mux_cycle += n_placed;
            rest.n_words -= n_placed;
        }
        t->cycles = TC_MAX(t->cycles, (uint64_t)(rest.mux_cycle - 1 + latency));
    }
}

static int64_t leave_cycle(const tc_delivery *d)
{
    return d->words.message->cycle + d->words.first;
}

static void load(tc_traffic *t, tc_delivery *d)
{
    const uint32_t tile = t->calls[d->words.sender].tile;
    const size_t size_bytes = (size_t)tc_delivery_bytes(d);
    d->values = tc_machine_bytes(t->machine, tile, (uint32_t)d->from, size_bytes);
    d->authors = tc_machine_authors(t->machine, tile, (uint32_t)d->from, size_bytes);
    t->arena->failed |= !d->values;
    if (d->values && t->timelines[d->words.sender].n_pointers) {
        /* This tile receives too, so its memory may change while the words are on their way. */
        d->values = tc_arena_copy(t->arena, d->values, size_bytes);
        d->authors = tc_arena_copy(t->arena, d->authors, size_bytes);
    }
}

typedef struct {
    int64_t cycle;
    bool is_store;
    tc_delivery *delivery;
} memory_access;

static int by_cycle(const void *left, const void *right)
{
    const memory_access *a = left, *b = right;
    if (a->cycle != b->cycle)
        return a->cycle < b->cycle ? -1 : 1;
    return a->is_store - b->is_store;
}

/* Each delivery is loaded, and stored, all at once. That equals a word a cycle unless a load and a
 * store meet in one memory element at one time, which is a fault with no defined result. */
static void move_words(tc_traffic *t)
{
    memory_access *accesses = TC_NEW(t->arena, memory_access, 2 * t->n_deliveries);
    if (!accesses)
        return;
    for (size_t i = 0; i < t->n_deliveries; i++) {
        tc_delivery *d = &t->deliveries[i];
        /* Asked for now, so that no later load moves the words of an earlier one. */
        tc_machine_bytes(t->machine, t->calls[d->words.sender].tile, (uint32_t)d->from,
                         (size_t)tc_delivery_bytes(d));
        accesses[2 * i] = (memory_access){leave_cycle(d), false, d};
        accesses[2 * i + 1] = (memory_access){d->store_cycle, true, d};
    }
    if (t->n_deliveries > 1)
        qsort(accesses, 2 * t->n_deliveries, sizeof *accesses, by_cycle);
    for (size_t i = 0; i < 2 * t->n_deliveries && !t->arena->failed; i++) {
        tc_delivery *d = accesses[i].delivery;
        if (accesses[i].is_store)
            tc_machine_store(t->machine, t->calls[d->words.receiver].tile, (uint32_t)d->to,
                             d->values, (size_t)tc_delivery_bytes(d), TC_BY_EXCHANGE);
        else
            load(t, d);
    }
}

static void record_row(const tc_traffic *t, const tc_call *call, const tc_timeline *timeline)
{
    const tc_event blank = {.tile = call->tile, .peer = -1};
    for (size_t i = 0; i < timeline->n_messages; i++) {
        const tc_message *m = &timeline->messages[i];
        tc_event event = blank;
        event.kind = TC_EVENT_SEND;
        event.cycle = m->cycle;
        event.address = (uint32_t)tc_message_address(call, m, 0);
        event.n_words = (uint32_t)(m->n_words * m->word_bytes / 4);
        event.is_wide = tc_message_is_wide(m);
        tc_machine_add_event(t->machine, event);
    }
    for (size_t i = 0; i < timeline->n_muxes; i++) {
        const tc_timed_write *mux = &timeline->muxes[i];
        tc_event event = blank;
        event.kind = TC_EVENT_MUX;
        event.cycle = mux->cycle;
        event.peer = mux->value < TC_TILES_MAX ? (int32_t)tc_topology_logical(mux->value) : -1;
        tc_machine_add_event(t->machine, event);
    }
    for (size_t i = 0; i < timeline->n_pointers; i++) {
        tc_event event = blank;
        event.kind = TC_EVENT_POINTER;
        event.cycle = timeline->pointers[i].cycle;
        event.address = call->incoming_base + 4 * timeline->pointers[i].value;
        tc_machine_add_event(t->machine, event);
    }
}

static void record_events(const tc_traffic *t)
{
    for (size_t i = 0; i < t->n_calls; i++)
        record_row(t, &t->calls[i], &t->timelines[i]);
    for (size_t i = 0; i < t->n_deliveries; i++) {
        const tc_delivery *d = &t->deliveries[i];
        tc_machine_add_event(t->machine,
                             (tc_event){.kind = TC_EVENT_RECEIVE,
                                        .tile = t->calls[d->words.receiver].tile,
                                        .peer = (int32_t)t->calls[d->words.sender].tile,
                                        .address = (uint32_t)d->to,
                                        .n_words = (uint32_t)(tc_delivery_bytes(d) / 4),
                                        .cycle = d->store_cycle,
                                        .peer_cycle = leave_cycle(d),
                                        .is_wide = tc_message_is_wide(d->words.message)});
    }
}

bool tc_fabric_run(tc_machine *machine, const tc_call *calls, size_t n_calls, tc_arena *scratch,
                   tc_traffic *traffic)
{
    *traffic =
        (tc_traffic){.machine = machine, .arena = scratch, .n_calls = n_calls, .calls = calls};
    const bool can_run = read_rows(traffic) && pass_muxes(traffic);
    if (can_run) {
        place_arrivals(traffic);
        move_words(traffic);
        record_events(traffic);
    }
    if (can_run && !scratch->failed) {
        tc_paired_hazards_find(traffic);
        tc_hazards_find(traffic);
        tc_mux_hazards_find(traffic);
    }
    tc_machine_program(machine)->arena->failed |= scratch->failed;
    if (can_run && !scratch->failed)
        return true;
    tc_machine_stop(machine);
    return false;
}
