/* Gives each parameter its value or its axis, from --set, the test, the suite's defaults or the
 * codelet's own. */
#include "engine/spec/read_test.h"

#include "engine/spec/axis.h"
#include "engine/spec/case_keys.h"
#include "engine/spec/limits.h"
#include "engine/spec/read_exclude.h"
#include "engine/spec/search.h"
#include "engine/spec/variables.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* Who has set a slot. Earlier layers are read first, and win. */
typedef enum { NOBODY, TEST, DEFAULTS, SUITE } layer;

typedef struct {
    const tc_test_context *context;
    const tc_node *node;
    tc_test *test;
    const tc_codelet *codelet;
    layer *owners; /* by slot */
    tc_error err;
} reader;

static void report_unless(reader *r, bool ok)
{
    if (!ok)
        tc_reporter_add(r->context->reporter, &r->err);
}

const char *tc_test_escape_name(const tc_param *key, const tc_node *node, tc_arena *arena,
                                tc_error *err)
{
    tc_value name;
    if (!tc_param_parse(key, node, arena, &name, err))
        return NULL;
    const char *escaped = tc_axis_escape(name.text, arena);
    if (!escaped)
        tc_fail_memory(err);
    else if (!*escaped || strlen(escaped) > TC_SPEC_NAME_BYTES_MAX)
        tc_fail(err, node->at, "a name must have 1 to %d characters, as written in an id",
                TC_SPEC_NAME_BYTES_MAX);
    else
        return escaped;
    return NULL;
}

static const tc_node *find_test_key(const reader *r, size_t key)
{
    const char *name = tc_test_keys[key].name;
    for (size_t i = r->context->n_settings; key >= TC_TEST_INPUTS && i-- > 0;) {
        tc_setting *setting = &r->context->settings[i];
        if (strcmp(setting->key->text, name) == 0) {
            setting->was_used = true;
            return setting->value;
        }
    }
    const tc_node *node = tc_node_get(r->node, name);
    node = node ? node : tc_node_get(r->context->defaults, name);
    return node || key < TC_TEST_SKIP ? node : tc_node_get(r->context->suite_node, name);
}

static bool read_name(reader *r)
{
    const tc_node *name = tc_node_get(r->node, tc_test_keys[TC_TEST_NAME].name);
    if (!name)
        return tc_fail(&r->err, r->node->at, "this test needs a 'name'");
    const char *escaped =
        tc_test_escape_name(&tc_test_keys[TC_TEST_NAME], name, r->context->arena, &r->err);
    if (!escaped)
        return false;
    r->test->id = tc_arena_printf(r->context->arena, "%s/%s", r->context->suite_id, escaped);
    return r->test->id || tc_fail_memory(&r->err);
}

static bool read_codelet(reader *r)
{
    const tc_node *node = find_test_key(r, TC_TEST_CODELET);
    tc_value name = {.text = ""};
    if (node &&
        !tc_param_parse(&tc_test_keys[TC_TEST_CODELET], node, r->context->arena, &name, &r->err))
        return false;
    tc_suggest suggest;
    tc_suggest_start(&suggest, name.text);
    for (size_t i = 0; i < r->context->codelets.n_items; i++) {
        r->codelet = r->context->codelets.items[i];
        if (strcasecmp(r->codelet->name, name.text) == 0)
            return true;
        tc_suggest_offer(&suggest, r->codelet->name);
    }
    if (!node)
        return tc_fail(&r->err, r->node->at, "this test needs a 'codelet'; %s",
                       tc_suggest_hint(&suggest));
    return tc_fail(&r->err, node->at, "unknown codelet '%.80s'; %s", name.text,
                   tc_suggest_hint(&suggest));
}

/* Narrows a key to the slots that are still free, and takes them. */
static bool claim(reader *r, tc_key *key, layer by, tc_loc at)
{
    size_t n_free = 0;
    for (size_t i = 0; i < key->n_slots; i++) {
        const size_t slot = key->slots[i];
        if (r->owners[slot] == by && !key->is_shorthand) {
            key->n_slots = 0;
            return tc_fail(&r->err, at,
                           "'%s' is set twice: by its name or alias, or in 'matrix'; keep one",
                           key->name);
        }
        if (r->owners[slot] == NOBODY) {
            r->owners[slot] = by;
            key->slots[n_free++] = slot;
        }
    }
    key->n_slots = n_free;
    return true;
}

