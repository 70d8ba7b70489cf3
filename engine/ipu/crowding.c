/* Sorts tensors into as few crowds as `apart` allows, and puts each crowd into one memory element.
 * In interleaved memory, read "element" as a pair of them. */
#include "engine/ipu/crowding.h"

#include <stdlib.h>

enum { INTERLEAVE_BYTES = 8 };

typedef struct {
    const tc_tensor *tensor;
    tc_block *block;
    uint32_t crowd; /* counted separately in plain and in interleaved memory */
    bool may_join_next;
    uint64_t row, size_bytes;
    uint64_t address; /* in the plan that is being tried */
} piece;

/* The pieces of one crowd on one tile. */
typedef struct {
    piece *first, *end;
} crowd;

static const tc_tensor *rival_in(tc_apart pair, const tc_tensor *tensor)
{
    const tc_tensor *other = pair.a == tensor ? pair.b : pair.b == tensor ? pair.a : tensor;
    return other != tensor && other->is_interleaved == tensor->is_interleaved ? other : NULL;
}

/* Each tensor joins the first crowd that has no rival of it. NULL: out of memory. */
static uint32_t *choose_crowds(const tc_program *program)
{
    uint32_t *crowds = TC_NEW(program->arena, uint32_t, program->n_tensors);
    const tc_tensor **shut_to = TC_NEW(program->arena, const tc_tensor *, program->n_tensors);
    for (size_t i = 0; crowds && shut_to && i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        for (size_t j = 0; j < program->n_apart; j++) {
            const tc_tensor *rival = rival_in(program->apart[j], tensor);
            if (rival && rival->number < i)
                shut_to[crowds[rival->number]] = tensor;
        }
        while (shut_to[crowds[i]] == tensor)
            crowds[i]++;
    }
    return shut_to ? crowds : NULL;
}

static bool may_join_next(const tc_program *program, const uint32_t *crowds,
                          const tc_tensor *tensor)
{
    for (size_t i = 0; i < program->n_apart; i++) {
        const tc_tensor *rival = rival_in(program->apart[i], tensor);
        if (rival && crowds[rival->number] == crowds[tensor->number] + 1)
            return false;
    }
    return true;
}

/* If a crowd outgrows its element, rows of one number still meet, and small tensors still do. */
static int in_placing_order(const void *left, const void *right)
{
    const piece *a = left, *b = right;
    const uint64_t keys[][2] = {
        {a->block->tile, b->block->tile},
        {a->tensor->is_interleaved, b->tensor->is_interleaved},
        {a->crowd, b->crowd},
        {a->row, b->row},
        {a->size_bytes, b->size_bytes},
        {a->tensor->number, b->tensor->number},
    };
    for (size_t i = 0; i < TC_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return (a->block > b->block) - (a->block < b->block);
}

/* Running out of memory gives none. */
static crowd list_pieces(const tc_program *program)
{
    size_t n_blocks = 0;
    for (size_t i = 0; i < program->n_tensors; i++)
        n_blocks += program->tensors[i]->n_blocks;
    const uint32_t *crowds = choose_crowds(program);
    piece *first = TC_NEW(program->arena, piece, n_blocks), *end = first;
    if (!crowds || !first)
        return (crowd){0};
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        const bool may_join = may_join_next(program, crowds, tensor);
        for (size_t j = 0; j < tensor->n_blocks; j++)
            *end++ = (piece){tensor,
                             &tensor->blocks[j],
                             crowds[i],
                             may_join,
                             .row = tensor->has_rows ? j : 0,
                             .size_bytes = tensor->blocks[j].n_elems * tc_type_size(tensor->type)};
    }
    qsort(first, n_blocks, sizeof *first, in_placing_order);
    return (crowd){first, end};
}

/* Empty at `end`. */
static crowd crowd_from(piece *first, const piece *end)
{
    crowd found = {first, first};
    while (found.end < end && found.end->crowd == first->crowd &&
           found.end->tensor->is_interleaved == first->tensor->is_interleaved)
        found.end++;
    return found;
}

static uint64_t element_end(const tc_device *device, uint64_t address)
{
    return address < device->end_address ? tc_device_span_end(device, (uint32_t)address) : address;
}

/* Interleaved blocks meet in one element only if they start at the same bit 3. Alignment fixes
 * that bit for some blocks, and the others follow the first of those. */
static uint64_t common_phase(crowd c)
{
    for (const piece *it = c.first; it < c.end; it++)
        if (it->block->align > INTERLEAVE_BYTES)
            return it->block->skew & INTERLEAVE_BYTES;
    return 0;
}

