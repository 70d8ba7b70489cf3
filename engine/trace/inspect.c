/* Looks things up in a record, and works out from its steps what stored a byte last. */
#include "engine/trace/inspect.h"

#include "engine/ipu/guard.h"
#include "engine/numeric/element.h"

static bool is_named(const char *own, const char *name)
{
    return own[0] == name[0] && strcmp(own, name) == 0;
}

const tc_record_tensor *tc_record_find_tensor(const tc_record *record, const char *name)
{
    for (size_t i = 0; i < record->n_tensors; i++)
        if (is_named(record->tensors[i].name, name))
            return &record->tensors[i];
    return NULL;
}

const char *tc_record_find_param(const tc_record *record, const char *name)
{
    for (size_t i = 0; i < record->n_params; i++)
        if (is_named(record->params[i].name, name))
            return record->params[i].value;
    return NULL;
}

const tc_record_bytes *tc_record_last_values(const tc_record_tensor *tensor)
{
    bool is_unchanged = tensor->role == TC_ROLE_IN && !tc_record_has_values(&tensor->final);
    return is_unchanged ? &tensor->initial : &tensor->final;
}

const uint8_t *tc_record_chunk(const tc_record_bytes *values, size_t chunk)
{
    if (values->whole)
        return values->whole + chunk * TC_CHUNK_BYTES;
    return values->chunks ? values->chunks[chunk].bytes : NULL;
}

bool tc_record_elements_match(const tc_record_tensor *tensor, uint64_t a, uint64_t b)
{
    return a == b || (!tensor->is_copied && tc_element_is_nan(tensor->type, a) &&
                      tc_element_is_nan(tensor->type, b));
}

const tc_block *tc_record_block_of(const tc_record_tensor *tensor, uint64_t index)
{
    for (size_t i = 0; tensor->is_in_order && i < tensor->n_blocks; i++) {
        const tc_block *block = &tensor->blocks[i];
        if (index >= block->first && index - block->first < block->n_elems)
            return block;
    }
    return NULL;
}

static bool range_covers(const tc_range *range, int64_t offset)
{
    if (offset < range->start || range->count == 0)
        return false;
    uint64_t into = (uint64_t)(offset - range->start);
    uint64_t run = range->stride ? TC_MIN(into / range->stride, range->count - 1) : 0;
    return into - run * range->stride < range->length;
}

static bool event_covers(const tc_event *event, uint32_t tile, int64_t address)
{
    return event->kind == TC_EVENT_RECEIVE && event->tile == tile && address >= event->address &&
           address < event->address + 4 * (int64_t)event->n_words;
}

tc_origin tc_record_last_store(const tc_record *record, const tc_record_tensor *tensor,
                               const tc_block *block, int64_t offset)
{
    int64_t address =
        block->address + offset - (int64_t)(block->first * tc_type_size(tensor->type));
    for (size_t i = record->outcome.n_steps; i-- > 0;) {
        const tc_step_outcome *step = &record->outcome.steps[i];
        for (size_t j = step->n_ranges; j-- > 0;) {
            const tc_range *range = &step->ranges[j];
            if (range->is_write && &record->tensors[range->tensor] == tensor &&
                &tensor->blocks[range->block] == block && range_covers(range, offset))
                return (tc_origin){(int64_t)i, (int32_t)block->tile, (int32_t)range->worker};
        }
        for (size_t j = 0; j < step->n_events; j++)
            if (event_covers(&step->events[j], block->tile, address))
                return (tc_origin){(int64_t)i, (int32_t)block->tile, -1};
        if (step->n_dropped_ranges > 0 || step->n_dropped_events > 0)
            break; /* the store may be among those, so an earlier one proves nothing */
    }
    return (tc_origin){-1, (int32_t)block->tile, -1};
}

uint8_t *tc_record_intact_guards(const tc_record_tensor *tensor, const tc_block *block,
                                 tc_arena *arena)
{
    uint8_t *bytes = tc_arena_bytes(arena, tc_block_guard_bytes(block));
    if (bytes) {
        tc_guard_fill_side(bytes, block->guard_before, true, tensor->type, tensor->role,
                           tensor->guard_word);
        tc_guard_fill_side(bytes + block->guard_before, block->guard_after, false, tensor->type,
                           tensor->role, tensor->guard_word);
    }
    return bytes;
}

static bool precedes(const tc_unknown_section *a, const tc_unknown_section *b)
{
    return a->is_in_entry != b->is_in_entry ? a->is_in_entry : a->tag < b->tag;
}

static bool is_same_section(const tc_unknown_section *a, const tc_unknown_section *b)
{
    return a->tag == b->tag && a->is_in_entry == b->is_in_entry && a->size_bytes == b->size_bytes &&
           memcmp(a->bytes, b->bytes, a->size_bytes) == 0;
}

const tc_unknown_section *tc_record_unmatched_section(const tc_record *record,
                                                      const tc_record *other)
{
    for (size_t i = 0, j = 0; i < record->n_unknown_sections; i++) {
        const tc_unknown_section *section = &record->unknown_sections[i];
        while (j < other->n_unknown_sections && precedes(&other->unknown_sections[j], section))
            j++;
        if (j == other->n_unknown_sections ||
            !is_same_section(section, &other->unknown_sections[j]))
            return section;
    }
    return NULL;
}

uint64_t tc_record_count_simulated(const tc_record *record)
{
    uint64_t count = 0;
    for (size_t i = 0; i < record->n_profiles; i++)
        count += record->profiles[i].n_vertices;
    return count;
}
