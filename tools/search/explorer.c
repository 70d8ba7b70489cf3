/* Half of the tries start afresh from a listed case. The others change one thing in a variant that
 * was the first to reach some line or branch. */
#include "tools/search/explorer.h"

#include "engine/batch/interrupt.h"
#include "engine/codelet/case.h"
#include "engine/spec/state.h"
#include "engine/support/hash.h"

enum { KEPT_MAX = 1024, KEPT_ELEMS_MAX = 8 << 20 };
static const double SHRINK_SECONDS = 30;
static const double OVERTIME_SECONDS = 5; /* for all that is left to shrink */
/* By which tries a point has been reached. */
enum { BY_WIDE = 1, BY_USUAL = 2 };

typedef struct {
    tc_variant variant;
    bool is_wide; /* it has values that its fills never give */
} candidate;

typedef struct {
    const tc_exploration *plan;
    tc_exploration_totals *totals;
    tc_find_visit visit;
    void *context;
    tc_error *err;
    uint64_t seed, n_tries;
    tc_deadline end_of_overtime;
    tc_drawer drawer;
    tc_trier trier;
    size_t n_points;
    uint8_t *reached;
    size_t n_kept, n_kept_elems;
    candidate *kept;
    tc_map causes;
    tc_arena arena, scratch;
} explorer;

static bool has_something_to_vary(const tc_specs *specs, uint64_t ordinal, tc_arena *scratch)
{
    tc_case c;
    uint64_t first, end;
    if (tc_specs_case(specs, ordinal, scratch, &c) != TC_SLOT_CASE || c.skip ||
        c.expect->finding != TC_NOTE)
        return false;
    tc_case_pieces(&c, &first, &end);
    if (end - first > 1 || c.common[TC_COMMON_FILL].number == TC_FILL_EXHAUSTIVE)
        return false;
    const tc_variant variant = tc_variant_of_case(specs, ordinal, 0, false, scratch);
    tc_dials dials;
    tc_dials_find(&variant, true, &dials);
    for (size_t i = 0; i < dials.n_items; i++)
        if (dials.items[i].low < dials.items[i].high)
            return true;
    return !tc_variant_expects_values(&variant);
}

bool tc_exploration_plan(tc_exploration *plan, const tc_ordinals *cases, tc_arena *arena,
                         tc_error *err)
{
    tc_arena scratch = {0};
    const uint64_t *items = tc_ordinals_items(cases);
    for (size_t first = 0, end = 0; !arena->failed && first < tc_ordinals_count(cases);
         first = end) {
        const tc_test *test = tc_specs_test_at(plan->specs, items[first]);
        while (end < tc_ordinals_count(cases) &&
               items[end] - test->first_ordinal < test->n_combinations)
            end++;
        tc_arena_reset(&scratch);
        const bool is_explored = has_something_to_vary(plan->specs, items[first], &scratch);
        arena->failed |= scratch.failed;
        plan->n_tests_left_out += !is_explored;
        if (is_explored &&
            (plan->tests = tc_arena_grow(arena, plan->tests, plan->n_tests, sizeof *plan->tests)))
            plan->tests[plan->n_tests++] = (tc_explored_test){items + first, end - first};
    }
    tc_arena_free(&scratch);
    plan->literals =
        tc_literals_find(&tc_loader_coverage(tc_specs_loader(plan->specs))->map, arena);
    return !arena->failed || tc_fail_memory(err);
}

/* Returns whether it turned any. */
static bool turn_dials(explorer *e, tc_variant *variant, bool turns_one)
{
    tc_dials dials, now;
    size_t free[TC_DIALS_MAX], n_free = 0;
    tc_dials_find(variant, true, &dials);
    for (size_t i = 0; i < dials.n_items; i++)
        if (dials.items[i].low < dials.items[i].high)
            free[n_free++] = i;
    const size_t chosen = tc_random_below(&e->drawer.random, (uint32_t)n_free);
    for (size_t i = 0; i < n_free; i++) {
        if (i != chosen && (turns_one || tc_draw_chance(&e->drawer, 2)))
            continue;
        const tc_dial *dial = &dials.items[free[i]];
        tc_dials_find(variant, false, &now); /* the two numbers of RxC share a node */
        now.items[free[i]].is_real = dial->is_real;
        *variant = tc_dial_set(*variant, &now.items[free[i]], tc_draw_for_dial(&e->drawer, dial),
                               &e->scratch);
    }
    return n_free > 0;
}

