/* Picks one value from each axis, substitutes the variables and applies `exclude`. */
#include "engine/spec/expand.h"

#include "engine/codelet/case.h"
#include "engine/spec/axis.h"
#include "engine/spec/case_keys.h"
#include "engine/spec/exclusions.h"
#include "engine/spec/row_words.h"
#include "engine/spec/variables.h"

typedef struct {
    const tc_test *test;
    tc_arena *arena;
    tc_combination *combination;
    tc_value *values;
    tc_error *err;
} expander;

static const tc_binding *bind(const expander *e, size_t key, const tc_node *node)
{
    tc_binding *binding = tc_arena_bytes(e->arena, sizeof *binding);
    if (!binding || !node) {
        tc_fail_memory(e->err);
        return NULL;
    }
    *binding = (tc_binding){.key = key, .node = node};
    return tc_axis_bind(e->test->base.codelet, &e->test->keys[key].key, e->arena, binding, e->err)
               ? binding
               : NULL;
}

static bool choose(const expander *e, uint64_t number)
{
    const tc_test *test = e->test;
    memset(e->combination->bindings, 0, test->n_keys * sizeof(tc_binding *));
    for (size_t i = test->n_axes; i-- > 0; number /= test->axes[i].n_choices) {
        const tc_axis *axis = &test->axes[i];
        const uint64_t choice = e->combination->choices[i] = number % axis->n_choices;
        if (!axis->choices) {
            const int64_t value = axis->low + (int64_t)choice;
            const tc_node node = {.at = axis->at,
                                  .text = tc_param_spell_numbers(&value, 1, 0, e->arena)};
            e->combination->bindings[axis->key] =
                bind(e, axis->key, node.text ? tc_arena_copy(e->arena, &node, sizeof node) : NULL);
            if (!e->combination->bindings[axis->key])
                return false;
            continue;
        }
        for (size_t j = 0; j < axis->choices[choice].n_bindings; j++)
            e->combination->bindings[axis->choices[choice].bindings[j].key] =
                &axis->choices[choice].bindings[j];
    }
    return true;
}

static tc_variables list_variables(const expander *e, tc_variable *items)
{
    for (size_t i = 0; i < e->test->n_keys; i++) {
        const tc_binding *binding = e->combination->bindings[i];
        const tc_key *key = &e->test->keys[i].key;
        items[i] = (tc_variable){.name = key->name};
        /* A variable keeps its spelling, which may be C's: `unsigned`, not `uint`. */
        if (binding && !binding->has_variables)
            items[i] = (tc_variable){key->name, binding->node,
                                     key->n_slots || binding->value.list || !binding->node->text
                                         ? binding->value.text
                                         : binding->node->text};
    }
    return (tc_variables){.items = items, .n_items = e->test->n_keys};
}

/* An axis's value may use the variables of axes whose values use none. */
static bool bind_late(const expander *e)
{
    tc_variable items[TC_SPEC_AXES_MAX];
    tc_variables variables = list_variables(e, items);
    for (size_t i = 0; i < e->test->n_keys; i++) {
        const tc_binding **binding = &e->combination->bindings[i];
        if (!*binding || !(*binding)->has_variables)
            continue;
        const tc_key *key = &e->test->keys[i].key;
        variables.spells_cxx_types = key->n_slots && key->slots[0] == TC_COMMON_CLASS;
        const tc_node *node =
            tc_variables_substitute((*binding)->node, &variables, e->arena, e->err);
        if (!node || !(*binding = bind(e, i, node)))
            return false;
    }
    return true;
}

static bool set_late_values(const expander *e, tc_variables variables)
{
    const tc_codelet *codelet = e->test->base.codelet;
    for (size_t slot = 0; slot < tc_slot_count(codelet); slot++) {
        if (!e->test->late_values[slot])
            continue;
        variables.spells_cxx_types = slot == TC_COMMON_CLASS;
        const tc_node *node =
            tc_variables_substitute(e->test->late_values[slot], &variables, e->arena, e->err);
        if (!node ||
            !tc_param_parse(tc_slot_param(codelet, slot), node, e->arena, &e->values[slot], e->err))
            return false;
    }
    return true;
}

