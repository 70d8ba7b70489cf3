/* Each sentence claims only what its evidence shows: whole histories give a context and a cycle,
 * and profiles only an order. */
#include "tools/wording/assembly_change.h"

#include "tools/wording/assembly.h"
#include "tools/wording/record.h"

#include <inttypes.h>
#include <stdlib.h>

#define ADVICE "for the exact place, make both runs with --trace-level full"

tc_change_words tc_word_lone_kernel(const tc_changes *changes, const tc_change *change)
{
    const tc_record_profile *a = change->kernel.a, *profile = a ? a : change->kernel.b;
    const tc_outcome *having = &(a ? changes->a : changes->b)->outcome,
                     *lacking = &(a ? changes->b : changes->a)->outcome;
    tc_phrase cycles = {""};
    if (having->has_cycles && !lacking->has_cycles)
        tc_phrase_add(&cycles, "; it took %" PRIu64 " %s, and %s has no cycles", having->cycles,
                      tc_cycles_origins[having->cycles_origin].noun, a ? "B" : "A");
    const char *message = tc_arena_printf(changes->arena, "only %s ran %s as assembly%s",
                                          a ? "A" : "B", profile->kernel, cycles.text);
    return (tc_change_words){message, a ? profile->kernel : NULL, a ? NULL : profile->kernel};
}

/* "`add $m0, $m0, 1` at k.S:7 (in STEP, called at k.S:20)" */
static const char *name_instruction(const tc_changes *changes, const tc_profile_line *line)
{
    if (!line)
        return "(nothing more)";
    const char *calls = line->calls;
    const char *name = tc_arena_printf(changes->arena, "`%s` at %s%s%s%s", line->text,
                                       tc_phrase_source(line->source).text, calls ? " (" : "",
                                       calls ? calls : "", calls ? ")" : "");
    return name ? name : "";
}

/* "step 0 (kernel), tile 0, worker 2, instruction 13 (cycle 74)" */
static tc_phrase phrase_moment(const tc_changes *changes, const tc_change *change)
{
    const tc_issued *a = change->parting.a.issued, *b = change->parting.b.issued;
    tc_phrase phrase =
        tc_phrase_origin(change->origin_is_in_a ? changes->a : changes->b, change->origin);
    tc_phrase_add(&phrase, ", instruction %" PRIu64 " (cycle %" PRIu64,
                  change->parting.n_before + 1, (a ? a : b)->cycle);
    if (a && b && a->cycle != b->cycle)
        tc_phrase_add(&phrase, " in A, %" PRIu64 " in B", b->cycle);
    tc_phrase_add(&phrase, ")");
    return phrase;
}

tc_change_words tc_word_instruction(const tc_changes *changes, const tc_change *change)
{
    const char *a = name_instruction(changes, change->parting.a.line),
               *b = name_instruction(changes, change->parting.b.line);
    return (tc_change_words){tc_arena_printf(changes->arena, "the runs part at %s: %s -> %s",
                                             phrase_moment(changes, change).text, a, b),
                             a, b};
}

static const char *name_writes(const tc_changes *changes, const tc_issued *issued)
{
    const char *name = issued->n_writes
                           ? tc_arena_printf(changes->arena, "%s", tc_phrase_writes(issued).text)
                           : "nothing";
    return name ? name : "";
}

tc_change_words tc_word_registers(const tc_changes *changes, const tc_change *change)
{
    const char *a = name_writes(changes, change->parting.a.issued),
               *b = name_writes(changes, change->parting.b.issued);
    const char *message =
        tc_arena_printf(changes->arena, "the values part at %s: %s writes %s -> %s",
                        phrase_moment(changes, change).text,
                        name_instruction(changes, change->parting.b.line), a, b);
    return (tc_change_words){message, a, b};
}