/* Gives the candidate the parent's data where that fits, and then changes some of it. */
static void draw_data(explorer *e, candidate *it, const tc_variant *parent, bool changes_data)
{
    tc_error ignored; /* the try finds the same */
    if (!(changes_data || parent->n_inputs) ||
        !tc_variant_take_inputs(&it->variant, false, &e->scratch, &ignored))
        return;
    tc_variant_carry(&it->variant, parent, false, &e->scratch);
    const bool may_go_wide = e->n_points && tc_draw_chance(&e->drawer, 3);
    const size_t chosen = tc_random_below(&e->drawer.random, (uint32_t)it->variant.n_inputs);
    for (size_t i = 0; changes_data && i < it->variant.n_inputs; i++)
        if (i == chosen || tc_draw_chance(&e->drawer, 4))
            it->is_wide |=
                tc_draw_into_input(&e->drawer, &it->variant.inputs[i], may_go_wide, &e->scratch);
}

static candidate draw(explorer *e)
{
    tc_random *random = &e->drawer.random;
    const bool is_fresh = !e->n_kept || tc_draw_chance(&e->drawer, 2);
    candidate parent = {0};
    if (is_fresh) {
        const tc_explored_test *test =
            &e->plan->tests[tc_random_below(random, (uint32_t)e->plan->n_tests)];
        const uint64_t ordinal =
            test->ordinals[tc_random_below(random, (uint32_t)test->n_ordinals)];
        parent.variant =
            tc_variant_of_case(e->plan->specs, ordinal, (uint32_t)tc_random_next(random),
                               e->plan->is_strict, &e->scratch);
    } else {
        /* The newest has had the fewest turns, and has got furthest. */
        const bool takes_newest = tc_draw_chance(&e->drawer, 2);
        parent =
            e->kept[takes_newest ? e->n_kept - 1 : tc_random_below(random, (uint32_t)e->n_kept)];
    }
    candidate it = {{.test = parent.variant.test}, parent.is_wide};
    const bool has_free_data = !tc_variant_expects_values(&it.variant);
    const bool has_turned = (is_fresh || !has_free_data || tc_draw_chance(&e->drawer, 2)) &&
                            turn_dials(e, &it.variant, !is_fresh);
    if (!has_free_data)
        return it;
    if (is_fresh)
        it.variant = tc_variant_with(it.variant, tc_common_params[TC_COMMON_SEED].name,
                                     tc_random_next(random) >> 33, &e->scratch);
    draw_data(e, &it, &parent.variant, is_fresh ? tc_draw_chance(&e->drawer, 2) : !has_turned);
    return it;
}

/* A variant that is no case gives nothing, and is not counted. */
static bool try_variant(explorer *e, const tc_variant *variant, tc_attempt *attempt)
{
    tc_case c;
    *attempt = (tc_attempt){0};
    e->err->is_system = false;
    if (!tc_variant_vet(variant, &e->scratch, &c, e->err) || c.expect->finding != TC_NOTE)
        return !e->err->is_system;
    e->totals->n_tries++;
    return tc_trier_try(&e->trier, variant, &e->scratch, attempt, e->err);
}

static bool reaches_new_point(const explorer *e, const tc_attempt *attempt, uint8_t by)
{
    for (size_t i = 0; i < attempt->n_points; i++)
        if (attempt->points[i] < e->n_points && e->reached[attempt->points[i]] < by)
            return true;
    return false;
}

static void mark_points(explorer *e, const tc_attempt *attempt, uint8_t by)
{
    for (size_t i = 0; i < attempt->n_points; i++) {
        const uint32_t point = attempt->points[i];
        if (point < e->n_points && e->reached[point] < by) {
            e->reached[point] = by;
            e->totals->is_reached[point] = true;
        }
    }
}

static void keep(explorer *e, const candidate *it)
{
    if (e->n_kept == KEPT_MAX || e->n_kept_elems > KEPT_ELEMS_MAX)
        return;
    for (size_t i = 0; i < it->variant.n_inputs; i++)
        e->n_kept_elems += it->variant.inputs[i].n_elems;
    e->kept[e->n_kept++] = (candidate){tc_variant_copy(&it->variant, &e->arena), it->is_wide};
}

/* A kernel need not cope with values that its spec never gives it. But it is meant to if it has
 * code that only they reach, and not the same case with its usual data. */
static bool check_is_asked_for(explorer *e, const candidate *it, const tc_attempt *attempt,
                               bool *is_asked_for)
{
    tc_attempt usual = {0};
    if (reaches_new_point(e, attempt, BY_USUAL) &&
        !try_variant(e, &(tc_variant){.test = it->variant.test}, &usual))
        return false;
    mark_points(e, &usual, BY_USUAL);
    *is_asked_for = reaches_new_point(e, attempt, BY_USUAL);
    return true;
}

