/* Walks two lists of instructions side by side, up to their first difference. */
#include "engine/diff/parting.h"

#include "engine/ipu/registers.h"

#include <string.h>

uint64_t tc_instruction_hash(const char *text)
{
    const char *name = text + (text[0] == '{'), *end = name + strcspn(name, ";"), *label = end;
    if (strncmp(name, "br", strlen("br")) == 0 || strncmp(name, "call ", strlen("call ")) == 0)
        while (label > name && label[-1] != ' ')
            label--;
    if (label[0] == '$')
        label = end;
    return tc_hash_text(end, tc_hash_short(text, (size_t)(label - text), 0));
}

static bool texts_match(const tc_profile_line *a, const tc_profile_line *b)
{
    return strcmp(a->text, b->text) == 0 ||
           tc_instruction_hash(a->text) == tc_instruction_hash(b->text);
}

/* Of two that match. If the paths part after them, the label was changed and not just renamed. */
static bool labels_differ(const tc_profile_line *a, const tc_profile_line *b)
{
    return a && b && strcmp(a->text, b->text) != 0;
}

static bool is_address(const tc_register_write *write)
{
    return write->number < TC_A0 && write->bits >= tc_devices[0].first_address &&
           write->bits < TC_ADDRESS_END;
}

/* Addresses move with the size of the code, so two of them count as equal. */
static bool writes_match(const tc_issued *a, const tc_issued *b)
{
    if (a->n_writes != b->n_writes)
        return false;
    for (uint32_t i = 0; i < a->n_writes; i++) {
        const tc_register_write *was = &a->writes[i], *now = &b->writes[i];
        if (was->number != now->number || was->unknown != now->unknown)
            return false;
        if ((was->bits ^ now->bits) & ~was->unknown && !(is_address(was) && is_address(now)))
            return false;
    }
    return true;
}

static bool has_every_instruction(const tc_record *record)
{
    for (size_t i = 0; i < record->n_vertices; i++)
        for (size_t j = 0; j < record->vertices[i].n_histories; j++)
            if (record->vertices[i].histories[j].n_kept < record->vertices[i].histories[j].n_issued)
                return false;
    return record->n_vertices > 0 && record->n_vertices == tc_record_count_simulated(record);
}

/* One context of one vertex. It has no instructions if the record lacks it. */
typedef struct {
    const tc_record_vertex *vertex;
    const tc_profile_line *lines;
    tc_history history;
} context_history;

static context_history find_context(const tc_record *record, size_t number, uint32_t worker)
{
    if (number >= record->n_vertices)
        return (context_history){0};
    const tc_record_vertex *vertex = &record->vertices[number];
    for (size_t i = 0; i < vertex->n_histories; i++)
        if (vertex->histories[i].worker == worker)
            return (context_history){vertex, record->profiles[vertex->profile].lines,
                                     vertex->histories[i]};
    return (context_history){0};
}

static tc_parted_side side_at(const context_history *context, size_t i)
{
    if (i >= context->history.n_kept)
        return (tc_parted_side){0};
    const tc_issued *issued = &context->history.kept[i];
    return (tc_parted_side){&context->lines[issued->line], issued};
}

/* The earliest difference of one sort so far. */
typedef struct {
    bool is_found;
    size_t vertex;
    uint64_t cycle;
    tc_change change;
} earliest;

static bool precedes(size_t vertex, uint64_t cycle, const earliest *other)
{
    return !other->is_found || vertex < other->vertex ||
           (vertex == other->vertex && cycle < other->cycle);
}

static void offer(earliest *best, size_t vertex, const context_history *a, const context_history *b,
                  size_t i)
{
    const tc_parted_side was = side_at(a, i), now = side_at(b, i);
    const uint64_t cycle = TC_MIN(was.issued ? was.issued->cycle : UINT64_MAX,
                                  now.issued ? now.issued->cycle : UINT64_MAX);
    const context_history *having = b->vertex ? b : a;
    if (!having->vertex || !precedes(vertex, cycle, best))
        return;
    best->is_found = true;
    best->vertex = vertex;
    best->cycle = cycle;
    best->change.is_minor = true;
    best->change.origin = (tc_origin){having->vertex->step, (int32_t)having->vertex->tile,
                                      (int32_t)having->history.worker};
    best->change.origin_is_in_a = having == a;
    best->change.parting.n_before = i;
    best->change.parting.a = was;
    best->change.parting.b = now;
}

