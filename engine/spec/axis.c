/* Turns a list, a range or `all` into an axis's choices, and spells each one for case ids. */
#include "engine/spec/axis.h"

#include "engine/codelet/expression.h"
#include "engine/spec/limits.h"
#include "engine/spec/variables.h"
#include "engine/support/escape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { LISTED_RANGE_MAX = 1024, CHOICES_MAX = 200000 };

typedef struct {
    const tc_codelet *codelet;
    tc_test *test; /* NULL for `exclude` */
    tc_arena *arena;
    tc_axis *axis;
    tc_error err;
} builder;

const char *tc_axis_escape(const char *text, tc_arena *arena)
{
    const char *at = text;
    while ((*at >= '0' && *at <= '9') || (*at >= 'a' && *at <= 'z'))
        at++;
    if (!*at)
        return text;
    tc_text escaped = {0};
    tc_escape_id(&escaped, text);
    return tc_text_take(&escaped, arena);
}

/* A variable has no declared kind, so its values are spelt as what they look like. */
static bool parse_variable(const char *name, const tc_node *node, tc_arena *arena, tc_value *value,
                           tc_error *err)
{
    tc_param param = {
        .name = name, .kind = TC_PARAM_INTS, .min = INT64_MIN, .max = INT64_MAX, .help = "a value"};
    /* "2-1" or "1/2" may be meant as text. */
    const bool is_literal = !node->text || !node->text[0] || !strpbrk(node->text + 1, "+-*/%(");
    if (is_literal && tc_param_parse(&param, node, arena, value, NULL))
        return true;
    param.kind = TC_PARAM_TYPE;
    if (tc_param_parse(&param, node, arena, value, NULL))
        return true;
    if (tc_node_is_null(node) && node->text[0]) { /* the key that uses it may take null */
        *value = (tc_value){.is_set = true, .at = node->at, .text = node->text, .node = node};
        return true;
    }
    param.kind = TC_PARAM_NODE;
    return tc_param_parse(&param, node, arena, value, err);
}

static const char *spell_for_id(const tc_value *value, tc_arena *arena)
{
    const tc_node *node = value->node;
    if (node->kind != TC_NODE_LIST || value->list)
        return tc_axis_escape(value->text, arena);
    const char *joined = "";
    for (size_t i = 0; joined && i < node->n_items && strlen(joined) <= TC_SPEC_ID_BYTES_MAX; i++) {
        const char *item = tc_param_spell(node->items[i], arena);
        joined = item ? tc_arena_printf(arena, "%s%s%s", joined, i ? "+" : "", item) : NULL;
    }
    return joined ? tc_axis_escape(joined, arena) : NULL;
}

static bool set_id_text(tc_binding *binding, const char *text, tc_error *err)
{
    binding->id_text = text;
    binding->id_length = text ? strlen(text) : 0;
    return text || tc_fail_memory(err);
}

bool tc_axis_bind(const tc_codelet *codelet, const tc_key *key, tc_arena *arena,
                  tc_binding *binding, tc_error *err)
{
    if (!(key->n_slots ? tc_param_parse(tc_slot_param(codelet, key->slots[0]), binding->node, arena,
                                        &binding->value, err)
                       : parse_variable(key->name, binding->node, arena, &binding->value, err)))
        return false;
    return set_id_text(binding, spell_for_id(&binding->value, arena), err);
}

static bool is_range(const tc_codelet *codelet, const tc_key *key, const tc_node *node,
                     int64_t *low, int64_t *high)
{
    return !(tc_key_flags(codelet, key) & TC_PARAM_RANGES) &&
           tc_expression_range(node->text, low, high);
}

static bool is_all(const tc_codelet *codelet, const tc_key *key, const tc_node *node)
{
    return node->text && strcasecmp(node->text, "all") == 0 && key->n_slots &&
           tc_param_choice(tc_slot_param(codelet, key->slots[0]), 0);
}

bool tc_axis_is_implied(const tc_codelet *codelet, const tc_key *key, const tc_node *node)
{
    int64_t low, high;
    return is_all(codelet, key, node) || is_range(codelet, key, node, &low, &high);
}

size_t tc_axis_find_key(const tc_test *test, const char *name)
{
    size_t i = 0;
    while (i < test->n_keys && strcmp(test->keys[i].key.name, name) != 0)
        i++;
    return i;
}

