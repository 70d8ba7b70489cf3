/* Gives each block an address on its tile, under its alignment and its constraints. */
#include "engine/ipu/placement.h"

#include "engine/ipu/crowding.h"
#include "engine/support/phrase.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    uint64_t data_bytes;
    uint32_t next_free;       /* 0: the tile's first address */
    uint32_t floor;           /* the least address for the tensor being placed */
    const tc_vertex *largest; /* the simulated vertex that takes most memory; or NULL */
} tile_plan;

typedef struct {
    uint32_t tile;
    uint64_t start, end;
} reservation;

typedef struct {
    tc_program *program;
    uint32_t n_tiles;
    tile_plan *tiles;
    reservation *fixed;
    size_t n_fixed;
} placer;

static uint64_t data_bytes(const tc_tensor *tensor, const tc_block *block)
{
    return block->n_elems * tc_type_size(tensor->type);
}

static uint64_t bytes_on_tile(const tc_tensor *tensor, uint32_t tile)
{
    uint64_t total = 0;
    for (size_t i = 0; i < tensor->n_blocks; i++)
        if (tensor->blocks[i].tile == tile)
            total += data_bytes(tensor, &tensor->blocks[i]);
    return total;
}

/* A tile's vertices take turns, so each has its code and state at the same addresses. */
static uint64_t kernel_end(const tc_vertex *vertex)
{
    return vertex ? vertex->kernel->footprint.state_address + vertex->state_bytes : 0;
}

static uint64_t kernel_bytes(const tc_vertex *vertex, const tc_device *device)
{
    return vertex ? kernel_end(vertex) - device->first_address : 0;
}

static tc_phrase name_kernel_sizes(const tc_vertex *vertex, const tc_device *device)
{
    tc_phrase sizes = {""};
    if (!vertex)
        return sizes;
    const tc_footprint *its = &vertex->kernel->footprint;
    tc_phrase_add(&sizes,
                  ", the kernel takes %" PRIu64 " (code %" PRIu32
                  " in memory elements of its own, constants %" PRIu32 ", stacks %" PRIu32
                  ", state %" PRIu64 ")",
                  kernel_bytes(vertex, device), its->code_bytes, its->constant_bytes,
                  its->stack_bytes, vertex->state_bytes);
    return sizes;
}

static bool vertex_uses(const tc_vertex *vertex, const tc_tensor *tensor)
{
    for (size_t i = 0; i < vertex->n_fields; i++)
        if (tc_field_tensor(&vertex->fields[i]) == tensor)
            return true;
    return !tensor;
}

static bool is_part_on(tc_span span, const tc_tensor *tensor, uint32_t tile)
{
    return span.tensor == tensor && tc_span_tile(span) == tile;
}

/* Names the first step that needs what has no room. */
static void place_at_first_use(const tc_program *program, const tc_tensor *tensor, uint32_t tile,
                               tc_finding *finding)
{
    for (size_t i = 0; i < program->n_steps; i++) {
        const tc_step *step = program->steps[i];
        const tc_vertex *user = NULL;
        bool is_copied = false;
        for (size_t j = step->n_vertices; j-- > 0;)
            if (step->vertices[j].tile == tile && vertex_uses(&step->vertices[j], tensor))
                user = &step->vertices[j];
        for (size_t j = 0; j < step->n_copies; j++)
            is_copied |= is_part_on(step->copies[j].from, tensor, tile) ||
                         is_part_on(step->copies[j].to, tensor, tile);
        if (user || is_copied) {
            tc_program_place_finding(program, i, user, "it is first used in", finding);
            return;
        }
    }
}

/* `tensor` is NULL if it is the kernel that has no room. */
static bool report_no_room(const placer *p, const tc_tensor *tensor, uint32_t tile)
{
    const tc_program *program = p->program;
    const uint32_t capacity = program->device->end_address - program->device->first_address;
    char sizes[512] = "";
    for (size_t i = 0, used = 0; i < program->n_tensors && used < sizeof sizes; i++) {
        const uint64_t n_bytes = bytes_on_tile(program->tensors[i], tile);
        if (n_bytes)
            used += (size_t)snprintf(sizes + used, sizeof sizes - used, "%s%s %" PRIu64,
                                     used ? ", " : "", program->tensors[i]->name, n_bytes);
    }
    const tile_plan *plan = &p->tiles[tile];
    const uint64_t needed = plan->data_bytes + kernel_bytes(plan->largest, program->device);
    const char *advice = needed > capacity ? NULL : program->advice_on_room;
    tc_finding *finding = tc_findings_add(
        program->findings, TC_OUT_OF_MEMORY,
        "%s does not fit tile %" PRIu32 ": the tensors there take %" PRIu64
        " bytes (%s)%s, and a tile of %s has %" PRIu32 "%s%s%s",
        tensor ? tensor->name : "the kernel", tile, plan->data_bytes, sizes[0] ? sizes : "none",
        name_kernel_sizes(plan->largest, program->device).text, program->device->name, capacity,
        needed > capacity ? "" : "; guards, alignment and memory-element rules take the difference",
        advice ? "; " : "", advice ? advice : "");
    finding->tile = (int32_t)tile;
    finding->tensor = tensor ? tensor->name : NULL;
    if (program->has_users_steps)
        place_at_first_use(program, tensor, tile, finding);
    return false;
}

