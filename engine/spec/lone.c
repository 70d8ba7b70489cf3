/* Takes each key from the test as it was read, so that no rule on precedence is needed again. */
#include "engine/spec/lone.h"

#include "engine/spec/axis.h"
#include "engine/spec/exclusions.h"
#include "engine/spec/expand.h"
#include "engine/spec/read_test.h"
#include "engine/spec/state.h"
#include "engine/spec/variables.h"
#include "engine/support/node_edit.h"

static bool is_bound(const tc_test *test, const tc_combination *combination, size_t slot)
{
    for (size_t i = 0; i < test->n_keys; i++)
        for (size_t j = 0; combination->bindings[i] && j < test->keys[i].key.n_slots; j++)
            if (test->keys[i].key.slots[j] == slot)
                return true;
    return false;
}

static const tc_node *add_parameters(const tc_node *node, const tc_test *test,
                                     const tc_combination *combination, bool are_lists,
                                     tc_arena *arena)
{
    const tc_codelet *codelet = test->base.codelet;
    for (size_t slot = 0; slot < tc_slot_count(codelet); slot++) {
        const tc_node *value = test->late_values[slot]          ? test->late_values[slot]
                               : test->values[slot].is_explicit ? test->values[slot].node
                                                                : NULL;
        if (value && !value->text == are_lists && !is_bound(test, combination, slot))
            node = tc_node_with(node, tc_slot_param(codelet, slot)->name, value, arena);
    }
    return node;
}

static const tc_node *make_matrix(const tc_test *test, const tc_combination *combination,
                                  tc_arena *arena)
{
    const tc_node *matrix = NULL;
    for (size_t i = 0; i < test->n_keys; i++)
        if (combination->bindings[i])
            matrix = tc_node_with(matrix, test->keys[i].key.name,
                                  tc_node_list(&combination->bindings[i]->node, 1, arena), arena);
    return matrix;
}

static bool find_combination(tc_lone_test test, tc_arena *arena, tc_combination *combination)
{
    tc_case c;
    return tc_expand_case(test.origin, test.ordinal - test.origin->first_ordinal, arena,
                          combination, &c, NULL) == TC_EXPANDED;
}

tc_lone_test tc_lone_from_case(const tc_specs *specs, uint64_t ordinal, tc_arena *arena)
{
    const tc_test *origin = tc_specs_test_at(specs, ordinal);
    const tc_node *node =
        tc_node_with(NULL, tc_test_keys[TC_TEST_NAME].name, tc_node_scalar(arena, "lone"), arena);
    tc_lone_test test = {origin, ordinal, node};
    tc_combination combination;
    if (!find_combination(test, arena, &combination)) {
        arena->failed = true;
        return test;
    }
    node = tc_node_with(node, tc_test_keys[TC_TEST_CODELET].name,
                        tc_node_scalar(arena, "%s", origin->base.codelet->name), arena);
    node = add_parameters(node, origin, &combination, false, arena);
    node = tc_node_with(node, tc_test_keys[TC_TEST_MATRIX].name,
                        make_matrix(origin, &combination, arena), arena);
    node = add_parameters(node, origin, &combination, true, arena);
    for (size_t key = TC_TEST_INPUTS; key < TC_TEST_SKIP; key++)
        node = tc_node_with(node, tc_test_keys[key].name, origin->case_keys[key], arena);
    test.node = tc_node_with(node, tc_test_keys[TC_TEST_GOLDEN].name,
                             tc_node_scalar(arena, "false"), arena);
    return tc_lone_tidy(test, arena);
}

tc_lone_test tc_lone_tidy(tc_lone_test test, tc_arena *arena)
{
    const char *const key = tc_test_keys[TC_TEST_MATRIX].name;
    const tc_node *matrix = tc_node_get(test.node, key);
    for (const tc_axis_key *it = test.origin->keys;
         matrix && it < test.origin->keys + test.origin->n_keys; it++)
        if (!it->key.n_slots && !tc_variables_mention(test.node, it->key.name))
            matrix = tc_node_with(matrix, it->key.name, NULL, arena);
    test.node = tc_node_with(test.node, key, matrix && matrix->n_items ? matrix : NULL, arena);
    return test;
}

static bool is_excluded(tc_lone_test test, const tc_test *read, const tc_combination *own,
                        const tc_case *c, tc_arena *arena)
{
    const tc_test *origin = test.origin;
    tc_combination combination;
    if (!origin->exclusions || !find_combination(test, arena, &combination))
        return false;
    for (size_t i = 0; i < origin->n_keys; i++) {
        const size_t place = tc_axis_find_key(read, origin->keys[i].key.name);
        if (place < read->n_keys)
            combination.bindings[i] = own->bindings[place];
    }
    return tc_exclusions_match(origin->exclusions, combination.bindings, c->common);
}

bool tc_lone_expand(tc_lone_test test, tc_arena *arena, tc_case *c, tc_error *err)
{
    const tc_case *base = &test.origin->base;
    tc_reporter reporter = tc_reporter_into(err);
    const tc_test_context context = {.codelets = {&base->codelet, 1},
                                     .arena = arena,
                                     .reporter = &reporter,
                                     .loader = base->loader,
                                     .suite = base->suite,
                                     .suite_id = "lone",
                                     .dir = base->dir};
    tc_test *read = TC_NEW(arena, tc_test, 1);
    tc_combination combination;
    if (!read)
        return tc_fail_memory(err);
    if (!tc_test_read(&context, test.node, read) ||
        tc_expand_case(read, 0, arena, &combination, c, err) != TC_EXPANDED)
        return false;
    c->id = test.origin->id;
    return !is_excluded(test, read, &combination, c, arena) ||
           tc_fail(err, base->at, "'exclude' drops this case");
}
