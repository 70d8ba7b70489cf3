/* Looks for numbers on the axes, among the codelet's parameters, and in the fields' shapes. */
#include "tools/search/dials.h"

#include "engine/codelet/nonce.h"
#include "engine/spec/variables.h"
#include "engine/support/node_edit.h"
#include "engine/support/pattern.h"

#include <math.h>
#include <stdlib.h>

#define LARGEST_VALUE 0x1p53 /* that a double holds with all its neighbours */

/* A variable under one of these names a file, makes other code, or sets a standard. */
static const char *const fixing_keys[] = {"source",     "entry", "class", "defines",  "include",
                                          "reference*", "plan",  "file",  "tolerance"};
/* With one of these, an exchange's rows were written for its parameters as they are. */
static const char *const row_keys[] = {"plan", "rows"};
static const char *const size_keys[] = {"shape", "rows"};

typedef struct {
    const tc_node *test, *matrix, *expect;
    const tc_test *origin;
    bool expects_values, has_rows;
    tc_dials *dials;
} finder;

bool tc_variant_expects_values(const tc_variant *variant)
{
    const tc_node *expect = tc_node_get(variant->test.node, tc_test_keys[TC_TEST_EXPECT].name);
    for (size_t i = 0; expect && i < expect->n_items; i++)
        if (!expect->keys || tc_keys_find(tc_expect_keys, TC_EXPECT_KEY_COUNT,
                                          expect->keys[i]->text) == TC_EXPECT_KEY_COUNT)
            return true;
    return expect && expect->text;
}

/* `end` may be NULL if nothing may follow. */
static bool read_number(const char *text, tc_dial *dial, const char **end)
{
    char *stop;
    const bool is_hex = strncasecmp(text, "0x", 2) == 0;
    dial->value = strtod(text, &stop);
    dial->is_real = !is_hex && strcspn(text, ".eE") < (size_t)(stop - text);
    if (end)
        *end = stop;
    return stop != text && (end || !*stop) && fabs(dial->value) < LARGEST_VALUE;
}

/* The numbers of a value: one, the two of RxC, or those of a list. */
static void add_numbers(const tc_node *value, tc_dial model, tc_dials *dials)
{
    const size_t n_items = value->kind == TC_NODE_LIST ? value->n_items : 1;
    model.may_go &= n_items > 1;
    for (size_t i = 0; i < n_items && dials->n_items + 2 <= TC_DIALS_MAX; i++) {
        tc_dial first = model, second = model;
        const tc_node *node = value->kind == TC_NODE_LIST ? value->items[i] : value;
        const char *end;
        first.n_nodes = second.n_nodes = 1;
        first.nodes[0] = second.nodes[0] = node;
        first.place = i;
        second.place = 1;
        if (!node->text || !read_number(node->text, &first, &end))
            continue;
        if (!*end) {
            dials->items[dials->n_items++] = first;
        } else if (node == value && (*end == 'x' || *end == 'X') &&
                   read_number(end + 1, &second, NULL)) {
            first.rest = end + 1;
            first.least = 1; /* "0x5" would be a number in hexadecimal */
            second.rest = node->text;
            dials->items[dials->n_items++] = first;
            dials->items[dials->n_items++] = second;
        }
    }
}

static bool is_under_fixing_key(const tc_node *node, const char *variable)
{
    for (size_t i = 0; i < node->n_items; i++) {
        const bool fixes =
            node->kind == TC_NODE_MAP &&
            tc_globs_match(fixing_keys, TC_COUNT(fixing_keys), node->keys[i]->text, 0);
        if (fixes ? tc_variables_mention(node->items[i], variable)
                  : is_under_fixing_key(node->items[i], variable))
            return true;
    }
    return false;
}

static bool is_used_outside_expect(const finder *f, const char *variable)
{
    for (size_t i = 0; i < f->test->n_items; i++)
        if (f->test->items[i] != f->expect && tc_variables_mention(f->test->items[i], variable))
            return true;
    return false;
}

static bool may_change(const finder *f, const tc_key *key)
{
    if (is_under_fixing_key(f->test, key->name) ||
        (f->expects_values && !tc_variables_mention(f->expect, key->name)))
        return false;
    if (!key->n_slots)
        return is_used_outside_expect(f, key->name);
    const tc_param *param = tc_slot_param(f->origin->base.codelet, key->slots[0]);
    return key->slots[0] >= TC_COMMON_COUNT && !f->has_rows &&
           strcmp(key->name, TC_NONCE_KEY) != 0 &&
           (param->kind == TC_PARAM_INT || param->kind == TC_PARAM_INTS ||
            param->kind == TC_PARAM_SIZE || param->kind == TC_PARAM_REAL);
}

static bool lists_rows(const finder *f, const tc_key *key)
{
    return !key->n_slots ||
           tc_slot_param(f->origin->base.codelet, key->slots[0])->kind == TC_PARAM_SIZE;
}

/* A dial spans the numbers that the axis's other values have in the same place. */
static void find_spans(const tc_axis *axis, tc_dial *first, const tc_dial *end)
{
    tc_dials others;
    for (uint64_t i = 0; i < (axis->choices ? axis->n_choices : 1); i++) {
        others.n_items = 0;
        if (axis->choices && axis->choices[i].n_bindings)
            add_numbers(axis->choices[i].bindings->node, (tc_dial){0}, &others);
        for (tc_dial *it = first; it < end; it++) {
            if (!axis->choices) {
                it->low = (double)axis->low;
                it->high = (double)axis->low + (double)(axis->n_choices - 1);
            }
            for (const tc_dial *other = others.items; other < others.items + others.n_items;
                 other++) {
                if (other->place != it->place)
                    continue;
                it->low = fmin(it->low, other->value);
                it->high = fmax(it->high, other->value);
                it->is_real |= other->is_real;
            }
        }
    }
}