static uint64_t cause_of(const tc_finding *finding, const tc_variant *variant)
{
    if (finding->source.line && finding->kind != TC_TIMEOUT)
        return tc_hash_text(finding->source.file,
                            (uint64_t)finding->source.line << 8 | finding->kind);
    return tc_hash_text(variant->test.origin->id, finding->kind);
}

/* Whether no other explorer has met the cause. */
static bool claim(tc_exploration_totals *totals, uint64_t cause)
{
    for (size_t i = 0; i < TC_SHARED_CAUSES_MAX; i++) {
        uint64_t there = 0;
        if (atomic_compare_exchange_strong(&totals->causes[i], &there, cause) || there == cause)
            return !there;
    }
    return true;
}

static bool shrink_and_visit(explorer *e, const tc_variant *variant, const tc_finding *finding)
{
    tc_find find = {e->seed, .n_tries = e->n_tries};
    tc_deadline deadline = tc_deadline_after(SHRINK_SECONDS);
    if (e->plan->seconds > 0)
        deadline.seconds = TC_MIN(deadline.seconds, e->end_of_overtime.seconds);
    const bool ok =
        tc_shrink(&e->trier, variant, finding, deadline, &e->scratch, &find.shrunk, e->err);
    /* A failure that does not come again is still one. */
    if (!find.shrunk.variant.test.node)
        find.shrunk = (tc_shrunk){tc_variant_inline(variant, &e->scratch), *finding, 0, true};
    return (!e->scratch.failed || tc_fail_memory(e->err)) && e->visit(e->context, &find, e->err) &&
           ok;
}

static bool follow_up(explorer *e, const candidate *it, const tc_attempt *attempt)
{
    const tc_finding *finding = tc_leading_finding(attempt->findings, attempt->n_findings);
    const uint64_t cause = cause_of(finding, &it->variant);
    void **known = tc_map_place(&e->causes, (tc_map_key){NULL, &cause, sizeof cause}, &e->arena);
    bool is_asked_for = true;
    if (!known || *known)
        return true;
    if (it->is_wide && !check_is_asked_for(e, it, attempt, &is_asked_for))
        return false;
    if (!is_asked_for && e->totals->n_unasked++ == 0)
        tc_phrase_add(&e->totals->first_unasked, "%s, with %s: %s", it->variant.test.origin->id,
                      tc_kinds[finding->kind].name, finding->message);
    if (!is_asked_for)
        return true;
    *known = e;
    return !claim(e->totals, cause) || shrink_and_visit(e, &it->variant, finding);
}

static bool take_turn(explorer *e)
{
    tc_arena_reset(&e->scratch);
    const candidate it = draw(e);
    const uint8_t by = it.is_wide ? BY_WIDE : BY_USUAL;
    tc_attempt attempt;
    if (!try_variant(e, &it.variant, &attempt) ||
        (attempt.n_findings && !follow_up(e, &it, &attempt)))
        return false;
    if (!attempt.n_findings && reaches_new_point(e, &attempt, by))
        keep(e, &it);
    mark_points(e, &attempt, by);
    return !e->arena.failed || tc_fail_memory(e->err);
}

bool tc_explore(const tc_exploration *plan, uint64_t seed, tc_exploration_totals *totals,
                tc_find_visit visit, void *context, tc_error *err)
{
    explorer e = {plan,
                  totals,
                  visit,
                  context,
                  err,
                  seed,
                  .end_of_overtime = tc_deadline_after(plan->seconds + OVERTIME_SECONDS),
                  .drawer = {{tc_hash_short(&seed, sizeof seed, 0)}, plan->literals},
                  .trier = {plan->specs, .timeout_seconds = plan->timeout_seconds},
                  .n_points = tc_loader_coverage(tc_specs_loader(plan->specs))->map.n_points};
    e.reached = TC_NEW(&e.arena, uint8_t, e.n_points);
    e.kept = TC_NEW(&e.arena, candidate, KEPT_MAX);
    const tc_deadline deadline = tc_deadline_after(plan->seconds);
    bool ok = !e.arena.failed || tc_fail_memory(err);
    /* However short the time is, something is tried. */
    while (ok && e.n_tries < plan->most_tries && !tc_interrupted() &&
           (!e.n_tries || !tc_deadline_has_passed(deadline))) {
        e.n_tries++;
        ok = take_turn(&e);
    }
    tc_trier_end(&e.trier);
    tc_arena_free(&e.arena);
    tc_arena_free(&e.scratch);
    return ok;
}