static void set_value(reader *r, const tc_key *key, const tc_node *node)
{
    for (size_t i = 0; i < key->n_slots; i++) {
        const size_t slot = key->slots[i];
        if (tc_variables_appear_in(node) &&
            !(tc_slot_param(r->codelet, slot)->flags & TC_PARAM_SCOPED)) {
            r->test->late_values[slot] = node;
            r->test->has_variables = true;
        } else if (!tc_param_parse(tc_slot_param(r->codelet, slot), node, r->context->arena,
                                   &r->test->values[slot], &r->err)) {
            report_unless(r, false);
            return;
        }
    }
}

static void add_axis(reader *r, const tc_node *name, const tc_node *values, layer by)
{
    tc_test *test = r->test;
    const size_t first_key = test->n_keys;
    tc_axis_add(test, name, values, r->context->arena, r->context->reporter);
    /* The keys of a list of mappings leave their slots free, for the items that omit them. */
    if (test->n_keys == first_key + 1 && values->n_items && values->items[0]->kind == TC_NODE_MAP &&
        strcmp(test->keys[first_key].key.name, tc_keys_resolve(r->codelet, name->text).name) != 0)
        return;
    if (test->n_keys == first_key + 1)
        report_unless(r, claim(r, &test->keys[first_key].key, by, name->at));
}

static bool is_taken_by_earlier_layer(const reader *r, const tc_key *key, layer by)
{
    for (size_t i = 0; i < key->n_slots; i++)
        if (r->owners[key->slots[i]] == NOBODY || r->owners[key->slots[i]] == by)
            return false;
    return key->n_slots > 0 ||
           (by == DEFAULTS && tc_axis_find_key(r->test, key->name) < r->test->n_keys);
}

static bool fail_unknown_key(reader *r, const tc_node *name)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, name->text);
    tc_keys_offer_parameters(r->codelet, &suggest);
    tc_keys_offer(tc_test_keys, TC_TEST_KEY_COUNT, &suggest);
    return tc_fail(&r->err, name->at, "unknown key '%.80s' for %s; %s%s", name->text,
                   r->codelet->name, tc_suggest_hint(&suggest),
                   tc_suggest_is_close(&suggest) ? "" : "; 'tilecheck describe' lists the keys");
}

/* Shorthands are read after the keys that they stand for, which so take precedence. */
static void read_parameters(reader *r, const tc_node *map, layer by, bool shorthands)
{
    for (size_t i = 0; map && i < map->n_items; i++) {
        const tc_node *name = map->keys[i];
        tc_key key = tc_keys_resolve(r->codelet, name->text);
        if (key.is_shorthand != shorthands ||
            tc_keys_find(tc_test_keys, TC_TEST_KEY_COUNT, name->text) < TC_TEST_KEY_COUNT)
            continue;
        if (!key.n_slots) {
            report_unless(r, by == DEFAULTS || fail_unknown_key(r, name));
        } else if (tc_axis_is_implied(r->codelet, &key, map->items[i])) {
            if (!is_taken_by_earlier_layer(r, &key, by))
                add_axis(r, name, map->items[i], by);
        } else {
            report_unless(r, claim(r, &key, by, name->at));
            set_value(r, &key, map->items[i]);
        }
    }
}

/* Defaults that use $steps meant a variable before any codelet had such a parameter. */
static bool is_old_variable(const reader *r, const tc_node *defaults, const char *name)
{
    for (size_t i = 0; i < r->context->codelets.n_items; i++) {
        const tc_codelet *codelet = r->context->codelets.items[i];
        const tc_key key = tc_keys_resolve(codelet, name);
        if (key.n_slots && !(tc_key_flags(codelet, &key) & TC_PARAM_AFTER_ASSEMBLY))
            return false;
    }
    return tc_variables_mention(defaults, name);
}

static void read_matrix(reader *r, const tc_node *map, layer by, bool shorthands)
{
    const tc_node *matrix = tc_node_get(map, tc_test_keys[TC_TEST_MATRIX].name);
    if (matrix && matrix->kind != TC_NODE_MAP) {
        report_unless(
            r,
            shorthands ||
                tc_fail(&r->err, matrix->at,
                        "'matrix' must be a mapping of axes, such as {size: [1, 2], pad: 0..7}"));
        return;
    }
    for (size_t i = 0; matrix && i < matrix->n_items; i++) {
        const tc_key key = tc_axis_resolve(r->test, matrix->keys[i]->text, r->context->arena);
        const bool is_another_codelets = by == DEFAULTS && !key.n_slots &&
                                         tc_keys_is_parameter(r->context->codelets, key.name) &&
                                         !tc_variables_mention(r->node, key.name) &&
                                         !is_old_variable(r, map, key.name);
        if (key.is_shorthand == shorthands && !is_another_codelets &&
            !is_taken_by_earlier_layer(r, &key, by))
            add_axis(r, matrix->keys[i], matrix->items[i], by);
    }
}