static void add_axis(const finder *f, const tc_axis_key *key, bool wants_spans)
{
    const tc_node *values = tc_node_get(f->matrix, key->key.name);
    if (!values || !values->n_items || !may_change(f, &key->key))
        return;
    size_t n_sharing = 0;
    for (size_t i = 0; i < f->origin->n_keys; i++)
        n_sharing += f->origin->keys[i].axis == key->axis;
    tc_dial *first = f->dials->items + f->dials->n_items;
    const bool is_list = values->items[0]->kind == TC_NODE_LIST;
    add_numbers(values->items[0],
                (tc_dial){.may_go = lists_rows(f, &key->key),
                          .may_be_tied = n_sharing > 1 || (is_list && !key->key.n_slots)},
                f->dials);
    const tc_dial *end = f->dials->items + f->dials->n_items;
    for (tc_dial *it = first; it < end; it++)
        it->low = it->high = it->value;
    if (wants_spans && n_sharing == 1 && !key->selected)
        find_spans(&f->origin->axes[key->axis], first, end);
}

static void add_parameters(const finder *f)
{
    for (size_t i = 0; i < f->test->n_items; i++) {
        const tc_key key = tc_keys_resolve(f->origin->base.codelet, f->test->keys[i]->text);
        /* A kernel is often written for just so many workers. */
        if (key.n_slots && strcmp(key.name, "workers") != 0 && may_change(f, &key))
            add_numbers(f->test->items[i], (tc_dial){.may_go = lists_rows(f, &key)}, f->dials);
    }
}

static void tie(tc_dial *dial, const tc_node *node)
{
    if (dial->n_nodes < TC_DIAL_NODES_MAX)
        dial->nodes[dial->n_nodes++] = node;
}

/* Equal extents change together, and with any state of that value. Without such state, only a class
 * can know its fields' sizes. */
static void add_extents(const finder *f, const tc_node *fields)
{
    tc_dials extents = {0}, state = {0};
    for (size_t i = 0; i < fields->n_items; i++) {
        const tc_node *value = tc_node_get(fields->items[i], "value");
        if (value && value->text)
            add_numbers(value, (tc_dial){0}, &state);
        for (size_t j = 0; j < TC_COUNT(size_keys); j++)
            if ((value = tc_node_get(fields->items[i], size_keys[j])))
                add_numbers(value, (tc_dial){.may_be_tied = true}, &extents);
    }
    const bool is_class = tc_node_get(f->test, tc_common_params[TC_COMMON_CLASS].name) != NULL;
    for (tc_dial *it = extents.items, *end = it + extents.n_items; it < end; it++) {
        if (!it->n_nodes || it->rest || f->dials->n_items == TC_DIALS_MAX)
            continue;
        for (tc_dial *other = it + 1; other < end; other++) {
            if (other->value == it->value && !other->rest) {
                tie(it, other->nodes[0]);
                other->n_nodes = 0;
            }
        }
        const size_t n_extents = it->n_nodes;
        for (size_t i = 0; i < state.n_items; i++)
            if (state.items[i].value == it->value && !state.items[i].is_real)
                tie(it, state.items[i].nodes[0]);
        if (is_class || it->n_nodes > n_extents)
            f->dials->items[f->dials->n_items++] = *it;
    }
}

void tc_dials_find(const tc_variant *variant, bool wants_spans, tc_dials *dials)
{
    const tc_node *test = variant->test.node, *fields = tc_node_get(test, "fields");
    finder f = {.test = test,
                .matrix = tc_node_get(test, tc_test_keys[TC_TEST_MATRIX].name),
                .expect = tc_node_get(test, tc_test_keys[TC_TEST_EXPECT].name),
                .origin = variant->test.origin,
                .expects_values = tc_variant_expects_values(variant),
                .dials = dials};
    for (size_t i = 0; i < TC_COUNT(row_keys); i++)
        f.has_rows |= tc_node_get(test, row_keys[i]) || tc_node_get(f.matrix, row_keys[i]);
    dials->n_items = 0;
    for (size_t i = 0; i < f.origin->n_keys; i++)
        add_axis(&f, &f.origin->keys[i], wants_spans);
    add_parameters(&f);
    if (fields && !f.expects_values)
        add_extents(&f, fields);
}

tc_variant tc_dial_set(tc_variant variant, const tc_dial *dial, double value, tc_arena *arena)
{
    const tc_node *node;
    if (dial->is_real)
        node = tc_node_scalar(arena, "%.7g", value);
    else if (!dial->rest)
        node = tc_node_scalar(arena, "%.0f", value + 0);
    else if (dial->place == 0)
        node = tc_node_scalar(arena, "%.0fx%s", value, dial->rest);
    else
        node = tc_node_scalar(arena, "%.0fx%.0f", strtod(dial->rest, NULL), value);
    for (size_t i = 0; i < dial->n_nodes; i++)
        variant.test.node = tc_node_replace(variant.test.node, dial->nodes[i], node, arena);
    return variant;
}

tc_variant tc_dial_remove(tc_variant variant, const tc_dial *dial, tc_arena *arena)
{
    variant.test.node = tc_node_replace(variant.test.node, dial->nodes[0], NULL, arena);
    return variant;
}
