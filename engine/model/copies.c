/* An exchange step's copies, as the compiler would schedule them: only volume costs cycles. */
#include "engine/model/copies.h"

#include "engine/ipu/machine_state.h"

#include <assert.h>

typedef struct {
    uint32_t sent_words, received_words;
    tc_interval last_sent;
} traffic;

static void account(tc_machine *machine, traffic *tiles, uint32_t sender, uint32_t receiver,
                    tc_interval from, uint32_t to_address)
{
    const uint32_t n_words =
        (uint32_t)tc_ceil_div(from.end - from.start, TC_EXCHANGE_BYTES_PER_CYCLE);
    traffic *out = &tiles[sender], *in = &tiles[receiver];
    /* One send can reach many receivers. */
    if (out->last_sent.start != from.start || out->last_sent.end != from.end) {
        tc_machine_add_event(machine, (tc_event){.kind = TC_EVENT_SEND,
                                                 .tile = sender,
                                                 .peer = (int32_t)receiver,
                                                 .address = from.start,
                                                 .n_words = n_words,
                                                 .cycle = out->sent_words});
        out->sent_words += n_words;
        out->last_sent = from;
    }
    tc_machine_add_event(machine, (tc_event){.kind = TC_EVENT_RECEIVE,
                                             .tile = receiver,
                                             .peer = (int32_t)sender,
                                             .address = to_address,
                                             .n_words = n_words,
                                             .cycle = in->received_words,
                                             .peer_cycle = out->sent_words - n_words});
    in->received_words += n_words;
    machine->step->cycles =
        TC_MAX(machine->step->cycles, TC_MAX(out->sent_words, in->received_words));
}

void tc_copies_run(tc_machine *machine, const tc_step *step)
{
    traffic *tiles = TC_NEW(machine->program->arena, traffic, machine->program->device->n_tiles);
    for (size_t i = 0; tiles && i < step->n_copies; i++) {
        const tc_span from = step->copies[i].from, to = step->copies[i].to;
        const uint32_t size = tc_span_bytes(from);
        assert(size == tc_span_bytes(to));
        if (size == 0)
            continue;
        const uint32_t sender = from.tensor->blocks[from.block].tile, start = tc_span_address(from);
        const uint32_t receiver = to.tensor->blocks[to.block].tile, target = tc_span_address(to);
        const tc_tile *source = &machine->memory.tiles[sender];
        const tc_tile *destination = &machine->memory.tiles[receiver];
        memmove(tc_tile_bytes(destination, target), tc_tile_bytes(source, start), size);
        uint8_t *authors =
            memmove(tc_tile_authors(destination, target), tc_tile_authors(source, start), size);
        for (size_t j = 0; j < size; j++)
            authors[j] = authors[j] && authors[j] < TC_BY_MERGE ? TC_BY_EXCHANGE : authors[j];
        if (sender != receiver)
            account(machine, tiles, sender, receiver, (tc_interval){start, start + size}, target);
    }
}
