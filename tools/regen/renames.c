/* Sorts the lines by their inputs, with the old ones first, and matches those that have the same.
 */
#include "tools/regen/renames.h"

#include "tools/wording/case_id.h"

/* Old and new lines both come in order of id, so a match lies near the one before. Looking no
 * further than this keeps the time linear when many cases have the same inputs. */
enum { REACH = 128, SORTER_BYTES = 16 << 20 };

typedef struct {
    tc_line_change line;
    bool is_matched;
} old_line;

/* The old lines that have one hash of their inputs. */
typedef struct {
    tc_arena arena;
    char inputs[TC_HASH_DIGITS];
    size_t n_items, last_match;
    old_line *items;
} rivals;

bool tc_renames_add(tc_renames *renames, const tc_line_change *line, tc_error *err)
{
    if (!renames->sorter && !(renames->sorter = tc_sorter_new(SORTER_BYTES, err)))
        return false;
    const bool is_old = line->change == TC_LINE_REMOVED;
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(is_old ? line->old.inputs : line->new.inputs, digits);
    tc_text key = {0};
    tc_text_printf(&key, "%s%d%s", digits, !is_old, line->id);
    const bool ok = key.failed ? tc_fail_memory(err)
                               : tc_sorter_add(renames->sorter, key.bytes, line, sizeof *line, err);
    tc_text_free(&key);
    return ok;
}

/* How many of the old id's KEY=VALUE parts the new one has too. */
static uint64_t count_shared_axes(const char *old_id, const char *new_id)
{
    uint64_t n_shared = 0;
    for (const char *part = old_id + tc_id_test_length(old_id); *part;) {
        const size_t length = strcspn(++part, ",");
        for (const char *other = new_id + tc_id_test_length(new_id); *other;) {
            const size_t other_length = strcspn(++other, ",");
            n_shared += other_length == length && memcmp(part, other, length) == 0;
            other += other_length;
        }
        part += length;
    }
    return n_shared;
}

/* The same test counts most. Equal results only break ties, or a changed case could pass for the
 * unchanged twin of another. */
static uint64_t likeness(const old_line *old, const tc_line_change *new)
{
    const size_t length = tc_id_test_length(new->id);
    const bool is_of_test =
        tc_id_test_length(old->line.id) == length && memcmp(old->line.id, new->id, length) == 0;
    return (uint64_t)is_of_test << 32 | count_shared_axes(old->line.id, new->id) << 2 |
           (uint64_t)!tc_golden_compare(&old->line.old, &new->new) << 1 | !old->is_matched;
}

static void match(rivals *olds, tc_line_change *new)
{
    if (!olds->n_items)
        return;
    const size_t first = olds->last_match - TC_MIN(olds->last_match, (size_t)REACH);
    const size_t end = TC_MIN(olds->n_items, olds->last_match + REACH);
    uint64_t most = 0;
    for (size_t i = first; i < end; i++) {
        const uint64_t its = likeness(&olds->items[i], new);
        if (i == first || its > most) {
            most = its;
            olds->last_match = i;
        }
    }
    old_line *best = &olds->items[olds->last_match];
    best->is_matched = true;
    new->old_id = best->line.id;
    new->old = best->line.old;
    new->change = tc_golden_compare(&new->old, &new->new);
}

static bool keep(rivals *olds, tc_line_change line, tc_error *err)
{
    line.id = tc_arena_string(&olds->arena, line.id, strlen(line.id));
    old_line *items = tc_arena_grow(&olds->arena, olds->items, olds->n_items, sizeof *items);
    if (olds->arena.failed)
        return tc_fail_memory(err);
    olds->items = items;
    items[olds->n_items++] = (old_line){line, false};
    return true;
}

static bool pass_on_unmatched(rivals *olds, tc_line_visit visit, void *context, tc_error *err)
{
    for (size_t i = 0; i < olds->n_items; i++)
        if (!olds->items[i].is_matched && !visit(context, &olds->items[i].line, err))
            return false;
    tc_arena_reset(&olds->arena);
    olds->items = NULL;
    olds->n_items = olds->last_match = 0;
    return true;
}

static bool settle(tc_sorter *sorter, rivals *olds, tc_line_visit visit, void *context,
                   tc_error *err)
{
    for (tc_sorted next; tc_sorter_next(sorter, &next, err);) {
        const bool has_new_inputs =
            !next.key || memcmp(next.key, olds->inputs, TC_HASH_DIGITS) != 0;
        if (has_new_inputs && !pass_on_unmatched(olds, visit, context, err))
            return false;
        if (!next.key)
            return true;
        memcpy(olds->inputs, next.key, TC_HASH_DIGITS);
        tc_line_change line;
        memcpy(&line, next.payload, sizeof line);
        line.id = next.key + TC_HASH_DIGITS + 1;
        const bool is_old = line.change == TC_LINE_REMOVED;
        if (!is_old)
            match(olds, &line);
        if (!(is_old ? keep(olds, line, err) : visit(context, &line, err)))
            return false;
    }
    return false;
}

bool tc_renames_settle(tc_renames *renames, tc_line_visit visit, void *context, tc_error *err)
{
    rivals olds = {0};
    const bool ok = !renames->sorter || settle(renames->sorter, &olds, visit, context, err);
    tc_arena_free(&olds.arena);
    return ok;
}

void tc_renames_free(tc_renames *renames)
{
    tc_sorter_free(renames->sorter);
    renames->sorter = NULL;
}
