/* Turns a mapping into a tensor's blocks, and finds an element among them. */
#include "engine/ipu/spread.h"

#include "engine/ipu/machine.h"

enum { WORD_BYTES = 4 };

static uint64_t locate_in_part(const tc_tensor *tensor, const tc_block *block, uint64_t offset,
                               uint64_t *run)
{
    const tc_mapping *mapping = tensor->context;
    const uint32_t tiles_on = block->tile < mapping->first_tile ? mapping->n_tiles : 0;
    return tc_mapping_locate(mapping, block->tile + tiles_on - mapping->first_tile, offset, run);
}

tc_tensor *tc_spread_add_tensor(tc_program *program, tc_tensor tensor, const tc_mapping *mapping)
{
    if (tensor.rank == 0) {
        tensor.rank = mapping->rank;
        memcpy(tensor.shape, mapping->shape, sizeof tensor.shape);
    }
    tensor.locate = locate_in_part;
    tensor.context = tc_arena_copy(program->arena, mapping, sizeof *mapping);
    tc_tensor *added = tc_program_add_tensor(program, &tensor);
    const uint32_t align = TC_MAX(tc_type_size(tensor.type), WORD_BYTES);
    for (uint32_t part = 0; part < mapping->n_parts; part++) {
        const uint64_t n_elems = mapping->n_rows * tc_mapping_columns(mapping, part);
        tc_program_add_block(program, added,
                             tc_block_weakest(tc_mapping_tile(mapping, part), n_elems, align));
    }
    return program->arena->failed ? NULL : added;
}

tc_step *tc_spread_add_exchange(tc_program *program, const char *name)
{
    tc_program_add_step(program, TC_STEP_SYNC, "sync");
    return tc_program_add_step(program, TC_STEP_EXCHANGE, name);
}

const tc_span *tc_spread_broadcast(tc_program *program, tc_step *exchange, tc_tensor *source,
                                   uint32_t first_tile, uint32_t n_copies)
{
    tc_span *spans = TC_NEW(program->arena, tc_span, n_copies);
    if (program->arena->failed)
        return NULL;
    const tc_span original = tc_span_block(source, 0);
    tc_block block = source->blocks[0];
    const uint32_t home = block.tile;
    const bool reaches_home = (home + program->n_tiles - first_tile) % program->n_tiles < n_copies;
    const tc_tensor declared = {.name = tc_arena_printf(program->arena, "%s-copies", source->name),
                                .type = source->type,
                                .role = TC_ROLE_SCRATCH,
                                .rank = 2,
                                .shape = {n_copies - reaches_home, source->n_elems}};
    tc_tensor *copies = declared.shape[0] ? tc_program_add_tensor(program, &declared) : NULL;
    for (uint32_t i = 0, n_blocks = 0; i < n_copies; i++) {
        block.tile = (first_tile + i) % program->n_tiles;
        spans[i] = original;
        if (block.tile == home)
            continue;
        tc_program_add_block(program, copies, block);
        spans[i].tensor = copies;
        spans[i].block = n_blocks++;
        tc_program_add_copy(program, exchange, original, spans[i]);
    }
    return program->arena->failed ? NULL : spans;
}

/* Runs can be single elements, so they are walked as the step runs, not listed as copies. */
typedef struct {
    const tc_tensor *from, *to;
    uint64_t *sent_words; /* so far, by part of `from` */
    struct {
        uint64_t size_bytes;
        uint32_t from_address, to_address;
    } * messages; /* to the part of `to` being filled, by part of `from` */
} rearrangement;

static void fill_part(tc_machine *machine, const rearrangement *r, const tc_block *target)
{
    const uint32_t size = tc_type_size(r->to->type);
    uint64_t run;
    for (uint64_t offset = 0; offset < target->n_elems; offset += run) {
        const tc_mapped found =
            tc_mapping_find(r->from->context, tc_tensor_locate(r->to, target, offset, &run));
        const tc_block *source = &r->from->blocks[found.part];
        const uint32_t from_address = source->address + (uint32_t)found.offset * size;
        const uint32_t to_address = target->address + (uint32_t)offset * size;
        run = TC_MIN(run, found.run);
        tc_machine_store(machine, target->tile, to_address,
                         tc_machine_bytes(machine, source->tile, from_address, run * size),
                         run * size, TC_BY_EXCHANGE);
        if (r->messages[found.part].size_bytes == 0) {
            r->messages[found.part].from_address = from_address;
            r->messages[found.part].to_address = to_address;
        }
        r->messages[found.part].size_bytes += run * size;
    }
}

/* What passes between two tiles is traced as one message. Returns the words received. */
static uint64_t trace_messages(tc_machine *machine, const rearrangement *r, uint32_t receiver)
{
    uint64_t received_words = 0;
    for (size_t part = 0; part < r->from->n_blocks; part++) {
        const uint32_t sender = r->from->blocks[part].tile;
        const uint32_t n_words = (uint32_t)tc_ceil_div(r->messages[part].size_bytes, WORD_BYTES);
        r->messages[part].size_bytes = 0;
        if (n_words == 0 || sender == receiver)
            continue;
        const int64_t sent_at = (int64_t)r->sent_words[part], received_at = (int64_t)received_words;
        tc_machine_add_event(machine, (tc_event){TC_EVENT_SEND, sender, (int32_t)receiver,
                                                 r->messages[part].from_address, n_words, sent_at,
                                                 received_at, false});
        tc_machine_add_event(machine, (tc_event){TC_EVENT_RECEIVE, receiver, (int32_t)sender,
                                                 r->messages[part].to_address, n_words, received_at,
                                                 sent_at, false});
        r->sent_words[part] += n_words;
        received_words += n_words;
    }
    return received_words;
}

static uint64_t rearrange(tc_machine *machine, void *context)
{
    const rearrangement *r = context;
    uint64_t most_words = 0;
    memset(r->sent_words, 0, r->from->n_blocks * sizeof *r->sent_words);
    for (size_t part = 0; part < r->to->n_blocks; part++) {
        fill_part(machine, r, &r->to->blocks[part]);
        const uint64_t received_words = trace_messages(machine, r, r->to->blocks[part].tile);
        most_words = TC_MAX(most_words, received_words);
    }
    for (size_t part = 0; part < r->from->n_blocks; part++)
        most_words = TC_MAX(most_words, r->sent_words[part]);
    return most_words * WORD_BYTES / TC_EXCHANGE_BYTES_PER_CYCLE;
}

void tc_spread_rearrange(tc_program *program, tc_step *exchange, const tc_tensor *from,
                         const tc_tensor *to)
{
    rearrangement *r = TC_NEW(program->arena, rearrangement, 1);
    if (program->arena->failed)
        return;
    r->from = from;
    r->to = to;
    r->sent_words = TC_NEW(program->arena, uint64_t, from->n_blocks);
    r->messages = tc_arena_array(program->arena, from->n_blocks, sizeof *r->messages);
    exchange->exchange = rearrange;
    exchange->context = r;
    exchange->moved_from = from;
    exchange->moved_to = to;
}