/* The answer is kept, since each of thousands of mappings may ask. */
static bool is_mentioned(tc_test *test, const char *name, tc_arena *arena)
{
    void **answer = tc_map_place(&test->mentions, tc_map_text(NULL, name), arena);
    if (answer && !*answer) {
        *answer = test;
        for (size_t i = 0; i < TC_COUNT(test->scopes); i++)
            if (test->scopes[i] && tc_variables_mention(test->scopes[i], name))
                *answer = &test->scopes[i];
    }
    return answer && *answer != test;
}

tc_key tc_axis_resolve(tc_test *test, const char *name, tc_arena *arena)
{
    const tc_key key = tc_keys_resolve(test->base.codelet, name);
    const bool is_newer = tc_key_flags(test->base.codelet, &key) & TC_PARAM_NEWER;
    return is_newer && is_mentioned(test, name, arena) ? (tc_key){.name = name} : key;
}

static bool add_key(builder *b, const tc_node *name, size_t *index)
{
    tc_test *test = b->test;
    const tc_key key = tc_axis_resolve(test, name->text, b->arena);
    const size_t axis = (size_t)(b->axis - test->axes);
    *index = tc_axis_find_key(test, key.name);
    if (*index < test->n_keys)
        return test->keys[*index].axis == axis ||
               tc_fail(&b->err, name->at, "'%s' is on two axes of this matrix; keep it on one",
                       key.name);
    if (!key.n_slots && !is_mentioned(test, name->text, b->arena)) {
        tc_suggest suggest;
        tc_suggest_start(&suggest, name->text);
        tc_keys_offer_parameters(b->codelet, &suggest);
        return tc_fail(&b->err, name->at,
                       "the axis '%.80s' is no parameter of %s, and the test never uses $%.80s; %s",
                       name->text, b->codelet->name, name->text, tc_suggest_hint(&suggest));
    }
    if (test->n_keys == TC_SPEC_AXES_MAX)
        return tc_fail(&b->err, name->at, "a matrix may set at most %d keys", TC_SPEC_AXES_MAX);
    test->keys = tc_arena_grow(b->arena, test->keys, test->n_keys, sizeof *test->keys);
    const char *id_text = tc_axis_escape(key.name, b->arena);
    if (!test->keys || !id_text) {
        test->n_keys = 0;
        return tc_fail_memory(&b->err);
    }
    test->keys[test->n_keys++] = (tc_axis_key){key, id_text, strlen(id_text), axis, NULL};
    return true;
}

static bool make_binding(builder *b, const tc_key *key, size_t index, const tc_node *node,
                         tc_binding *binding)
{
    *binding = (tc_binding){.key = index,
                            .node = node,
                            .has_variables = b->test && tc_variables_appear_in(node) &&
                                             !(tc_key_flags(b->codelet, key) & TC_PARAM_SCOPED)};
    if (!binding->has_variables)
        return tc_axis_bind(b->codelet, key, b->arena, binding, &b->err);
    b->test->has_variables = true;
    return set_id_text(binding, tc_param_spell(node, b->arena), &b->err);
}

static tc_choice *add_choice(builder *b, tc_loc at, size_t n_bindings, bool is_written)
{
    tc_axis *axis = b->axis;
    if (axis->n_choices == CHOICES_MAX) {
        tc_fail(&b->err, at, "a list on an axis may hold at most %d values; use one range, A..B",
                CHOICES_MAX);
        return NULL;
    }
    tc_choice *choices = tc_arena_grow(b->arena, axis->choices, axis->n_choices, sizeof *choices);
    tc_binding *bindings = TC_NEW(b->arena, tc_binding, n_bindings);
    if (!choices || !bindings) {
        tc_fail_memory(&b->err);
        return NULL;
    }
    axis->choices = choices;
    choices[axis->n_choices] = (tc_choice){at, is_written, n_bindings, bindings};
    return &choices[axis->n_choices++];
}

static bool add_value(builder *b, const tc_key *key, const tc_node *node, bool is_written)
{
    const tc_choice *choice = add_choice(b, node->at, 1, is_written);
    return choice && make_binding(b, key, b->axis->key, node, choice->bindings);
}

static bool add_implied_value(builder *b, const tc_key *key, tc_loc at, const char *text)
{
    const tc_node *node =
        text ? tc_arena_copy(b->arena, &(tc_node){.at = at, .text = text}, sizeof *node) : NULL;
    return node ? add_value(b, key, node, false) : tc_fail_memory(&b->err);
}