static void read_layer(reader *r, const tc_node *map, layer by)
{
    for (int shorthands = 0; shorthands < 2; shorthands++) {
        read_matrix(r, map, by, shorthands);
        read_parameters(r, map, by, shorthands);
    }
}

static void read_strict_of_suite(reader *r)
{
    tc_key key = tc_keys_resolve(r->codelet, tc_common_params[TC_COMMON_STRICT].name);
    const tc_node *node = tc_node_get(r->context->suite_node, key.name);
    if (node && claim(r, &key, SUITE, node->at))
        set_value(r, &key, node);
}

static void read_fallbacks(reader *r)
{
    tc_test *test = r->test;
    for (size_t slot = 0; slot < tc_slot_count(r->codelet); slot++) {
        const tc_param *param = tc_slot_param(r->codelet, slot);
        const bool is_on_axis = tc_axis_find_key(test, param->name) < test->n_keys;
        if (r->owners[slot] != NOBODY)
            continue;
        const tc_key key = tc_keys_resolve(r->codelet, param->name);
        const tc_node nodes[] = {{.at = r->node->at, .text = param->name},
                                 {.at = r->node->at, .text = param->fallback}};
        test->values[slot].at = r->node->at;
        if (!tc_axis_is_implied(r->codelet, &key, &nodes[1]))
            report_unless(r, tc_param_fallback(param, r->node->at, r->context->arena,
                                               &test->values[slot], &r->err));
        else if (!is_on_axis)
            add_axis(r, &nodes[0], &nodes[1], DEFAULTS);
    }
}

/* A path on the command line starts from the current folder, and one in a spec from the spec's. */
static const tc_node *path_from_spec(const reader *r, const tc_node *node)
{
    tc_arena *arena = r->context->arena;
    const char *dir = r->context->dir;
    tc_node *copy = tc_arena_copy(arena, node, sizeof *node);
    const tc_node **items = TC_NEW(arena, const tc_node *, node->n_items);
    if (!copy || !items || node->kind == TC_NODE_MAP)
        return node;
    for (size_t i = 0; i < node->n_items; i++)
        items[i] = path_from_spec(r, node->items[i]);
    copy->items = items;
    if (!node->text || node->text[0] == '/' || strcmp(dir, ".") == 0 ||
        access(node->text, F_OK) != 0)
        return copy;
    char here[4096];
    const char *path = node->text;
    if (dir[0] == '/' || strstr(dir, "..") || strstr(dir, "./") || strstr(dir, "//")) {
        path = getcwd(here, sizeof here) ? tc_arena_printf(arena, "%s/%s", here, path) : path;
    } else {
        for (const char *slash = dir; slash && path; slash = strchr(slash + 1, '/'))
            path = tc_arena_printf(arena, "../%s", path);
    }
    copy->text = path ? path : node->text;
    return copy;
}

static void select_on_axis(reader *r, tc_axis_key *key, const tc_node *value)
{
    tc_binding binding = {.node = value};
    report_unless(r, tc_axis_bind(r->codelet, &key->key, r->context->arena, &binding, &r->err));
    key->selected = binding.value.text;
}

static bool shares_a_slot(const tc_key *a, const tc_key *b)
{
    for (size_t i = 0; i < a->n_slots * b->n_slots; i++)
        if (a->slots[i / b->n_slots] == b->slots[i % b->n_slots])
            return true;
    return false;
}

static void clear_slot(const reader *r, size_t slot)
{
    r->test->values[slot] = (tc_value){.at = r->node->at};
    r->test->late_values[slot] = NULL;
}

/* The value may be meant for another test's variable, so it is an error only if none takes it. */
static bool is_refused(reader *r, const tc_key *key, tc_setting *setting)
{
    tc_arena *arena = r->context->arena;
    tc_value value;
    if (tc_variables_appear_in(setting->value) ||
        tc_param_parse(tc_slot_param(r->codelet, key->slots[0]), setting->value, arena, &value,
                       &r->err))
        return false;
    if (!setting->refusal)
        setting->refusal = tc_arena_copy(arena, &r->err, sizeof r->err);
    return true;
}