static bool set_late_case_keys(const expander *e, tc_variables variables, tc_case *c)
{
    tc_expect *expect = NULL;
    for (size_t key = TC_TEST_INPUTS; key < TC_TEST_KEY_COUNT; key++) {
        if (!e->test->late_case_keys[key])
            continue;
        if (!expect && !(expect = tc_arena_copy(e->arena, c->expect, sizeof *expect)))
            return tc_fail_memory(e->err);
        c->expect = expect;
        const tc_node *node =
            tc_variables_substitute(e->test->late_case_keys[key], &variables, e->arena, e->err);
        if (!node || !tc_case_keys_apply(key, node, e->arena, c, expect, e->err))
            return false;
    }
    return true;
}

/* False if --set has picked another value. */
static bool set_axis_values(const expander *e)
{
    bool is_selected = true;
    for (size_t i = 0; i < e->test->n_keys; i++) {
        const tc_axis_key *key = &e->test->keys[i];
        const tc_binding *binding = e->combination->bindings[i];
        for (size_t j = 0; binding && j < key->key.n_slots; j++)
            e->values[key->key.slots[j]] = binding->value;
        is_selected &=
            !binding || !key->selected || strcmp(binding->value.text, key->selected) == 0;
    }
    return is_selected;
}

/* An axis with a newer key's name is only a variable in a test that uses its $name. No spec from
 * before that key ran assembly, so there the axis can set the parameter too, as its id suggests. */
static bool set_newer_parameters(const expander *e, const tc_case *c)
{
    if (!tc_case_asks_for_assembly(c))
        return true;
    for (size_t i = 0; i < e->test->n_keys; i++) {
        const tc_binding *binding = e->combination->bindings[i];
        if (!binding || e->test->keys[i].key.n_slots)
            continue;
        const tc_key key = tc_keys_resolve(c->codelet, e->test->keys[i].key.name);
        const uint32_t flags = tc_key_flags(c->codelet, &key);
        if (flags & TC_PARAM_NEWER && !(flags & (TC_PARAM_METHOD | TC_PARAM_AFTER_ASSEMBLY)) &&
            e->values[key.slots[0]].is_default &&
            !tc_param_parse(tc_slot_param(c->codelet, key.slots[0]), binding->node, e->arena,
                            &e->values[key.slots[0]], e->err))
            return false;
    }
    return true;
}

static bool hand_on_variables(const expander *e, tc_case *c)
{
    if (!(e->test->param_flags & TC_PARAM_SCOPED))
        return true;
    tc_variable *items = TC_NEW(e->arena, tc_variable, e->test->n_keys);
    tc_variables *variables = TC_NEW(e->arena, tc_variables, 1);
    if (!items || !variables)
        return tc_fail_memory(e->err);
    *variables = list_variables(e, items);
    c->variables = variables;
    return true;
}

static bool is_excluded(const expander *e)
{
    return e->test->exclusions &&
           tc_exclusions_match(e->test->exclusions, e->combination->bindings, e->values);
}

static bool check_required(const expander *e)
{
    const tc_codelet *codelet = e->test->base.codelet;
    for (size_t i = 0; i < codelet->n_params; i++) {
        const tc_param *param = &codelet->params[i];
        if (!e->values[TC_COMMON_COUNT + i].is_set &&
            (param->flags & TC_PARAM_REQUIRED || param->fallback))
            return tc_fail(e->err, e->test->base.at, "%s needs '%s': %s", codelet->name,
                           param->name, param->help);
    }
    return true;
}

static bool use_estimated_kernel(const expander *e, tc_case *c)
{
    tc_expect *expect = tc_arena_copy(e->arena, c->expect, sizeof *expect);
    if (!expect)
        return tc_fail_memory(e->err);
    expect->tile_total_bytes.is_set = false; /* only assembly has a total */
    c->expect = expect;
    for (size_t slot = 0; slot < TC_COMMON_COUNT; slot++)
        if (tc_common_params[slot].flags & TC_PARAM_METHOD || slot == TC_COMMON_STOCHASTIC)
            e->values[slot] = (tc_value){.at = c->at};
    return tc_case_check(c, e->arena, NULL) == TC_CASE_OK ||
           tc_fail(e->err, c->at,
                   "%s has no built-in kernel, so there is no estimate to compare with",
                   c->codelet->name);
}