/* Whether the key takes both ends as whole numbers, and so all that lie between. */
static bool takes_numbers(const builder *b, const tc_key *key, int64_t low, int64_t high)
{
    const tc_param_kind kind =
        key->n_slots ? tc_slot_param(b->codelet, key->slots[0])->kind : TC_PARAM_INTS;
    bool ok =
        low > INT64_MIN && (kind == TC_PARAM_INT || kind == TC_PARAM_INTS || kind == TC_PARAM_SIZE);
    for (int i = 0; ok && i < 2; i++) {
        const tc_node end = {.text = tc_arena_printf(b->arena, "%" PRId64, i ? high : low)};
        ok = end.text && tc_axis_bind(b->codelet, key, b->arena, &(tc_binding){.node = &end}, NULL);
    }
    return ok;
}

static bool add_range(builder *b, const tc_key *key, const tc_node *node, int64_t low, int64_t high,
                      bool is_whole_axis)
{
    if (high < low)
        return tc_fail(&b->err, node->at, "the range %s is empty; write the smaller end first",
                       node->text);
    const uint64_t span = (uint64_t)high - (uint64_t)low;
    if (span >= TC_SPEC_CASES_MAX)
        return tc_fail(&b->err, node->at, "the range %s passes the limit of %d cases", node->text,
                       TC_SPEC_CASES_MAX);
    const bool is_short = span < LISTED_RANGE_MAX;
    /* `exclude` may have thousands of ranges, so it does not list even the short ones. */
    const bool stays_a_range =
        is_whole_axis && (!is_short || (!b->test && span > 1 && takes_numbers(b, key, low, high)));
    /* Of a long range, only the ends are parsed here. */
    for (uint64_t i = 0; i <= span; i += stays_a_range ? span : 1)
        if (!add_implied_value(b, key, node->at,
                               tc_arena_printf(b->arena, "%" PRId64, low + (int64_t)i)))
            return false;
    if (stays_a_range)
        *b->axis =
            (tc_axis){b->axis->name,           node->at, span + 1, .low = low, .key = b->axis->key,
                      .is_as_listed = is_short};
    return true;
}

static bool add_item(builder *b, const tc_key *key, const tc_node *node, bool is_whole_axis)
{
    int64_t low, high;
    if (is_range(b->codelet, key, node, &low, &high))
        return add_range(b, key, node, low, high, is_whole_axis);
    if (!is_all(b->codelet, key, node)) {
        if (is_whole_axis && !key->n_slots && node->text && strcasecmp(node->text, "all") == 0)
            return tc_fail(&b->err, node->at,
                           "'all' is for parameters with a fixed set of values; list those of '%s'",
                           key->name);
        return add_value(b, key, node, true);
    }
    const tc_param *param = tc_slot_param(b->codelet, key->slots[0]);
    for (size_t i = 0; tc_param_choice(param, i); i++) {
        /* Every fill but the one that only some codelets have. */
        const bool is_lacking =
            param == &tc_common_params[TC_COMMON_FILL] && i == TC_FILL_EXHAUSTIVE;
        if (!is_lacking && !add_implied_value(b, key, node->at, tc_param_choice(param, i)))
            return false;
    }
    return true;
}

static int by_key(const void *a, const void *b)
{
    return (int)((const tc_binding *)a)->key - (int)((const tc_binding *)b)->key;
}

static bool add_mapping(builder *b, const tc_node *map)
{
    if (map->kind != TC_NODE_MAP)
        return tc_fail(&b->err, map->at,
                       "this axis is a list of mappings, so each item must be one");
    const tc_choice *choice = add_choice(b, map->at, map->n_items, true);
    for (size_t i = 0, key; choice && i < map->n_items; i++)
        if (!add_key(b, map->keys[i], &key) ||
            !make_binding(b, &b->test->keys[key].key, key, map->items[i], &choice->bindings[i]))
            return false;
    if (choice)
        qsort(choice->bindings, choice->n_bindings, sizeof(tc_binding), by_key);
    for (size_t i = 1; choice && i < choice->n_bindings; i++)
        if (choice->bindings[i].key == choice->bindings[i - 1].key)
            return tc_fail(&b->err, map->at,
                           "'%s' is given twice here, once by its alias; remove one",
                           b->test->keys[choice->bindings[i].key].key.name);
    return choice != NULL;
}

