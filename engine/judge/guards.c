/* Compares guards and inputs with what was loaded, and words the differences. */
#include "engine/judge/guards.h"

#include "engine/ipu/guard.h"
#include "engine/judge/blame.h"
#include "engine/numeric/element.h"

#include <inttypes.h>

typedef struct {
    const tc_tensor *tensor;
    size_t block;
    bool is_before;
    uint32_t address, size_bytes;
} guard;

static tc_place_text name_guard(const guard *g)
{
    tc_place_text name;
    const tc_tensor *tensor = g->tensor;
    const char *side = g->is_before ? "before" : "after";
    if (tensor->has_rows && g->is_before && g->block == 0)
        snprintf(name.text, sizeof name.text, "the start pad of %.64s", tensor->name);
    else if (tensor->has_rows)
        snprintf(name.text, sizeof name.text, "the pad %s %.64s row %zu", side, tensor->name,
                 g->block);
    else if (tensor->n_blocks > 1)
        snprintf(name.text, sizeof name.text, "the guard %s %.64s on tile %" PRIu32, side,
                 tensor->name, tensor->blocks[g->block].tile);
    else
        snprintf(name.text, sizeof name.text, "the guard %s %.64s", side, tensor->name);
    return name;
}

static void report_guard(tc_piece *piece, const tc_model *model, const guard *g,
                         const uint8_t *actual, const uint8_t *expected)
{
    uint32_t offset = 0, n_changed = 0;
    for (uint32_t i = g->size_bytes; i-- > 0;) {
        if (actual[i] != expected[i]) {
            offset = i;
            n_changed++;
        }
    }
    const tc_block *block = &g->tensor->blocks[g->block];
    const int64_t size = tc_type_size(g->tensor->type);
    const int64_t from_start = (int64_t)(g->address + offset) - block->address;
    char distance[48] = "";
    if (g->is_before)
        snprintf(distance, sizeof distance, " (%" PRId64 " before the data)", -from_start);
    const tc_blame blame = tc_blame_address(model, block->tile, g->address + offset);
    tc_finding *finding = tc_findings_add(
        &piece->findings, TC_GUARD_OVERWRITTEN,
        "%s, offset %" PRIu32 "%s: expected 0x%02x, got 0x%02x; %" PRIu32 " byte%s changed%s",
        name_guard(g).text, offset, distance, expected[offset], actual[offset], n_changed,
        tc_plural(n_changed), blame.clause.text);
    tc_blame_apply(&blame, g->tensor,
                   (int64_t)block->first + (from_start - (g->is_before ? size - 1 : 0)) / size,
                   finding);
    finding->expected = tc_arena_printf(&piece->arena, "0x%02x", expected[offset]);
    finding->actual = tc_arena_printf(&piece->arena, "0x%02x", actual[offset]);
}

static bool check_guard(tc_piece *piece, const tc_model *model, const guard *g,
                        const uint8_t *actual)
{
    const tc_tensor *tensor = g->tensor;
    if (!tensor->guard_word &&
        tc_guard_is_usual(actual, g->size_bytes, g->is_before, tensor->type, tensor->role))
        return true;
    uint8_t *expected = tc_arena_bytes(&piece->arena, g->size_bytes);
    if (!expected)
        return true; /* the arena has failed, so there will be no verdict */
    tc_guard_fill_side(expected, g->size_bytes, g->is_before, tensor->type, tensor->role,
                       tensor->guard_word);
    if (memcmp(actual, expected, g->size_bytes) == 0)
        return true;
    report_guard(piece, model, g, actual, expected);
    return false;
}

static inline bool is_intact(tc_piece *piece, const tc_model *model, const guard *g,
                             tc_hasher *hasher)
{
    const tc_tensor *tensor = g->tensor;
    const uint8_t *actual = g->size_bytes
                                ? tc_machine_bytes(model->machine, tensor->blocks[g->block].tile,
                                                   g->address, g->size_bytes)
                                : NULL;
    if (!actual)
        return true; /* there is no guard, or no memory and so no verdict */
    const bool is_same = check_guard(piece, model, g, actual);
    /* Scratch and a user's mapping are part of how a case is computed, which golden lines leave
     * out. */
    if (tensor->role != TC_ROLE_SCRATCH && !(is_same && piece->program.has_users_steps))
        tc_hasher_bytes(hasher, actual, g->size_bytes);
    return is_same;
}

