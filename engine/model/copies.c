/* An exchange step's copies, as the compiler would schedule them: only volume costs cycles. */
#include "engine/model/copies.h"

#include "engine/ipu/machine_state.h"

#include <assert.h>
#include <inttypes.h>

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

static void report_unwritten(const tc_machine *machine, tc_copy copy, size_t offset_bytes)
{
    const tc_program *program = machine->program;
    const uint64_t offset = offset_bytes / tc_type_size(copy.from.tensor->type);
    const uint64_t index = tc_span_first(copy.from) + offset;
    tc_finding *finding = tc_findings_add(
        program->findings, TC_UNINITIALISED_READ,
        "the copy to %s on tile %" PRIu32 " reads %s on tile %" PRIu32
        ", which no earlier step has written",
        tc_tensor_name_element(copy.to.tensor, tc_span_first(copy.to) + offset).text,
        tc_span_tile(copy.to), tc_tensor_name_element(copy.from.tensor, index).text,
        tc_span_tile(copy.from));
    finding->tile = (int32_t)tc_span_tile(copy.from);
    finding->tensor = copy.from.tensor->name;
    finding->has_index = true;
    finding->index = (int64_t)index;
    tc_program_place_finding(program, tc_machine_step_number(machine), NULL, "this was in",
                             finding);
}

void tc_copies_run(tc_machine *machine, const tc_step *step)
{
    traffic tiles[TC_TILES_MAX] = {{0}};
    bool checks_sources = machine->program->has_users_steps;
    for (size_t i = 0; i < step->n_copies; i++) {
        const tc_span from = step->copies[i].from, to = step->copies[i].to;
        const uint32_t size = tc_span_bytes(from);
        assert(size == tc_span_bytes(to));
        if (size == 0)
            continue;
        const uint32_t sender = tc_span_tile(from), start = tc_span_address(from);
        const uint32_t receiver = tc_span_tile(to), target = tc_span_address(to);
        const tc_tile *source = &machine->memory.tiles[sender];
        const tc_tile *destination = &machine->memory.tiles[receiver];
        memmove(tc_tile_bytes(destination, target), tc_tile_bytes(source, start), size);
        uint8_t *authors =
            memmove(tc_tile_authors(destination, target), tc_tile_authors(source, start), size);
        const uint8_t *unwritten = checks_sources ? memchr(authors, TC_BY_NOBODY, size) : NULL;
        if (unwritten)
            report_unwritten(machine, step->copies[i], (size_t)(unwritten - authors));
        checks_sources &= !unwritten;
        for (size_t j = 0; j < size; j++)
            authors[j] = authors[j] && authors[j] < TC_BY_MERGE ? TC_BY_EXCHANGE : authors[j];
        if (sender != receiver)
            account(machine, tiles, sender, receiver, (tc_interval){start, start + size}, target);
    }
}
