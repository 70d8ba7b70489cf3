/* Finds the tile, the context and the source line of the last store to a byte. */
#include "engine/judge/blame.h"

#include "engine/judge/step_blame.h"

#include <inttypes.h>

/* `lead_in` comes before the name of the context, if one stored the byte. */
static tc_blame blame_byte(const tc_model *model, uint32_t tile, uint32_t address,
                           const char *lead_in)
{
    tc_blame blame = {.tile = (int32_t)tile, .worker = -1, .step = TC_NO_STEP};
    const uint8_t *author = tc_machine_authors(model->machine, tile, address, 1);
    if (author && *author > TC_BY_HOST && tc_machine_program(model->machine)->has_users_steps)
        return tc_step_blame_byte(model, tile, address, *author);
    if (author && *author == TC_BY_EXCHANGE)
        tc_phrase_add(&blame.clause, "; stored by the exchange");
    if (!author || *author < TC_BY_WORKER)
        return blame;
    blame.worker = *author % TC_BY_WORKER;
    tc_phrase more = {""};
    blame.source = tc_checker_last_store(model->checker, tile, address, &more);
    blame.moment = tc_checker_last_store_moment(model->checker, tile, address);
    tc_phrase_add(&blame.clause, "; %s %s", lead_in, tc_context_names[blame.worker]);
    if (blame.source.file)
        tc_phrase_add(&blame.clause, " at %s:%" PRIu32 "%s", blame.source.file, blame.source.line,
                      more.text);
    if (tc_checker_spans_tiles(model->checker))
        tc_phrase_add(&blame.clause, " on tile %" PRIu32, tile);
    return blame;
}

tc_blame tc_blame_address(const tc_model *model, uint32_t tile, uint32_t address)
{
    return blame_byte(model, tile, address, "stored by");
}

static tc_blame blame_element(const tc_model *model, const tc_tensor *tensor, uint64_t index,
                              const char *lead_in)
{
    for (size_t i = 0; i < tensor->n_blocks; i++) {
        const tc_block *block = &tensor->blocks[i];
        for (uint64_t offset = 0, run; offset < block->n_elems; offset += run) {
            const uint64_t into_run = index - tc_tensor_locate(tensor, block, offset, &run);
            if (into_run < run)
                return blame_byte(model, block->tile,
                                  block->address +
                                      (uint32_t)(offset + into_run) * tc_type_size(tensor->type),
                                  lead_in);
        }
    }
    return (tc_blame){.tile = -1, .worker = -1, .step = TC_NO_STEP};
}

/* If the program ends by moving the tensor into place, the fault lies where it came from. */
tc_blame tc_blame_element(const tc_model *model, const tc_tensor *tensor, uint64_t index)
{
    const tc_program *program = tc_machine_program(model->machine);
    const tc_step *last = program->n_steps ? program->steps[program->n_steps - 1] : NULL;
    if (last && last->moved_to == tensor) {
        const tc_blame earlier = blame_element(model, last->moved_from, index,
                                               "stored by the exchange, and before that by");
        if (earlier.worker >= 0)
            return earlier;
    }
    return blame_element(model, tensor, index, "stored by");
}

tc_blame tc_blame_neighbour(const tc_model *model, const tc_tensor *tensor, uint64_t index,
                            uint64_t neighbour)
{
    const tc_blame stored = tc_blame_element(model, tensor, neighbour);
    tc_blame blame = {tc_blame_element(model, tensor, index).tile, -1, stored.source,
                      .step = TC_NO_STEP};
    if (stored.worker < 0)
        return blame;
    const char *by_whom = stored.clause.text + strlen("; ");
    if (neighbour == index)
        tc_phrase_add(&blame.clause, "; its written part was %s", by_whom);
    else
        tc_phrase_add(&blame.clause, "; the nearest written element, %s, was %s",
                      tc_tensor_name_element(tensor, neighbour).text, by_whom);
    return blame;
}

void tc_blame_apply(const tc_blame *blame, const tc_tensor *tensor, int64_t index,
                    tc_finding *finding)
{
    finding->tile = blame->tile;
    finding->worker = blame->worker;
    finding->source = blame->source;
    finding->has_step = blame->step != TC_NO_STEP;
    finding->step = finding->has_step ? (uint32_t)blame->step : 0;
    finding->vertex = blame->vertex;
    finding->moment = blame->moment;
    finding->tensor = tensor->name;
    finding->has_index = true;
    finding->index = (int64_t)tensor->piece_start + index;
}