static void keep_damage(tc_piece *piece, const tc_model *model, const guard sides[2])
{
    tc_final *final = &piece->finals[sides->tensor->number];
    const uint32_t tile = sides->tensor->blocks[sides->block].tile;
    const size_t size_bytes = (size_t)sides[0].size_bytes + sides[1].size_bytes;
    uint8_t *bytes = tc_arena_bytes(&piece->arena, size_bytes);
    uint8_t *authors = tc_arena_bytes(&piece->arena, size_bytes);
    tc_record_guard *damaged =
        tc_arena_grow(&piece->arena, final->damaged, final->n_damaged, sizeof *damaged);
    if (!bytes || !authors || !damaged)
        return;
    for (size_t i = 0, at = 0; i < 2; at += sides[i++].size_bytes) {
        const guard *g = &sides[i];
        memcpy(bytes + at, tc_machine_bytes(model->machine, tile, g->address, g->size_bytes),
               g->size_bytes);
        memcpy(authors + at, tc_machine_authors(model->machine, tile, g->address, g->size_bytes),
               g->size_bytes);
    }
    damaged[final->n_damaged++] = (tc_record_guard){sides->block, bytes, authors};
    final->damaged = damaged;
}

static void judge_block(tc_piece *piece, const tc_model *model, const tc_tensor *tensor,
                        size_t number, tc_hasher *hasher)
{
    const tc_block *block = &tensor->blocks[number];
    const uint32_t end = block->address + (uint32_t)block->n_elems * tc_type_size(tensor->type);
    const guard sides[2] = {
        {tensor, number, true, block->address - block->guard_before, block->guard_before},
        {tensor, number, false, end, block->guard_after},
    };
    const bool before_is_intact = is_intact(piece, model, &sides[0], hasher);
    if (!is_intact(piece, model, &sides[1], hasher) || !before_is_intact)
        keep_damage(piece, model, sides);
}

static bool input_is_unchanged(const tc_model *model, const tc_tensor *tensor)
{
    const uint32_t size = tc_type_size(tensor->type);
    for (size_t i = 0; i < tensor->n_blocks; i++) {
        const tc_block *block = &tensor->blocks[i];
        const uint8_t *bytes =
            tc_machine_bytes(model->machine, block->tile, block->address, block->n_elems * size);
        for (uint64_t offset = 0, run; offset < block->n_elems; offset += run) {
            const uint64_t index = tc_tensor_locate(tensor, block, offset, &run);
            if (memcmp(bytes + offset * size, tensor->initial + index * size, run * size) != 0)
                return false;
        }
    }
    return true;
}

static bool checker_saw_store(const tc_findings *findings, const tc_tensor *tensor)
{
    for (size_t i = 0; i < findings->n_items; i++) {
        const tc_finding *finding = &findings->items[i];
        if (finding->kind == TC_INPUT_MODIFIED && finding->tensor &&
            strcmp(finding->tensor, tensor->name) == 0)
            return true;
    }
    return false;
}

static void judge_input(tc_piece *piece, const tc_model *model, const tc_tensor *tensor)
{
    if (input_is_unchanged(model, tensor))
        return;
    uint8_t *values = tc_arena_bytes(&piece->arena, tc_tensor_bytes(tensor));
    if (!values)
        return;
    tc_machine_read_tensor(model->machine, tensor, values, NULL);
    piece->finals[tensor->number].values = values;
    if (checker_saw_store(&piece->findings, tensor))
        return;
    const tc_type type = tensor->type;
    uint64_t index = 0;
    while (tc_element_get(type, values, index) == tc_element_get(type, tensor->initial, index))
        index++;
    const tc_element_text was =
        tc_element_describe(type, tensor->metadata, tc_element_get(type, tensor->initial, index));
    const tc_element_text is =
        tc_element_describe(type, tensor->metadata, tc_element_get(type, values, index));
    const tc_blame blame = tc_blame_element(model, tensor, index);
    tc_finding *finding = tc_findings_add(
        &piece->findings, TC_INPUT_MODIFIED, "the input %s was %s and is now %s%s",
        tc_tensor_name_element(tensor, index).text, was.text, is.text, blame.clause.text);
    tc_blame_apply(&blame, tensor, (int64_t)index, finding);
    finding->expected = tc_arena_printf(&piece->arena, "%s", was.text);
    finding->actual = tc_arena_printf(&piece->arena, "%s", is.text);
}

void tc_guards_judge(tc_piece *piece, const tc_model *model, tc_hasher *hasher)
{
    for (size_t i = 0; i < piece->program.n_tensors; i++) {
        const tc_tensor *tensor = piece->program.tensors[i];
        for (size_t block = 0; block < tensor->n_blocks; block++)
            judge_block(piece, model, tensor, block, hasher);
        if (tensor->role == TC_ROLE_IN)
            judge_input(piece, model, tensor);
    }
}
