/* Parses a test's `inputs`, `expect`, `allow`, `tolerance`, `skip`, `golden` and `nightly`. */
#include "engine/spec/case_keys.h"

#include "engine/spec/keys.h"
#include "engine/spec/tensor_data.h"

static bool parse_inputs(const tc_node *map, tc_arena *arena, tc_case *c, tc_error *err)
{
    tc_data_list inputs = {0};
    for (size_t i = 0; i < map->n_items; i++)
        if (!tc_tensor_data_add(c, map, i, arena, &inputs, err))
            return false;
    c->inputs = inputs.items;
    c->n_inputs = inputs.n_items;
    return true;
}

/* A lone value under a name close to a key's is a misspelt key, not a tensor. */
static bool check_not_misspelt(const tc_node *key, const tc_node *value, tc_error *err)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, key->text);
    tc_keys_offer(tc_expect_keys, TC_EXPECT_KEY_COUNT, &suggest);
    return value->kind != TC_NODE_SCALAR || suggest.best_distance > 2 ||
           tc_fail(err, key->at, "unknown key '%s' in 'expect'; did you mean '%s'?", key->text,
                   suggest.best);
}

static bool parse_expect(const tc_node *map, tc_arena *arena, const tc_case *c, tc_expect *expect,
                         tc_error *err)
{
    tc_limit *const limits[] = {[TC_EXPECT_CYCLES] = &expect->cycles,
                                [TC_EXPECT_TILE_BYTES] = &expect->tile_bytes,
                                [TC_EXPECT_TILE_TOTAL_BYTES] = &expect->tile_total_bytes,
                                [TC_EXPECT_REGIONS] = &expect->regions};
    tc_data_list tensors = {0};
    for (size_t i = 0; i < map->n_items; i++) {
        const size_t key = tc_keys_find(tc_expect_keys, TC_EXPECT_KEY_COUNT, map->keys[i]->text);
        tc_value value;
        if (key == TC_EXPECT_KEY_COUNT) {
            if (!check_not_misspelt(map->keys[i], map->items[i], err) ||
                !tc_tensor_data_add(c, map, i, arena, &tensors, err))
                return false;
        } else if (!tc_param_parse(&tc_expect_keys[key], map->items[i], arena, &value, err)) {
            return false;
        } else if (key == TC_EXPECT_FINDING) {
            expect->finding = (tc_kind)(value.number + 1);
            if (TC_KIND_BIT(expect->finding) & TC_GOLDEN_KINDS)
                return tc_fail(err, map->items[i]->at,
                               "a negative test has no golden line, so it never finds '%s'; expect "
                               "another kind",
                               value.text);
        } else {
            *limits[key] = (tc_limit){true, (uint64_t)value.number, map->keys[i]->at};
        }
    }
    expect->tensors = tensors.items;
    expect->n_tensors = tensors.n_items;
    return true;
}

static bool parse_allow(const tc_node *map, tc_arena *arena, tc_expect *expect, tc_error *err)
{
    tc_param kind_key = tc_expect_keys[TC_EXPECT_FINDING];
    kind_key.name = "allow";
    for (size_t i = 0; i < map->n_items; i++) {
        tc_value kind;
        if (!tc_param_parse(&kind_key, map->keys[i], arena, &kind, err))
            return false;
        const char *reason = map->items[i]->text;
        if (!reason || tc_param_says_no(map->items[i]))
            return tc_fail(err, map->keys[i]->at,
                           "say why '%s' is allowed, as in {%s: REASON}, or remove it if it is not",
                           kind.text, kind.text);
        expect->allowed[kind.number + 1] = reason;
    }
    return true;
}

bool tc_case_keys_apply(size_t key, const tc_node *node, tc_arena *arena, tc_case *c,
                        tc_expect *expect, tc_error *err)
{
    const tc_param *param = &tc_test_keys[key];
    if (param->kind == TC_PARAM_NODE && node->kind != TC_NODE_MAP)
        return tc_fail(err, node->at, "'%s' must be a mapping: %s", param->name, param->help);
    tc_value value = {0};
    const bool has_value =
        param->kind != TC_PARAM_NODE && !(key == TC_TEST_SKIP && tc_param_says_no(node));
    if (has_value && !tc_param_parse(param, node, arena, &value, err))
        return false;
    switch (key) {
    case TC_TEST_INPUTS:
        return parse_inputs(node, arena, c, err);
    case TC_TEST_EXPECT:
        return parse_expect(node, arena, c, expect, err);
    case TC_TEST_ALLOW:
        return parse_allow(node, arena, expect, err);
    case TC_TEST_TOLERANCE:
        return tc_tolerance_parse(node, arena, &expect->tolerance, err);
    case TC_TEST_SKIP:
        c->skip = value.text;
        return true;
    case TC_TEST_GOLDEN:
        c->wants_golden = value.number != 0;
        return true;
    default:
        c->is_nightly = value.number != 0;
        return true;
    }
}
