/* Answers questions about loaded specs, and finds a case by its number or its id. */
#include "engine/spec/specs.h"

#include "engine/compile/loader.h"
#include "engine/spec/expand.h"
#include "engine/spec/state.h"

#include <stdlib.h>

void tc_specs_free(tc_specs *specs)
{
    if (!specs)
        return;
    if (specs->loader)
        tc_loader_free(specs->loader);
    tc_arena_free(&specs->arena);
    free(specs);
}

const tc_suite *tc_specs_suites(const tc_specs *specs, size_t *n_suites)
{
    *n_suites = specs->n_suites;
    return specs->suites;
}

tc_loader *tc_specs_loader(const tc_specs *specs)
{
    return specs->loader;
}

const char *tc_specs_golden_off_key(const tc_specs *specs)
{
    return specs->golden_off_key;
}

size_t tc_specs_count_emptied(const tc_specs *specs, const char **first)
{
    *first = specs->first_emptied;
    return specs->n_emptied;
}

uint64_t tc_specs_n_ordinals(const tc_specs *specs)
{
    return specs->n_ordinals;
}

void tc_specs_suite_ordinals(const tc_specs *specs, const tc_suite *suite, uint64_t *first,
                             uint64_t *end)
{
    *first = *end = 0;
    for (size_t i = specs->n_tests; i-- > 0;) {
        const tc_test *test = specs->tests[i];
        if (&specs->suites[test->base.suite] != suite)
            continue;
        *first = test->first_ordinal;
        *end = TC_MAX(*end, test->first_ordinal + test->n_combinations);
    }
}

static int locate_ordinal(const void *ordinal, const void *item)
{
    const tc_test *test = *(tc_test *const *)item;
    const uint64_t wanted = *(const uint64_t *)ordinal;
    return wanted < test->first_ordinal ? -1 : wanted - test->first_ordinal >= test->n_combinations;
}

const tc_test *tc_specs_test_at(const tc_specs *specs, uint64_t ordinal)
{
    tc_test *const *test =
        bsearch(&ordinal, specs->tests, specs->n_tests, sizeof *test, locate_ordinal);
    return test ? *test : NULL;
}

tc_slot tc_specs_case(const tc_specs *specs, uint64_t ordinal, tc_arena *arena, tc_case *c)
{
    const tc_test *test = tc_specs_test_at(specs, ordinal);
    if (!test)
        return TC_SLOT_EXCLUDED;
    tc_combination combination;
    const tc_expansion expansion =
        tc_expand_case(test, ordinal - test->first_ordinal, arena, &combination, c, NULL);
    if (expansion == TC_EXPAND_EXCLUDED)
        return TC_SLOT_EXCLUDED;
    if (expansion == TC_EXPAND_UNDEFINED)
        return TC_SLOT_UNDEFINED;
    /* Loading has ruled out every other error. */
    c->id = tc_expansion_has_id(expansion) ? tc_expand_id(test, &combination, arena) : NULL;
    if (!c->id)
        return TC_SLOT_NO_MEMORY;
    return expansion == TC_EXPANDED ? TC_SLOT_CASE : TC_SLOT_NO_KERNEL;
}

bool tc_specs_find(const tc_specs *specs, const char *id, tc_arena *arena, uint64_t *ordinal)
{
    tc_search search = {.arena = arena, .n_steps_left = UINT64_MAX};
    tc_catalogue_find(&specs->catalogue, id, &search);
    *ordinal = search.last_ordinal;
    return search.n_found > 0;
}

tc_matcher tc_specs_matcher(size_t n_patterns, void (*visit)(void *, uint64_t), void *context)
{
    return (tc_matcher){tc_catalogue_count_steps(n_patterns), visit, context};
}

bool tc_specs_match(const tc_specs *specs, const char *pattern, tc_matcher *matcher,
                    tc_arena *arena)
{
    tc_search search = {arena, matcher->n_steps_left, matcher->visit, .context = matcher->context};
    tc_catalogue_match(&specs->catalogue, pattern, &search);
    matcher->n_steps_left = search.n_steps_left;
    return !search.is_unsure;
}
