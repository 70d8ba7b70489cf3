/* Works out the delays of each standard row from its route's latencies, and emits its words. */
#include "engine/exchange/assembler.h"

#include "engine/exchange/topology.h"

enum {
    SEND_WORDS_MAX = 64,
    ROW_CYCLES_MIN = 6,
    NEAREST_LATENCY = 52, /* from the mux to memory, in the chip's first row */
    SOURCE_SELECT_INDEX = 1,
};

typedef struct {
    tc_plan_row row;
    uint32_t n_words;
} builder;

static void emit(builder *b, tc_instruction instruction)
{
    tc_instruction_encode(&instruction, &b->row.words[b->n_words++]);
}

static void wait_for(builder *b, uint32_t cycles)
{
    emit(b, (tc_instruction){.op = TC_OP_DELAY, .n = cycles - 1});
}

static void switch_after(builder *b, uint32_t cycles, uint32_t mux)
{
    emit(b, (tc_instruction){.op = TC_OP_DELAYXPIC, .n = cycles - 1, .mux = mux});
}

static void point_after(builder *b, uint32_t cycles, uint32_t pointer)
{
    emit(b, (tc_instruction){.op = TC_OP_DELAYPIC, .n = cycles - 1, .pointer = pointer});
}

static tc_plan_row sender_row(uint32_t lead_in, uint32_t directions, uint32_t count)
{
    builder b = {0};
    emit(&b, (tc_instruction){.op = TC_OP_SYNC, .n = TC_SYNC_ALL_TILES});
    if (lead_in)
        wait_for(&b, lead_in);
    emit(&b, (tc_instruction){.op = TC_OP_SEND,
                              .n = TC_MIN(count, SEND_WORDS_MAX) - 1,
                              .directions = directions});
    if (count > SEND_WORDS_MAX)
        emit(&b, (tc_instruction){.op = TC_OP_SENDOFF,
                                  .n = count - SEND_WORDS_MAX - 1,
                                  .directions = directions});
    if (lead_in + count < ROW_CYCLES_MIN)
        wait_for(&b, ROW_CYCLES_MIN - lead_in - count);
    emit(&b, (tc_instruction){.op = TC_OP_RETURN});
    return b.row;
}

typedef struct {
    uint32_t receiver, count;
    uint32_t open_cycle, source, pointer;
} reception;

static tc_plan_row finish_receiver_row(builder *b, reception r)
{
    const uint32_t latency = (uint32_t)tc_topology_mux_to_memory(r.receiver);
    emit(b, (tc_instruction){.op = TC_OP_SYNC, .n = TC_SYNC_ALL_TILES});
    switch_after(b, r.open_cycle, r.source);
    if (r.count < NEAREST_LATENCY) {
        switch_after(b, r.count, TC_MUX_NEUTRAL);
        point_after(b, latency - r.count, r.pointer);
    } else if (r.count == NEAREST_LATENCY) {
        /* Two instructions cannot end on one cycle, so the pointer is set a cycle early. */
        point_after(b, latency - 1, r.pointer);
        switch_after(b, 1, TC_MUX_NEUTRAL);
    } else {
        point_after(b, latency, r.pointer);
        switch_after(b, r.count - NEAREST_LATENCY, TC_MUX_NEUTRAL);
    }
    wait_for(b, TC_MIN(r.count, NEAREST_LATENCY) + 5);
    emit(b, (tc_instruction){.op = TC_OP_RETURN});
    return b->row;
}

tc_plan_row tc_assemble_sender(uint32_t sender, uint32_t receiver, uint32_t count)
{
    const tc_route route = tc_topology_route(sender, receiver);
    return sender_row((uint32_t)(TC_LOOKUP_MUX_CYCLE - 1 - route.to_mux), route.direction, count);
}

tc_plan_row tc_assemble_receiver(uint32_t receiver, uint32_t count)
{
    builder b = {.row = {{SOURCE_SELECT_INDEX}}, .n_words = 1};
    return finish_receiver_row(
        &b, (reception){.receiver = receiver, .count = count, .open_cycle = TC_LOOKUP_MUX_CYCLE});
}

tc_plan_row tc_assemble_multicast(uint32_t sender, const uint32_t *receivers, size_t n_receivers,
                                  uint32_t count, tc_plan_row *receiver_rows)
{
    int32_t lead_in = 0;
    for (size_t i = 0; i < n_receivers; i++)
        lead_in = TC_MAX(lead_in, -tc_topology_route(sender, receivers[i]).to_mux);
    for (size_t i = 0; i < n_receivers; i++) {
        const int32_t open_cycle = lead_in + tc_topology_route(sender, receivers[i]).to_mux + 1;
        builder b = {0};
        receiver_rows[i] =
            finish_receiver_row(&b, (reception){.receiver = receivers[i],
                                                .count = count,
                                                .open_cycle = (uint32_t)open_cycle,
                                                .source = tc_topology_physical(sender),
                                                .pointer = TC_MULTICAST_ADDRESS / 4});
    }
    const uint32_t directions =
        n_receivers == 1 ? tc_topology_route(sender, receivers[0]).direction : TC_BOTH_DIRECTIONS;
    return sender_row((uint32_t)lead_in, directions, count);
}