/* A block at a fixed address keeps it. Its guards end where the tile does. */
static bool reserve(placer *p, const tc_tensor *tensor, tc_block *block)
{
    const tc_device *device = p->program->device;
    const uint64_t end = block->address + data_bytes(tensor, block);
    const uint64_t least = TC_MAX(device->first_address, kernel_end(p->tiles[block->tile].largest));
    if (block->address < least || end > device->end_address)
        return report_no_room(p, tensor, block->tile);
    block->guard_before = TC_MIN(block->guard_before, block->address - (uint32_t)least);
    block->guard_after = TC_MIN(block->guard_after, device->end_address - (uint32_t)end);
    p->fixed = tc_arena_grow(p->program->arena, p->fixed, p->n_fixed, sizeof *p->fixed);
    if (p->fixed)
        p->fixed[p->n_fixed++] = (reservation){block->tile, block->address - block->guard_before,
                                               end + block->guard_after};
    return p->fixed != NULL;
}

/* Raises, or with `raise` false clears, the floors that keep a tensor from its placed partners. */
static void set_floors(const placer *p, const tc_tensor *tensor, bool raise)
{
    for (size_t i = 0; i < p->program->n_apart; i++) {
        const tc_apart pair = p->program->apart[i];
        const tc_tensor *other = pair.a == tensor ? pair.b : pair.b == tensor ? pair.a : NULL;
        for (size_t j = 0; other && other != tensor && j < other->n_blocks; j++) {
            const tc_block *block = &other->blocks[j];
            if (!block->address || !block->n_elems)
                continue;
            const uint32_t last = block->address + (uint32_t)data_bytes(other, block) - 1;
            uint32_t *floor = &p->tiles[block->tile].floor;
            *floor = raise ? TC_MAX(*floor, tc_device_span_end(p->program->device, last)) : 0;
        }
    }
}

static const reservation *find_collision(const placer *p, uint32_t tile, uint64_t start,
                                         uint64_t end)
{
    for (size_t i = 0; i < p->n_fixed; i++)
        if (p->fixed[i].tile == tile && p->fixed[i].start < end && start < p->fixed[i].end)
            return &p->fixed[i];
    return NULL;
}

static bool place_block(const placer *p, const tc_tensor *tensor, tc_block *block)
{
    const tc_device *device = p->program->device;
    tile_plan *tile = &p->tiles[block->tile];
    const uint32_t floor =
        TC_MAX(tile->floor, tensor->is_interleaved ? device->interleaved_address : 0);
    for (uint64_t start = TC_MAX(tile->next_free, device->first_address);;) {
        uint64_t address = TC_MAX(start + block->guard_before, floor);
        address += (block->skew - address) & (block->align - 1);
        const uint64_t end = address + data_bytes(tensor, block) + block->guard_after;
        if (end > device->end_address)
            return report_no_room(p, tensor, block->tile);
        const reservation *in_the_way =
            find_collision(p, block->tile, address - block->guard_before, end);
        if (!in_the_way) {
            block->address = (uint32_t)address;
            tile->next_free = (uint32_t)end;
            return true;
        }
        start = in_the_way->end;
    }
}

static bool place_tensor(const placer *p, const tc_tensor *tensor)
{
    set_floors(p, tensor, true);
    for (size_t j = 0; j < tensor->n_blocks; j++)
        if (!tensor->blocks[j].address && !place_block(p, tensor, &tensor->blocks[j]))
            return false;
    set_floors(p, tensor, false);
    return true;
}

/* The interleaved region comes last in a tile, so its tensors do too. */
static bool place_tensors(const placer *p)
{
    for (int interleaved = 0; interleaved < 2; interleaved++)
        for (size_t i = 0; i < p->program->n_tensors; i++)
            if (p->program->tensors[i]->is_interleaved == interleaved &&
                !place_tensor(p, p->program->tensors[i]))
                return false;
    return true;
}

static const tc_block *find_beyond_reach(const tc_program *program, const tc_tensor **owner)
{
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_tensor *tensor = *owner = program->tensors[i];
        for (size_t j = 0; tensor->reach.end && j < tensor->n_blocks; j++)
            if (tensor->blocks[j].n_elems && tensor->blocks[j].address >= tensor->reach.end)
                return &tensor->blocks[j];
    }
    return NULL;
}

/* Starts again with the tensors that have a reach. Only a block's start must lie within it, so the
 * largest of them comes last. */
