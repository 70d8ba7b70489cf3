#include "engine/judge/blame.h"

#include <inttypes.h>

tc_blame tc_blame_address(tc_machine *machine, uint32_t tile, uint32_t address)
{
    tc_blame blame = {.tile = (int32_t)tile};
    blame.source = tc_machine_last_store(machine, tile, address, &blame.worker);
    const uint8_t *author = tc_machine_authors(machine, tile, address, 1);
    if (blame.source.file)
        snprintf(blame.text, sizeof blame.text, "; stored by worker %" PRId32 " at %s:%" PRIu32,
                 blame.worker, blame.source.file, blame.source.line);
    else if (blame.worker >= 0)
        snprintf(blame.text, sizeof blame.text, "; stored by worker %" PRId32, blame.worker);
    else if (author && *author == TC_BY_EXCHANGE)
        snprintf(blame.text, sizeof blame.text, "; stored by the exchange");
    return blame;
}

tc_blame tc_blame_element(tc_machine *machine, const tc_tensor *tensor, uint64_t index)
{
    for (size_t i = 0; i < tensor->n_blocks; i++) {
        const tc_block *block = &tensor->blocks[i];
        for (uint64_t offset = 0, run; offset < block->n_elems; offset += run) {
            const uint64_t into_run = index - tc_tensor_locate(tensor, block, offset, &run);
            if (into_run < run)
                return tc_blame_address(machine, block->tile,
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