static void compare_contexts(size_t vertex, const context_history *a, const context_history *b,
                             earliest *text, earliest *values)
{
    for (size_t i = 0; i < TC_MAX(a->history.n_kept, b->history.n_kept); i++) {
        const tc_parted_side was = side_at(a, i), now = side_at(b, i);
        if (!was.issued || !now.issued || !texts_match(was.line, now.line)) {
            const bool has_new_target =
                i > 0 && labels_differ(side_at(a, i - 1).line, side_at(b, i - 1).line);
            offer(text, vertex, a, b, i - has_new_target);
            return;
        }
        if (!writes_match(was.issued, now.issued))
            offer(values, vertex, a, b, i);
    }
}

bool tc_part_by_histories(tc_changes *changes)
{
    if (!has_every_instruction(changes->a) || !has_every_instruction(changes->b))
        return false;
    earliest text = {.change = tc_change_of(TC_CHANGE_INSTRUCTIONS, TC_CHANGED_INSTRUCTION)},
             values = {.change = tc_change_of(TC_CHANGE_INSTRUCTIONS, TC_CHANGED_REGISTERS)};
    const size_t n_vertices = TC_MAX(changes->a->n_vertices, changes->b->n_vertices);
    for (size_t vertex = 0; vertex < n_vertices && !text.is_found; vertex++) {
        for (uint32_t worker = 0; worker < TC_CONTEXTS_MAX; worker++) {
            const context_history a = find_context(changes->a, vertex, worker),
                                  b = find_context(changes->b, vertex, worker);
            compare_contexts(vertex, &a, &b, &text, &values);
        }
    }
    /* Other values may be why the instructions part, but after that they are no news. */
    if (values.is_found && precedes(values.vertex, values.cycle, &text))
        tc_changes_add(changes, &values.change);
    if (text.is_found)
        tc_changes_add(changes, &text.change);
    return true;
}

/* The first line from *next on that the supervisor ran, or that workers did; NULL if none is. */
static const tc_profile_line *next_line(const tc_record_profile *profile, bool is_supervisors,
                                        size_t *next)
{
    while (*next < profile->n_lines)
        if (profile->lines[(*next)++].is_supervisors == is_supervisors)
            return &profile->lines[*next - 1];
    return NULL;
}

/* Keeps in `best` the difference that comes first in the profiles, which `cycle` stands for. */
static void offer_lines(earliest *best, size_t place, const tc_profile_line *a,
                        const tc_profile_line *b)
{
    if (!precedes(0, place, best))
        return;
    best->is_found = true;
    best->cycle = place;
    best->change.parting.a.line = a;
    best->change.parting.b.line = b;
}

void tc_part_by_profiles(tc_changes *changes, const tc_record_profile *a,
                         const tc_record_profile *b)
{
    earliest order = {.change = tc_change_of(TC_CHANGE_INSTRUCTIONS, TC_CHANGED_FIRST_RUNS)},
             counts = {.change = tc_change_of(TC_CHANGE_INSTRUCTIONS, TC_CHANGED_RUN_COUNT)};
    /* Apart, since timing alone decides how the supervisor's turns fall among the workers'. */
    for (int is_supervisors = 0; is_supervisors < 2; is_supervisors++) {
        const tc_profile_line *last_was = NULL, *last_now = NULL;
        for (size_t i = 0, j = 0;;) {
            const tc_profile_line *was = next_line(a, is_supervisors, &i),
                                  *now = next_line(b, is_supervisors, &j);
            if (!was && !now)
                break;
            if (!was || !now || !texts_match(was, now)) {
                const bool has_new_target = labels_differ(last_was, last_now);
                offer_lines(&order, now ? j : i, has_new_target ? last_was : was,
                            has_new_target ? last_now : now);
                break;
            }
            if (was->count != now->count)
                offer_lines(&counts, j, was, now);
            last_was = was;
            last_now = now;
        }
    }
    earliest *found = order.is_found ? &order : &counts;
    found->change.is_minor = true;
    if (found->is_found)
        tc_changes_add(changes, &found->change);
}
