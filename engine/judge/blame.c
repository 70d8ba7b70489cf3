/* Finds the context and the source line of the last store to a byte. */
#include "engine/judge/blame.h"

#include <inttypes.h>

tc_blame tc_blame_address(const tc_model *model, uint32_t tile, uint32_t address)
{
    tc_blame blame = {.tile = (int32_t)tile, .worker = -1};
    const uint8_t *author = tc_machine_authors(model->machine, tile, address, 1);
    if (author && *author == TC_BY_EXCHANGE)
        tc_phrase_add(&blame.clause, "; stored by the exchange");
    if (!author || *author < TC_BY_WORKER)
        return blame;
    blame.worker = *author % TC_BY_WORKER;
    tc_phrase more = {""};
    blame.source = tc_checker_last_store(model->checker, tile, address, &more);
    tc_phrase_add(&blame.clause, "; stored by %s", tc_context_names[blame.worker]);
    if (blame.source.file)
        tc_phrase_add(&blame.clause, " at %s:%" PRIu32 "%s", blame.source.file, blame.source.line,
                      more.text);
    return blame;
}

tc_blame tc_blame_element(const tc_model *model, const tc_tensor *tensor, uint64_t index)
{
    for (size_t i = 0; i < tensor->n_blocks; i++) {
        const tc_block *block = &tensor->blocks[i];
        for (uint64_t offset = 0, run; offset < block->n_elems; offset += run) {
            const uint64_t into_run = index - tc_tensor_locate(tensor, block, offset, &run);
            if (into_run < run)
                return tc_blame_address(model, block->tile,
                                        block->address + (uint32_t)(offset + into_run) *
                                                             tc_type_size(tensor->type));
        }
    }
    return (tc_blame){.tile = -1, .worker = -1};
}

void tc_blame_apply(const tc_blame *blame, const tc_tensor *tensor, int64_t index,
                    tc_finding *finding)
{
    finding->tile = blame->tile;
    finding->worker = blame->worker;
    finding->source = blame->source;
    finding->tensor = tensor->name;
    finding->has_index = true;
    finding->index = (int64_t)tensor->piece_start + index;
}
