/* Keeps one case's changes in a sorted list of bounded size. */
#include "engine/diff/change.h"

#define AS_NAME(id, name) name,
const char *const tc_change_names[TC_CHANGE_KIND_COUNT] = {TC_CHANGE_KINDS(AS_NAME)};

void tc_changes_start(tc_changes *changes, uint32_t ignored, tc_arena *arena)
{
    changes->a = changes->b = NULL;
    changes->arena = arena;
    changes->ignored = ignored;
    changes->kinds = changes->minor_kinds = 0;
    changes->n_items = changes->n_left_out = 0;
}

static bool precedes(const tc_change *a, const tc_change *b)
{
    if (a->kind != b->kind)
        return a->kind < b->kind;
    return (uint64_t)a->origin.step < (uint64_t)b->origin.step; /* unknown steps come last */
}

void tc_changes_add(tc_changes *changes, const tc_change *change)
{
    if (changes->ignored & TC_CHANGE_BIT(change->kind))
        return;
    *(change->is_minor ? &changes->minor_kinds : &changes->kinds) |= TC_CHANGE_BIT(change->kind);
    size_t n_of_kind = 0;
    for (size_t i = 0; i < changes->n_items; i++)
        n_of_kind += changes->items[i].kind == change->kind;
    if (n_of_kind == TC_CHANGES_PER_KIND) {
        changes->n_left_out++;
        return;
    }

    size_t place = changes->n_items++;
    for (; place > 0 && precedes(change, &changes->items[place - 1]); place--)
        changes->items[place] = changes->items[place - 1];
    changes->items[place] = *change;
}