tc_change_words tc_word_first_runs(const tc_changes *changes, const tc_change *change)
{
    const tc_profile_line *was = change->parting.a.line, *now = change->parting.b.line;
    const char *a = name_instruction(changes, was), *b = name_instruction(changes, now);
    const char *message = tc_arena_printf(
        changes->arena, "in the order in which %s first ran them, they part at %s -> %s; " ADVICE,
        (was ? was : now)->is_supervisors ? "the supervisor" : "workers", a, b);
    return (tc_change_words){message, a, b};
}

tc_change_words tc_word_run_count(const tc_changes *changes, const tc_change *change)
{
    const tc_profile_line *was = change->parting.a.line, *now = change->parting.b.line;
    const char *message =
        tc_arena_printf(changes->arena,
                        "the same ones ran, and the first whose count differs is %s: %" PRIu64
                        " -> %" PRIu64 "; " ADVICE,
                        name_instruction(changes, now), was->count, now->count);
    return (tc_change_words){message, tc_arena_printf(changes->arena, "%" PRIu64, was->count),
                             tc_arena_printf(changes->arena, "%" PRIu64, now->count)};
}

tc_change_words tc_word_lines(const tc_changes *changes, const tc_change *change)
{
    return (tc_change_words){
        .message = tc_arena_printf(changes->arena,
                                   "the simulated cycles of %" PRIu64 " line%s of %s changed",
                                   change->count, tc_plural(change->count), change->lines.kernel)};
}

static uint64_t cycles_of(const tc_source_line *line)
{
    return line ? line->cycles : 0;
}

static uint64_t size_of_change(tc_line_pair pair)
{
    const uint64_t a = cycles_of(pair.a), b = cycles_of(pair.b);
    return TC_MAX(a, b) - TC_MIN(a, b);
}

static int largest_first(const void *left, const void *right)
{
    const tc_line_pair *a = *(const tc_line_pair *const *)left,
                       *b = *(const tc_line_pair *const *)right;
    if (size_of_change(*a) != size_of_change(*b))
        return size_of_change(*a) > size_of_change(*b) ? -1 : 1;
    return (a > b) - (a < b);
}

static tc_phrase phrase_cycles(const tc_source_line *line)
{
    if (!line)
        return (tc_phrase){"-"};
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "%" PRIu64, line->cycles);
    return phrase;
}

static tc_line_words word_pair(tc_line_pair pair)
{
    const tc_source_line *shown = pair.b ? pair.b : pair.a;
    tc_line_words words = {.a = phrase_cycles(pair.a),
                           .b = phrase_cycles(pair.b),
                           .source = tc_phrase_source(shown->first->source)};
    tc_phrase_add(&words.change, "%c%" PRIu64, cycles_of(pair.b) < cycles_of(pair.a) ? '-' : '+',
                  size_of_change(pair));
    if (pair.a && pair.b && strcmp(pair.a->first->text, pair.b->first->text) != 0)
        tc_phrase_add(&words.text, "%s -> ", tc_phrase_source_line(pair.a).text);
    tc_phrase_add(&words.text, "%s", tc_phrase_source_line(shown).text);
    if (shown->first->calls)
        tc_phrase_add(&words.text, "  [%s]", shown->first->calls);
    return words;
}

const tc_line_words *tc_changed_lines_in_words(const tc_changes *changes, const tc_change *change,
                                               size_t most, size_t *n_rows)
{
    const tc_line_pair *items = change->lines.items;
    const size_t n_shown = TC_MIN(change->count, most);
    const tc_line_pair **ranked = TC_NEW(changes->arena, const tc_line_pair *, change->count);
    tc_line_words *rows = TC_NEW(changes->arena, tc_line_words, n_shown);
    *n_rows = 0;
    if (!ranked || !rows || n_shown == 0)
        return rows;
    for (size_t i = 0; i < change->count; i++)
        ranked[i] = &items[i];
    qsort(ranked, change->count, sizeof *ranked, largest_first);
    for (const tc_line_pair *it = items; it < items + change->count; it++)
        if (largest_first(&it, &ranked[n_shown - 1]) <= 0)
            rows[(*n_rows)++] = word_pair(*it);
    return rows;
}
