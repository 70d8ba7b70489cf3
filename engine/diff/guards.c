/* Finds the first guard byte that the two runs left differently, and the store to blame for it. */
#include "engine/diff/guards.h"

#include "engine/diff/author.h"

/* One block's guards on one side. */
typedef struct {
    const tc_record *record;
    const tc_record_tensor *tensor;
    const tc_record_guard *guard; /* NULL: they are intact */
    const uint8_t *intact;
    int64_t before, after;
} guard_view;

static guard_view view_guards(const tc_record *record, const tc_record_tensor *tensor,
                              const tc_record_guard *guard, tc_arena *arena)
{
    const tc_block *block = guard ? &tensor->blocks[guard->block] : NULL;
    const uint8_t *intact = block ? tc_record_intact_guards(tensor, block, arena) : NULL;
    if (!intact)
        return (guard_view){.record = record, .tensor = tensor};
    return (guard_view){record, tensor, guard, intact, block->guard_before, block->guard_after};
}

/* Offset 0 is the first byte past the block's end, and -1 the last before its start. */
static int guard_byte(const guard_view *view, int64_t offset)
{
    if (!view->guard || offset < -view->before || offset >= view->after)
        return TC_GUARD_BYTE_INTACT;
    int64_t at = view->before + offset;
    return view->guard->bytes[at] == view->intact[at] ? TC_GUARD_BYTE_INTACT
                                                      : view->guard->bytes[at];
}

static void add_guard_change(tc_changes *changes, const guard_view *a, const guard_view *b,
                             int64_t offset, uint64_t n_bytes)
{
    const guard_view *blamed = guard_byte(b, offset) != TC_GUARD_BYTE_INTACT ? b : a;
    if (!blamed->guard)
        return;
    const tc_record_tensor *tensor = blamed->tensor;
    const tc_block *block = &tensor->blocks[blamed->guard->block];
    const int64_t size = tc_type_size(tensor->type);
    const int64_t edge = (int64_t)(block->first + (offset < 0 ? 0 : block->n_elems));

    tc_change change = tc_change_of(TC_CHANGE_GUARDS, TC_CHANGED_GUARD);
    change.origin_is_in_a = blamed == a;
    change.origin = tc_record_last_store(blamed->record, tensor, block, edge * size + offset);
    change.origin.worker = tc_author_worker(blamed->guard->authors[blamed->before + offset]);
    change.tensor = tensor;
    change.has_index = tensor->is_in_order;
    change.index = edge + (offset < 0 ? offset - size + 1 : offset) / size;
    change.count = n_bytes;
    change.guard.block = blamed->guard->block;
    change.guard.offset = offset;
    change.guard.a = guard_byte(a, offset);
    change.guard.b = guard_byte(b, offset);
    tc_changes_add(changes, &change);
}

bool tc_compare_guards(tc_changes *changes, const tc_record_tensor *a, const tc_record_tensor *b)
{
    guard_view first_a = {0}, first_b = {0};
    int64_t first_offset = 0;
    uint64_t n_bytes = 0;
    for (size_t i = 0, j = 0; i < a->n_guards || j < b->n_guards;) {
        size_t a_block = i < a->n_guards ? a->guards[i].block : SIZE_MAX;
        size_t b_block = j < b->n_guards ? b->guards[j].block : SIZE_MAX;
        tc_arena *arena = changes->arena;
        guard_view was =
            view_guards(changes->a, a, a_block <= b_block ? &a->guards[i++] : NULL, arena);
        guard_view now =
            view_guards(changes->b, b, b_block <= a_block ? &b->guards[j++] : NULL, arena);
        for (int64_t at = -TC_MAX(was.before, now.before); at < TC_MAX(was.after, now.after);
             at++) {
            if (guard_byte(&was, at) != guard_byte(&now, at) && n_bytes++ == 0) {
                first_a = was;
                first_b = now;
                first_offset = at;
            }
        }
    }
    if (n_bytes > 0)
        add_guard_change(changes, &first_a, &first_b, first_offset, n_bytes);
    return n_bytes > 0;
}