static void apply_setting(reader *r, tc_setting *setting)
{
    tc_test *test = r->test;
    const tc_key key = tc_axis_resolve(test, setting->key->text, r->context->arena);
    const uint32_t flags = tc_key_flags(r->codelet, &key);
    if (flags & TC_PARAM_NEWER && is_refused(r, &key, setting))
        return;
    for (size_t i = 0; i < test->n_keys; i++) {
        if (strcmp(test->keys[i].key.name, key.name) == 0 ||
            shares_a_slot(&key, &test->keys[i].key)) {
            select_on_axis(r, &test->keys[i], setting->value);
            setting->was_used = true;
        }
    }
    if (!key.n_slots)
        return;
    setting->was_used = true;
    setting->keeps_golden = flags & TC_PARAM_METHOD;
    /* One kernel replaces another, whichever way each is named. */
    if (key.slots[0] == TC_COMMON_ENTRY || key.slots[0] == TC_COMMON_CLASS)
        clear_slot(r, TC_COMMON_ENTRY + TC_COMMON_CLASS - key.slots[0]);
    for (size_t i = 0; i < key.n_slots; i++)
        clear_slot(r, key.slots[i]);
    set_value(r, &key, flags & TC_PARAM_FILES ? path_from_spec(r, setting->value) : setting->value);
}

static void read_case_keys(reader *r)
{
    for (size_t key = TC_TEST_INPUTS; key < TC_TEST_KEY_COUNT; key++) {
        const tc_node *node = r->test->case_keys[key] = find_test_key(r, key);
        if (node && tc_variables_appear_in(node)) {
            r->test->late_case_keys[key] = node;
            r->test->has_variables = true;
        } else if (node) {
            report_unless(r, tc_case_keys_apply(key, node, r->context->arena, &r->test->base,
                                                &r->test->expect, &r->err));
        }
    }
}

static int by_name(const void *a, const void *b, void *keys)
{
    const tc_axis_key *all = keys;
    return strcmp(all[*(const size_t *)a].key.name, all[*(const size_t *)b].key.name);
}

static bool count_combinations(reader *r)
{
    tc_test *test = r->test;
    test->keys_by_name = TC_NEW(r->context->arena, size_t, test->n_keys);
    if (r->context->arena->failed)
        return tc_fail_memory(&r->err);
    for (size_t i = 0; i < test->n_keys; i++)
        test->keys_by_name[i] = i;
    qsort_r(test->keys_by_name, test->n_keys, sizeof(size_t), by_name, test->keys);
    test->n_combinations = 1;
    for (size_t i = 0; i < test->n_axes; i++)
        if ((test->n_combinations *= test->axes[i].n_choices) > TC_SPEC_CASES_MAX)
            return tc_fail(&r->err, test->axes[i].at,
                           "this matrix passes the limit of %d cases; shorten an axis",
                           TC_SPEC_CASES_MAX);
    return true;
}

static bool start_test(reader *r)
{
    const tc_test_context *context = r->context;
    tc_test *test = r->test;
    if (r->node->kind != TC_NODE_MAP)
        return tc_fail(&r->err, r->node->at, "a test must be a mapping with 'name' and 'codelet'");
    report_unless(r, read_name(r));
    if (!read_codelet(r))
        return false;
    test->param_flags = tc_params_all_flags(r->codelet->params, r->codelet->n_params);
    const size_t n_slots = tc_slot_count(r->codelet);
    r->owners = TC_NEW(context->arena, layer, n_slots);
    test->values = TC_NEW(context->arena, tc_value, n_slots);
    test->late_values = TC_NEW(context->arena, const tc_node *, n_slots);
    test->base = (tc_case){.codelet = r->codelet,
                           .suite = context->suite,
                           .at = r->node->at,
                           .dir = context->dir,
                           .expect = &test->expect,
                           .wants_golden = true,
                           .loader = context->loader};
    return !context->arena->failed || tc_fail_memory(&r->err);
}

bool tc_test_read(const tc_test_context *context, const tc_node *node, tc_test *test)
{
    const size_t errors_before = context->reporter->n_errors;
    reader r = {.context = context, .node = node, .test = test};
    *test = (tc_test){.base.at = node->at,
                      .scopes = {node, context->defaults},
                      .runs_estimates = context->runs_estimates};
    if (!start_test(&r)) {
        report_unless(&r, false);
        return false;
    }
    read_layer(&r, node, TEST);
    read_layer(&r, context->defaults, DEFAULTS);
    read_strict_of_suite(&r);
    read_fallbacks(&r);
    for (size_t i = 0; i < context->n_settings; i++)
        apply_setting(&r, &context->settings[i]);
    read_case_keys(&r);
    const tc_node *exclude = find_test_key(&r, TC_TEST_EXCLUDE);
    if (exclude)
        tc_exclude_read(test, exclude, context->arena, context->reporter);
    report_unless(&r, count_combinations(&r));
    if (context->reporter->n_errors == errors_before)
        report_unless(&r, tc_search_prepare(test, context->arena) || tc_fail_memory(&r.err));
    return context->reporter->n_errors == errors_before;
}
