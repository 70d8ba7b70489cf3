/* Generated data changes with a tensor's size. So sizes go first with fresh data, if any will do,
 * and otherwise with the failing data cut to fit. Then the values go. */
#include "tools/search/shrink.h"

#include "engine/support/node_edit.h"
#include "tools/search/dials.h"
#include "tools/search/shrink_data.h"
#include "tools/search/shrink_sizes.h"

#define INPUTS (tc_test_keys[TC_TEST_INPUTS].name)
#define EXPECT (tc_test_keys[TC_TEST_EXPECT].name)
#define SEED (tc_common_params[TC_COMMON_SEED].name)

const tc_finding *tc_leading_finding(const tc_finding *findings, size_t n_findings)
{
    const tc_finding *first = NULL;
    for (size_t i = 0; i < n_findings; i++) {
        const tc_finding *it = &findings[i];
        if (it->is_note || TC_KIND_BIT(it->kind) & TC_GOLDEN_KINDS)
            continue;
        if (it->source.line)
            return it;
        first = first ? first : it;
    }
    return first;
}

/* Expected values pin the sizes and the data, so they go if the failure shows without them. */
static void drop_expected_values(tc_shrinker *s)
{
    const tc_node *expect = tc_node_get(s->best.test.node, EXPECT);
    if (!tc_variant_expects_values(&s->best))
        return;
    tc_variant candidate =
        expect->text ? tc_variant_without(s->best, EXPECT, NULL, &s->scratch) : s->best;
    for (size_t i = 0; i < expect->n_items; i++)
        if (tc_keys_find(tc_expect_keys, TC_EXPECT_KEY_COUNT, expect->keys[i]->text) ==
            TC_EXPECT_KEY_COUNT)
            candidate = tc_variant_without(candidate, EXPECT, expect->keys[i]->text, &s->scratch);
    tc_shrinker_offer(s, &candidate, true);
}

/* Makes the best hold all its editable inputs. */
static void take_inputs(tc_shrinker *s)
{
    tc_error ignored; /* it is then shrunk without its data */
    tc_variant candidate = s->best;
    if (!tc_variant_take_inputs(&candidate, true, &s->scratch, &ignored))
        return;
    tc_variant_carry(&candidate, &s->best, false, &s->scratch);
    tc_shrinker_offer(s, &candidate, true);
}

static bool have_same_sizes(const tc_variant *a, const tc_variant *b)
{
    for (size_t i = 0; i < a->n_inputs && i < b->n_inputs; i++)
        if (a->inputs[i].n_elems != b->inputs[i].n_elems)
            return false;
    return a->n_inputs == b->n_inputs;
}

/* Listed data pins the sizes too, unless it is all that gives them. */
static void unlist_inputs(tc_shrinker *s)
{
    tc_error ignored;
    const tc_node *listed = tc_node_get(s->best.test.node, INPUTS);
    if (!listed)
        return;
    tc_variant candidate = s->best;
    for (size_t i = 0; listed->keys && i < s->best.n_inputs; i++)
        candidate = tc_variant_without(candidate, INPUTS, s->best.inputs[i].name, &s->scratch);
    /* A whole file of arrays, or a variable, cannot be taken apart. */
    if (!listed->keys || tc_node_get(listed, "file"))
        candidate = tc_variant_without(candidate, INPUTS, NULL, &s->scratch);
    if (!tc_variant_take_inputs(&candidate, true, &s->scratch, &ignored) ||
        !have_same_sizes(&candidate, &s->best))
        return;
    tc_variant_carry(&candidate, &s->best, false, &s->scratch);
    tc_shrinker_offer(s, &candidate, true);
}

static bool fails_with_any_data(tc_shrinker *s)
{
    enum { SEEDS_TRIED = 3 };
    for (uint64_t seed = 2; seed < 2 + SEEDS_TRIED; seed++) {
        const tc_variant candidate =
            tc_variant_with((tc_variant){.test = s->best.test}, SEED, seed, &s->scratch);
        if (!tc_shrinker_may_go_on(s) || !tc_shrinker_test(s, &candidate, true))
            return false;
    }
    return true;
}

static void shrink_sizes_fully(tc_shrinker *s, bool may_regenerate, bool stops_early)
{
    do {
        while (tc_shrink_sizes(s, may_regenerate, false))
            continue;
    } while (!stops_early && tc_shrink_sizes(s, may_regenerate, true));
}

static void shrink(tc_shrinker *s)
{
    drop_expected_values(s);
    if (tc_variant_expects_values(&s->best)) {
        shrink_sizes_fully(s, true, false);
        return;
    }
    /* Listed data may have a meaning, such as indices, that generated data lacks. */
    const bool may_regenerate = !tc_node_get(s->best.test.node, INPUTS);
    const bool takes_any_data = may_regenerate && fails_with_any_data(s) &&
                                tc_shrinker_offer(s, &(tc_variant){.test = s->best.test}, true);
    if (takes_any_data)
        shrink_sizes_fully(s, true, false);
    take_inputs(s);
    unlist_inputs(s);
    /* Every smaller size has then passed with fresh data, which seems to be as good as any. */
    const bool are_sizes_settled = takes_any_data && fails_with_any_data(s);
    do {
        shrink_sizes_fully(s, may_regenerate, true);
        if (!s->best.n_inputs)
            take_inputs(s);
    } while (tc_shrink_data(s) || (!are_sizes_settled && tc_shrink_sizes(s, false, true)));
}

/* The last tries are of the very test that will be printed. */
static bool write_out(tc_shrinker *s)
{
    tc_variant written = tc_variant_inline(&s->best, &s->scratch);
    if (!tc_shrinker_offer(s, &written, true))
        return false;
    written = tc_variant_without(s->best, SEED, NULL, &s->scratch);
    tc_shrinker_offer(s, &written, true);
    return true;
}

bool tc_shrink(tc_trier *trier, const tc_variant *start, const tc_finding *wanted,
               tc_deadline deadline, tc_arena *arena, tc_shrunk *shrunk, tc_error *err)
{
    tc_shrinker s = {.trier = trier, .wanted = wanted, .deadline = deadline, .err = err};
    const uint64_t n_tries_before = trier->n_tries;
    *shrunk = (tc_shrunk){0};
    if (tc_shrinker_offer(&s, start, true)) {
        shrink(&s);
        shrunk->was_cut_short = !tc_shrinker_may_go_on(&s);
        if (!write_out(&s) && !s.has_failed && tc_shrinker_offer(&s, start, true))
            write_out(&s);
        const tc_variant written = tc_variant_inline(&s.best, &s.scratch);
        shrunk->variant = tc_variant_copy(&written, arena);
        shrunk->finding = (tc_finding){.kind = s.finding.kind,
                                       .message = tc_arena_printf(arena, "%s", s.finding.message)};
    }
    shrunk->n_tries = trier->n_tries - n_tries_before;
    if (arena->failed || s.scratch.failed) {
        *shrunk = (tc_shrunk){0};
        s.has_failed = !tc_fail_memory(err);
    }
    tc_arena_free(&s.arena);
    tc_arena_free(&s.scratch);
    return !s.has_failed;
}