/* `key` is NULL for a list of mappings. */
static bool add_items(builder *b, const tc_key *key, const tc_node *values, tc_reporter *reporter)
{
    enum { REPORTED_MAX = 10 };
    const size_t errors_before = reporter->n_errors;
    const bool is_list = values->kind == TC_NODE_LIST;
    if (is_list && values->n_items == 0) {
        tc_fail(&b->err, values->at, "'%s' has no values, which leaves no case; add one",
                b->axis->name);
        tc_reporter_add(reporter, &b->err);
    }
    for (size_t i = 0;
         i < (is_list ? values->n_items : 1) && reporter->n_errors < errors_before + REPORTED_MAX;
         i++) {
        if (tc_reporter_must_stop(reporter))
            break;
        const tc_node *item = is_list ? values->items[i] : values;
        if (!(key ? add_item(b, key, item, !is_list || values->n_items == 1)
                  : add_mapping(b, item)))
            tc_reporter_add(reporter, &b->err);
    }
    return reporter->n_errors == errors_before;
}

static int by_bindings(const void *left, const void *right)
{
    const tc_choice *a = left, *b = right;
    for (size_t i = 0; i < a->n_bindings && i < b->n_bindings; i++) {
        const int order = by_key(&a->bindings[i], &b->bindings[i]);
        if (order || strcmp(a->bindings[i].id_text, b->bindings[i].id_text) != 0)
            return order ? order : strcmp(a->bindings[i].id_text, b->bindings[i].id_text);
    }
    return (int)a->n_bindings - (int)b->n_bindings;
}

static bool check_distinct(builder *b)
{
    const size_t n_choices = b->axis->choices ? b->axis->n_choices : 0;
    tc_choice *sorted = tc_arena_copy(b->arena, b->axis->choices, n_choices * sizeof *sorted);
    if (!sorted)
        return tc_fail_memory(&b->err);
    qsort(sorted, n_choices, sizeof *sorted, by_bindings);
    for (size_t i = 1; i < n_choices; i++)
        if (by_bindings(&sorted[i - 1], &sorted[i]) == 0)
            return tc_fail(&b->err, sorted[i].at,
                           "the axis '%s' has the duplicate value '%.80s', which would give two "
                           "cases one id; remove one",
                           b->axis->name,
                           sorted[i].n_bindings ? sorted[i].bindings->id_text : "{}");
    return true;
}

bool tc_axis_add(tc_test *test, const tc_node *name, const tc_node *values, tc_arena *arena,
                 tc_reporter *reporter)
{
    builder b = {.codelet = test->base.codelet, .test = test, .arena = arena};
    tc_axis *axes = tc_arena_grow(arena, test->axes, test->n_axes, sizeof *axes);
    bool ok = axes || tc_fail_memory(&b.err);
    if (ok && test->n_axes == TC_SPEC_AXES_MAX)
        ok = tc_fail(&b.err, name->at, "a matrix may have at most %d axes", TC_SPEC_AXES_MAX);
    if (ok) {
        test->axes = axes;
        b.axis = &axes[test->n_axes++];
        *b.axis = (tc_axis){.name = name->text, .at = values->at};
        const tc_key key = tc_axis_resolve(test, name->text, arena);
        const bool takes_mappings =
            key.n_slots ? tc_slot_param(b.codelet, key.slots[0])->kind == TC_PARAM_NODE
                        : is_mentioned(test, name->text, arena);
        const bool sets_several = !takes_mappings && values->kind == TC_NODE_LIST &&
                                  values->n_items && values->items[0]->kind == TC_NODE_MAP;
        ok = sets_several || add_key(&b, name, &b.axis->key);
        if (ok && !add_items(&b, sets_several ? NULL : &key, values, reporter))
            return false;
        ok = ok && check_distinct(&b);
    }
    if (!ok)
        tc_reporter_add(reporter, &b.err);
    return ok;
}

bool tc_axis_read_values(const tc_test *test, const tc_key *key, const tc_node *values,
                         tc_arena *arena, tc_reporter *reporter, tc_axis *axis)
{
    *axis = (tc_axis){.name = key->name, .at = values->at};
    builder b = {.codelet = test->base.codelet, .arena = arena, .axis = axis};
    if (!add_items(&b, key, values, reporter))
        return false;
    /* A list may also be one value, as for a size or a shape. */
    const tc_binding *first = axis->choices ? axis->choices->bindings : NULL;
    tc_binding whole = {.node = values};
    if (first && values->n_items > 1 && tc_axis_bind(b.codelet, key, arena, &whole, NULL))
        add_value(&b, key, values, false);
    return true;
}

bool tc_axis_parse_number(const char *text, int64_t *number)
{
    return !strchr(text, '+') && !tc_expression_evaluate(text, number);
}
