/* Pairs up the kernels of two records, and then the source lines of each pair. */
#include "engine/diff/assembly.h"

#include "engine/diff/align.h"
#include "engine/diff/parting.h"

#include <string.h>

/* Lines pair only if they start with one mnemonic, and best if their operands agree too. */
static tc_step_key *key_lines(tc_source_lines lines, tc_arena *arena)
{
    tc_step_key *keys = TC_NEW(arena, tc_step_key, lines.n_items);
    for (size_t i = 0; keys && i < lines.n_items; i++) {
        const char *text = lines.items[i].first->text;
        const uint64_t hash = tc_instruction_hash(text);
        keys[i] = (tc_step_key){tc_hash_short(text, strcspn(text, " "), 0), hash, hash};
    }
    return keys;
}

static void add_line(tc_change *change, const tc_source_line *a, const tc_source_line *b)
{
    if (!a || !b || a->cycles != b->cycles)
        change->lines.items[change->count++] = (tc_line_pair){a, b};
}

static void compare_lines(tc_changes *changes, const tc_record_profile *was,
                          const tc_record_profile *now, bool is_minor)
{
    tc_arena *arena = changes->arena;
    const tc_source_lines a = tc_source_lines_of(was, arena), b = tc_source_lines_of(now, arena);
    const tc_step_key *keys_a = key_lines(a, arena), *keys_b = key_lines(b, arena);
    tc_change change = tc_change_of(TC_CHANGE_CYCLES, TC_CHANGED_LINES);
    change.is_minor = is_minor;
    change.lines.kernel = now->kernel;
    change.lines.items = TC_NEW(arena, tc_line_pair, a.n_items + b.n_items);
    const size_t *partners =
        arena->failed ? NULL : tc_align_steps(keys_a, a.n_items, keys_b, b.n_items, arena);
    if (!partners)
        return;
    size_t j = 0;
    for (size_t i = 0; i < a.n_items; i++) {
        while (partners[i] != TC_UNPAIRED && j < partners[i])
            add_line(&change, NULL, &b.items[j++]);
        add_line(&change, &a.items[i], partners[i] == TC_UNPAIRED ? NULL : &b.items[j++]);
    }
    while (j < b.n_items)
        add_line(&change, NULL, &b.items[j++]);
    if (change.count > 0)
        tc_changes_add(changes, &change);
}

/* Any two kernels can pair, as an entry may have been renamed. */
static tc_step_key *key_kernels(const tc_record *record, tc_arena *arena)
{
    tc_step_key *keys = TC_NEW(arena, tc_step_key, record->n_profiles);
    for (size_t i = 0; keys && i < record->n_profiles; i++) {
        const char *name = record->profiles[i].kernel;
        keys[i].name_hash = keys[i].content_hash = tc_hash_text(name, 0);
    }
    return keys;
}

static void add_lone_kernel(tc_changes *changes, const tc_record_profile *a,
                            const tc_record_profile *b)
{
    tc_change change = tc_change_of(TC_CHANGE_INSTRUCTIONS, TC_CHANGED_KERNEL);
    change.is_minor = true;
    change.kernel.a = a;
    change.kernel.b = b;
    tc_changes_add(changes, &change);
}

void tc_compare_assembly(tc_changes *changes, bool are_cycles_minor)
{
    const tc_record *a = changes->a, *b = changes->b;
    tc_arena *arena = changes->arena;
    if (a->n_profiles == 0 && b->n_profiles == 0)
        return;
    const tc_step_key *keys_a = key_kernels(a, arena), *keys_b = key_kernels(b, arena);
    const size_t *partners =
        arena->failed ? NULL : tc_align_steps(keys_a, a->n_profiles, keys_b, b->n_profiles, arena);
    if (!partners)
        return;
    const bool has_histories = tc_part_by_histories(changes);
    size_t j = 0;
    for (size_t i = 0; i < a->n_profiles; i++) {
        if (partners[i] == TC_UNPAIRED) {
            add_lone_kernel(changes, &a->profiles[i], NULL);
            continue;
        }
        while (j < partners[i])
            add_lone_kernel(changes, NULL, &b->profiles[j++]);
        if (!has_histories)
            tc_part_by_profiles(changes, &a->profiles[i], &b->profiles[j]);
        compare_lines(changes, &a->profiles[i], &b->profiles[j++], are_cycles_minor);
    }
    while (j < b->n_profiles)
        add_lone_kernel(changes, NULL, &b->profiles[j++]);
}