/* Packs a crowd from `start`, and returns where its last guard ends. */
static uint64_t pack(crowd c, uint64_t start)
{
    const uint64_t phase = common_phase(c);
    for (piece *it = c.first; it < c.end; it++) {
        const tc_block *block = it->block;
        it->address = start + block->guard_before;
        it->address += (block->skew - it->address) & (block->align - 1);
        if (it->tensor->is_interleaved && block->align <= INTERLEAVE_BYTES)
            it->address += (it->address ^ phase) & INTERLEAVE_BYTES;
        start = it->address + it->size_bytes + block->guard_after;
    }
    return start;
}

static void swap(piece *a, piece *b)
{
    const piece kept = *a;
    *a = *b;
    *b = kept;
}

/* A tensor that may share with either of two crowds lies across the border between their elements,
 * so that it meets both. Returns the end of the second crowd, or 0 if they cannot lie like that. */
static uint64_t pack_bridged(crowd c, crowd next, uint64_t start, const tc_device *device)
{
    piece *bridge = NULL, *last = c.end - 1;
    uint64_t period = 2 * INTERLEAVE_BYTES; /* a shift by this keeps every alignment */
    for (piece *it = c.first; it < c.end; it++) {
        period = TC_MAX(period, it->block->align);
        if (it->may_join_next && (!bridge || it->size_bytes >= bridge->size_bytes))
            bridge = it;
    }
    if (!bridge || next.first == next.end || next.first->crowd != c.first->crowd + 1 ||
        next.first->tensor->is_interleaved != c.first->tensor->is_interleaved)
        return 0;
    swap(bridge, last);
    const uint64_t border = element_end(device, start);
    pack(c, start);
    const uint64_t middle = last->address + last->size_bytes / 2;
    if (middle <= border) {
        const uint64_t end = pack(next, pack(c, start + (border - middle) / period * period));
        if (last->address + last->size_bytes > border && end <= element_end(device, border))
            return end;
    }
    swap(bridge, last);
    return 0;
}

typedef struct {
    bool fits;
    const piece *outgrown; /* the first that leaves the element that its crowd shares */
    bool spills;           /* a block lies in interleaved memory without having asked for it */
} plan;

static const piece *find_outgrown(crowd c, const tc_device *device)
{
    const piece *earliest = NULL, *outside = NULL;
    bool has_two_tensors = false;
    for (const piece *it = c.first; it < c.end; it++) {
        if (!it->size_bytes)
            continue;
        earliest = earliest ? earliest : it;
        has_two_tensors |= it->tensor != earliest->tensor;
        if (!outside && it->address + it->size_bytes > element_end(device, earliest->address))
            outside = it;
    }
    return has_two_tensors ? outside : NULL;
}

/* No declaration can keep a tensor from the kernel's constants, stacks and state. So unless memory
 * `is_short`, tensors start in a new element. */
static plan try_plan(crowd tile, uint64_t start, bool is_short, const tc_device *device)
{
    plan result = {0};
    for (crowd c = crowd_from(tile.first, tile.end); c.first < tile.end;
         c = crowd_from(c.end, tile.end)) {
        if (c.first > tile.first || !is_short)
            start = element_end(device, start - 1);
        if (c.first->tensor->is_interleaved)
            start = TC_MAX(start, device->interleaved_address);
        const crowd next = crowd_from(c.end, tile.end);
        const uint64_t bridged_end = is_short ? 0 : pack_bridged(c, next, start, device);
        start = bridged_end ? bridged_end : pack(c, start);
        if (bridged_end)
            c = next;
        else if (!result.outgrown)
            result.outgrown = find_outgrown(c, device);
    }
    for (const piece *it = tile.first; it < tile.end; it++)
        result.spills |= !it->tensor->is_interleaved &&
                         it->address + it->size_bytes > device->interleaved_address;
    result.fits = start <= device->end_address;
    return result;
}

static plan place_tile(crowd tile, uint32_t first_free, const tc_device *device)
{
    for (const piece *it = tile.first; it < tile.end; it++)
        if (it->block->address)
            return (plan){0};
    plan chosen = try_plan(tile, first_free, false, device);
    if (!chosen.fits || chosen.spills)
        chosen = try_plan(tile, first_free, true, device);
    if (!chosen.fits)
        return (plan){0};
    for (const piece *it = tile.first; it < tile.end; it++)
        it->block->address = (uint32_t)it->address;
    return chosen;
}

void tc_crowding_place(tc_program *program, const uint32_t *first_free)
{
    const crowd all = list_pieces(program);
    const piece *outgrown = NULL;
    for (crowd tile = {all.first, all.first}; tile.first != all.end; tile.first = tile.end) {
        const uint32_t number = tile.first->block->tile;
        while (tile.end < all.end && tile.end->block->tile == number)
            tile.end++;
        const plan chosen = place_tile(tile, first_free[number], program->device);
        outgrown = outgrown ? outgrown : chosen.outgrown;
    }
    if (outgrown)
        tc_findings_add(program->findings, TC_NOTE,
                        "%s spills out of the memory element that it shares with other tensors, "
                        "so this case may not show a missing 'apart'",
                        outgrown->tensor->name);
}