static bool place_near_ones_first(const placer *p)
{
    const tc_program *program = p->program;
    for (uint32_t tile = 0; tile < p->n_tiles; tile++)
        p->tiles[tile].next_free = (uint32_t)kernel_end(p->tiles[tile].largest);
    for (size_t i = 0; i < program->n_tensors; i++)
        for (size_t j = 0; j < program->tensors[i]->n_blocks; j++)
            program->tensors[i]->blocks[j].address = 0;
    const tc_tensor *largest = NULL;
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        if (!tensor->reach.end || tensor->is_interleaved)
            continue;
        const bool is_larger = !largest || tc_tensor_bytes(tensor) > tc_tensor_bytes(largest);
        const tc_tensor *smaller = is_larger ? largest : tensor;
        largest = is_larger ? tensor : largest;
        if (smaller && !place_tensor(p, smaller))
            return false;
    }
    return (!largest || place_tensor(p, largest)) && place_tensors(p);
}

static bool bring_within_reach(const placer *p)
{
    const tc_tensor *tensor;
    if (!find_beyond_reach(p->program, &tensor))
        return true;
    if (!p->n_fixed && !place_near_ones_first(p))
        return false;
    const tc_block *block = find_beyond_reach(p->program, &tensor);
    if (!block)
        return true;
    tc_finding *finding = tc_findings_add(
        p->program->findings, TC_OUT_OF_MEMORY,
        "%s lies at %#" PRIx32 " on tile %" PRIu32 ", but its layout, %s, reaches only addresses "
        "below %#" PRIx32 ", and %s; use a layout that reaches further, such as ONE_PTR",
        tensor->name, block->address, block->tile, tensor->reach.layout, tensor->reach.end,
        tensor->is_interleaved ? "those are not interleaved" : "there is no room for it there");
    finding->tile = (int32_t)block->tile;
    finding->tensor = tensor->name;
    return false;
}

static bool count_if_simulated(const placer *p, const tc_vertex *vertex)
{
    if (!vertex || !vertex->state)
        return false;
    const tc_vertex **largest = &p->tiles[vertex->tile].largest;
    if (kernel_end(vertex) > kernel_end(*largest))
        *largest = vertex;
    return true;
}

/* Returns whether the program has any. */
static bool count_simulated_vertices(const placer *p)
{
    const tc_program *program = p->program;
    bool has_any = count_if_simulated(p, program->reference);
    for (size_t i = 0; i < program->n_steps; i++)
        for (size_t j = 0; j < program->steps[i]->n_vertices; j++)
            has_any |= count_if_simulated(p, &program->steps[i]->vertices[j]);
    return has_any;
}

/* What crowding leaves unplaced is then placed as in any other program. */
static bool crowd_behind_kernels(const placer *p)
{
    const tc_device *device = p->program->device;
    uint32_t *first_free = TC_NEW(p->program->arena, uint32_t, p->n_tiles);
    for (uint32_t tile = 0; first_free && tile < p->n_tiles; tile++) {
        const uint64_t end = TC_MAX(kernel_end(p->tiles[tile].largest), device->first_address);
        if (end > device->end_address)
            return report_no_room(p, NULL, tile);
        first_free[tile] = p->tiles[tile].next_free = (uint32_t)end;
    }
    if (first_free)
        tc_crowding_place(p->program, first_free);
    return !p->program->arena->failed;
}

static void note_spill(const tc_program *program)
{
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        for (size_t j = 0; !tensor->is_interleaved && j < tensor->n_blocks; j++) {
            const tc_block *block = &tensor->blocks[j];
            if (!block->n_elems ||
                block->address + data_bytes(tensor, block) <= program->device->interleaved_address)
                continue;
            tc_findings_add(program->findings, TC_NOTE,
                            "%s spills into interleaved memory for lack of room, so this case may "
                            "not show a missing 'interleaved'",
                            tensor->name);
            return;
        }
    }
}

bool tc_placement_assign(tc_program *program, uint64_t *max_tile_bytes)
{
    placer p = {.program = program, .n_tiles = tc_program_count_used_tiles(program)};
    *max_tile_bytes = 0;
    if (!(p.tiles = TC_NEW(program->arena, tile_plan, p.n_tiles)))
        return false;
    const bool has_assembly = count_simulated_vertices(&p);
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        for (size_t j = 0; j < tensor->n_blocks; j++) {
            tc_block *block = &tensor->blocks[j];
            p.tiles[block->tile].data_bytes += data_bytes(tensor, block);
            if (p.tiles[block->tile].data_bytes > *max_tile_bytes)
                program->fullest_tile = block->tile;
            *max_tile_bytes = TC_MAX(*max_tile_bytes, p.tiles[block->tile].data_bytes);
            if (block->address && !reserve(&p, tensor, block))
                return false;
        }
    }
    if ((has_assembly && !crowd_behind_kernels(&p)) || !place_tensors(&p) ||
        !bring_within_reach(&p))
        return false;
    if (has_assembly)
        note_spill(program);
    return true;
}