tc_expansion tc_expand_case(const tc_test *test, uint64_t number, tc_arena *arena,
                            tc_combination *combination, tc_case *c, tc_error *err)
{
    const size_t values_bytes = tc_slot_count(test->base.codelet) * sizeof(tc_value);
    const expander e = {test, arena, combination, tc_arena_copy(arena, test->values, values_bytes),
                        err};
    if (!e.values) {
        tc_fail_memory(err);
        return TC_EXPAND_ERROR;
    }
    if (!choose(&e, number) || (test->has_variables && !bind_late(&e)))
        return TC_EXPAND_ERROR;
    if (!set_axis_values(&e) || is_excluded(&e))
        return TC_EXPAND_EXCLUDED;
    *c = test->base;
    c->common = e.values;
    c->values = e.values + TC_COMMON_COUNT;
    if (!hand_on_variables(&e, c))
        return TC_EXPAND_ERROR;
    if (test->has_variables) {
        tc_variable items[TC_SPEC_AXES_MAX];
        const tc_variables variables = list_variables(&e, items);
        if (!set_late_values(&e, variables) || !set_late_case_keys(&e, variables, c))
            return TC_EXPAND_ERROR;
        set_axis_values(&e); /* a mapping on an axis overrides the test's own value */
        if (!set_newer_parameters(&e, c))
            return TC_EXPAND_ERROR;
    }
    c->is_strict = e.values[TC_COMMON_STRICT].number != 0;
    c->wants_golden &= c->expect->finding == TC_NOTE;
    if (!check_required(&e) ||
        (test->param_flags & TC_PARAM_ROW &&
         !tc_row_words_assemble(c->codelet, e.values + TC_COMMON_COUNT, arena, err)))
        return TC_EXPAND_ERROR;
    const tc_case_state state = tc_case_check(c, arena, err);
    if (state != TC_CASE_OK)
        return state == TC_CASE_UNDEFINED ? TC_EXPAND_UNDEFINED : TC_EXPAND_ERROR;
    if (!tc_case_has_kernel(c, err))
        return TC_EXPAND_NO_KERNEL;
    return !test->runs_estimates || use_estimated_kernel(&e, c) ? TC_EXPANDED : TC_EXPAND_ERROR;
}

size_t tc_expand_id_length(const tc_test *test, const tc_combination *combination)
{
    size_t length = strlen(test->id);
    for (size_t i = 0; i < test->n_keys; i++)
        if (combination->bindings[i])
            length += test->keys[i].id_length + combination->bindings[i]->id_length + 2;
    return length;
}

static char *append(char *end, const char *text, size_t length)
{
    tc_copy_short(end, text, length);
    return end + length;
}

const char *tc_expand_id(const tc_test *test, const tc_combination *combination, tc_arena *arena)
{
    char *id = tc_arena_bytes(arena, tc_expand_id_length(test, combination) + 1);
    if (!id)
        return NULL;
    char *end = stpcpy(id, test->id), separator = '/';
    for (size_t i = 0; i < test->n_keys; i++) {
        const size_t key = test->keys_by_name[i];
        if (!combination->bindings[key])
            continue;
        *end++ = separator;
        end = append(end, test->keys[key].id_text, test->keys[key].id_length);
        *end++ = '=';
        end =
            append(end, combination->bindings[key]->id_text, combination->bindings[key]->id_length);
        separator = ',';
    }
    *end = '\0';
    return id;
}

tc_expansion tc_expand_for_id(const tc_test *test, uint64_t number, tc_arena *arena,
                              const char **id)
{
    tc_combination combination;
    tc_case c;
    const tc_expansion expansion = tc_expand_case(test, number, arena, &combination, &c, NULL);
    *id = expansion == TC_EXPAND_ERROR ? NULL : tc_expand_id(test, &combination, arena);
    return expansion;
}
