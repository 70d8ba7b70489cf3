/* Prints the tables of `show --profile`: cycles by step, and memory by tile and by tensor. */
#include "engine/support/escape.h"
#include "tools/show/show.h"
#include "tools/wording/record.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TILES_SHOWN = 8 };

static size_t count_busy_tiles(const tc_step_outcome *step)
{
    bool is_busy[TC_TILES_MAX] = {false};
    for (size_t i = 0; i < step->n_activities; i++)
        is_busy[step->activities[i].tile] = true;
    for (size_t i = 0; i < step->n_events; i++)
        is_busy[step->events[i].tile] = true;
    size_t n_busy = 0;
    for (size_t tile = 0; tile < TC_TILES_MAX; tile++)
        n_busy += is_busy[tile];
    return n_busy;
}

void tc_show_cycles(FILE *out, const tc_record *record)
{
    const tc_outcome *outcome = &record->outcome;
    if (!outcome->has_cycles) {
        fputs(
            "Cycles: no estimate; the model has cycles only for built-in kernels and for assembly "
            "that it ran\n",
            out);
        return;
    }
    const tc_cycles_origin origin = outcome->cycles_origin;
    fprintf(out, "Cycles: %" PRIu64 " (%s, not a measurement)\n", outcome->cycles,
            origin == TC_CYCLES_ESTIMATED ? "the model's estimate"
                                          : tc_cycles_origins[origin].adjective);
    if (record->n_pieces > 1)
        fprintf(out, "  That is the total of %" PRIu64 " pieces. One of them:\n", record->n_pieces);
    uint64_t total = 0;
    for (size_t i = 0; i < outcome->n_steps; i++)
        total += outcome->steps[i].cycles;
    fprintf(out, "  %4s  %-8s  %10s  %6s  %6s  %s\n", "step", "kind", "cycles", "share", "tiles",
            "name");
    for (size_t i = 0; i < outcome->n_steps; i++) {
        const tc_step_outcome *step = &outcome->steps[i];
        tc_print(out, "  %4zu  %-8s  %10" PRIu64 "  %5.1f%%  %5zu%c  %s", i,
                 tc_step_kind_names[step->kind], step->cycles, tc_percent(step->cycles, total),
                 count_busy_tiles(step), step->n_dropped_events ? '+' : ' ', step->name);
        if (origin == TC_CYCLES_MIXED && step->cycles > 0)
            fprintf(out, " (%s)", tc_cycles_origins[tc_steps_cycles_origin(step, 1)].adjective);
        fputc('\n', out);
    }
}

typedef struct {
    uint32_t tile;
    uint64_t size_bytes;
} tile_load;

static int fullest_first(const void *left, const void *right)
{
    const tile_load *a = left, *b = right;
    if (a->size_bytes != b->size_bytes)
        return a->size_bytes > b->size_bytes ? -1 : 1;
    return (a->tile > b->tile) - (a->tile < b->tile);
}

/* Adds the tensor's bytes to each tile's, and returns their sum. */
static uint64_t add_loads(const tc_record_tensor *tensor, tile_load loads[TC_TILES_MAX])
{
    uint64_t total = 0;
    for (size_t i = 0; i < tensor->n_blocks; i++) {
        const tc_block *block = &tensor->blocks[i];
        const uint64_t size_bytes = block->n_elems * tc_type_size(tensor->type);
        loads[block->tile].tile = block->tile;
        loads[block->tile].size_bytes += size_bytes;
        total += size_bytes;
    }
    return total;
}

/* Returns how many tiles hold something. */
static size_t rank_loads(tile_load loads[TC_TILES_MAX])
{
    qsort(loads, TC_TILES_MAX, sizeof *loads, fullest_first);
    size_t n_used = 0;
    while (n_used < TC_TILES_MAX && loads[n_used].size_bytes > 0)
        n_used++;
    return n_used;
}

static void show_tile(FILE *out, const tc_record *record, tile_load load)
{
    fprintf(out, "  %6" PRIu32 "  %10" PRIu64, load.tile, load.size_bytes);
    const char *separator = "  ";
    for (size_t i = 0; i < record->n_tensors; i++) {
        tile_load loads[TC_TILES_MAX] = {{0}};
        add_loads(&record->tensors[i], loads);
        if (loads[load.tile].size_bytes == 0)
            continue;
        tc_print(out, "%s%s %" PRIu64, separator, record->tensors[i].name,
                 loads[load.tile].size_bytes);
        separator = ", ";
    }
    fputc('\n', out);
}

static void show_tensor_loads(FILE *out, const tc_record *record)
{
    fprintf(out, "\n  %10s  %6s  %8s  %14s  %s\n", "bytes", "tiles", "regions", "most on a tile",
            "tensor");
    for (size_t i = 0; i < record->n_tensors; i++) {
        const tc_record_tensor *tensor = &record->tensors[i];
        tile_load loads[TC_TILES_MAX] = {{0}};
        const uint64_t total = add_loads(tensor, loads);
        const size_t n_used = rank_loads(loads);
        tc_print(out, "  %10" PRIu64 "  %6zu  %8zu  %14" PRIu64 "  %s\n", total, n_used,
                 tensor->n_blocks, loads[0].size_bytes, tensor->name);
    }
}

void tc_show_tile_total(FILE *out, const tc_record *record)
{
    const tc_tile_total total = record->tile_total;
    if (total.is_known)
        fprintf(out, "  fullest tile with state and code: %" PRIu64 " bytes (%s)\n",
                tc_tile_total_bytes(total), tc_tile_total_describe(total).text);
}

void tc_show_memory(FILE *out, const tc_record *record)
{
    tile_load loads[TC_TILES_MAX] = {{0}};
    uint64_t total = 0;
    for (size_t i = 0; i < record->n_tensors; i++)
        total += add_loads(&record->tensors[i], loads);
    const size_t n_used = rank_loads(loads);
    fprintf(out, "Memory: %" PRIu64 " bytes on %zu tile%s, guards apart\n", total, n_used,
            tc_plural(n_used));
    if (n_used == 0)
        return;
    const double mean = (double)total / (double)n_used;
    fprintf(out,
            "  balance: fullest %" PRIu64 ", mean %.0f, emptiest %" PRIu64
            " bytes; the fullest tile holds %.2f times the mean\n",
            loads[0].size_bytes, mean, loads[n_used - 1].size_bytes,
            (double)loads[0].size_bytes / mean);
    tc_show_tile_total(out, record);
    fprintf(out, "\n  %6s  %10s  %s\n", "tile", "bytes", "tensors");
    for (size_t i = 0; i < TC_MIN(n_used, TILES_SHOWN); i++)
        show_tile(out, record, loads[i]);
    show_tensor_loads(out, record);
}
