/* Parses each kind of parameter, and gives every value its canonical spelling. */
#include "engine/codelet/param.h"

#include "engine/codelet/expression.h"
#include "engine/ipu/device.h"
#include "engine/numeric/type.h"
#include "engine/support/suggest.h"
#include "engine/support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static const char *const truth_words[] = {"false", "true", "no", "yes", "off",
                                          "on",    "0",    "1",  NULL};

const char *tc_param_choice(const tc_param *param, size_t index)
{
    if (param->kind == TC_PARAM_DEVICE)
        return index < TC_DEVICE_COUNT ? tc_devices[index].name : NULL;
    if (param->kind == TC_PARAM_BOOL)
        return index < 2 ? truth_words[index] : NULL;
    for (size_t type = 0; param->kind == TC_PARAM_TYPE && type < TC_TYPE_COUNT; type++)
        if ((!param->types || param->types >> type & 1) && index-- == 0)
            return tc_types[type].name;
    for (size_t i = 0; param->kind != TC_PARAM_INT && param->words && param->words[i]; i++)
        if (i == index)
            return param->words[i];
    return NULL;
}

uint32_t tc_params_all_flags(const tc_param *params, size_t n_params)
{
    uint32_t flags = 0;
    for (size_t i = 0; i < n_params; i++) {
        flags |= params[i].flags;
        for (size_t j = 0; j < params[i].n_keys; j++)
            flags |= params[i].keys[j].flags;
    }
    return flags;
}

static int64_t find_word(const char *const *words, const char *text)
{
    for (int64_t i = 0; words && words[i]; i++)
        if (strcasecmp(words[i], text) == 0)
            return i;
    return -1;
}

bool tc_param_says_no(const tc_node *node)
{
    static const char *const nothings[] = {"~", "null", "none", "n", NULL};
    if (node->kind != TC_NODE_SCALAR)
        return false;
    char *rest;
    const bool is_zero_or_blank = strtod(node->text, &rest) == 0 && !rest[strspn(rest, " \t\n")];
    return is_zero_or_blank || find_word(nothings, node->text) >= 0 ||
           find_word(truth_words, node->text) % 2 == 0;
}

static bool parse_choice(const tc_param *param, const tc_node *node, tc_value *value, tc_error *err)
{
    tc_type type;
    if (param->kind == TC_PARAM_TYPE) {
        if (tc_type_find(node->text, &type) && (!param->types || param->types >> type & 1))
            *value = (tc_value){.number = type, .text = tc_types[type].name};
    } else if (param->kind == TC_PARAM_DEVICE) {
        const tc_device *device = tc_device_find(node->text);
        if (device)
            *value = (tc_value){.number = device - tc_devices, .text = device->name};
    } else {
        const char *const *words = param->kind == TC_PARAM_BOOL ? truth_words : param->words;
        const int64_t found = find_word(words, node->text);
        const int64_t number = words == truth_words ? found % 2 : found;
        if (found >= 0)
            *value = (tc_value){.number = number, .text = words[number]};
    }
    if (value->text)
        return true;
    tc_suggest suggest;
    const bool is_other_type = param->kind == TC_PARAM_TYPE && tc_type_find(node->text, &type);
    tc_suggest_start(&suggest, is_other_type ? "" : node->text);
    for (size_t i = 0; tc_param_choice(param, i); i++)
        tc_suggest_offer(&suggest, tc_param_choice(param, i));
    return tc_fail(err, node->at, "'%s' cannot be '%.80s'; %s", param->name, node->text,
                   tc_suggest_hint(&suggest));
}

static bool parse_integer(const tc_param *param, tc_loc at, const char *text, int64_t *number,
                          tc_error *err)
{
    const int64_t max = param->min || param->max ? param->max : UINT32_MAX;
    const char *problem = tc_expression_evaluate(text, number);
    if (!problem && *number >= param->min && *number <= max)
        return true;
    const char *word = param->words ? param->words[0] : NULL;
    return tc_fail(err, at,
                   "'%s' cannot be '%.80s'%s%s; give a whole number from %" PRId64 " to %" PRId64
                   "%s%s%s",
                   param->name, text, problem ? ": " : "", problem ? problem : "", param->min, max,
                   word ? ", or " : "", word ? word : "",
                   param->kind == TC_PARAM_SIZE ? ", or RxC, or a list of row lengths" : "");
}

const char *tc_param_spell_numbers(const int64_t *numbers, size_t n_numbers, char separator,
                                   tc_arena *arena)
{
    enum { MOST_CHARS = 21 };
    char *text = tc_arena_bytes(arena, n_numbers * MOST_CHARS + 1);
    if (!text)
        return NULL;
    /* Backwards, and without printf, as this runs for every value of a long range. */
    char *at = text + n_numbers * MOST_CHARS;
    *at = '\0';
    for (size_t i = n_numbers; i-- > 0;) {
        uint64_t rest = numbers[i] < 0 ? -(uint64_t)numbers[i] : (uint64_t)numbers[i];
        do
            *--at = (char)('0' + rest % 10);
        while (rest /= 10);
        if (numbers[i] < 0)
            *--at = '-';
        if (i > 0)
            *--at = separator;
    }
    return at;
}

/* The x of RxC, which that of 0x10 is not. */
static const char *find_grid_cross(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "xX")); at++) {
        const bool follows_lone_zero =
            at > text && at[-1] == '0' &&
            (at - 1 == text || !strchr("0123456789abcdefABCDEF", at[-2]));
        if (at > text && !follows_lone_zero)
            return at;
    }
    return NULL;
}

static bool parse_integers(const tc_param *param, const tc_node *node, tc_arena *arena,
                           tc_value *value, tc_error *err)
{
    const bool is_list = node->kind == TC_NODE_LIST;
    if (!is_list && strchr(node->text, ','))
        return tc_fail(
            err, node->at,
            "'%s' cannot be '%.80s'; write one number without commas, or a list as [%.80s]",
            param->name, node->text, node->text);
    const char *cross =
        !is_list && param->kind == TC_PARAM_SIZE ? find_grid_cross(node->text) : NULL;
    value->is_grid = cross != NULL;
    value->n_list = is_list ? node->n_items : cross ? 2 : 1;
    int64_t *list = TC_NEW(arena, int64_t, value->n_list);
    const char *rows =
        cross ? tc_arena_string(arena, node->text, (size_t)(cross - node->text)) : "";
    if (!list || !rows)
        return tc_fail_memory(err);
    for (size_t i = 0; i < value->n_list; i++) {
        const tc_node *item = is_list ? node->items[i] : node;
        if (item->kind != TC_NODE_SCALAR)
            return tc_fail(
                err, item->at,
                "'%s' is a list of whole numbers; to try several lists, put them under 'matrix'",
                param->name);
        if (!parse_integer(param, item->at,
                           !cross ? item->text
                           : i    ? cross + 1
                                  : rows,
                           &list[i], err))
            return false;
    }
    value->list = list;
    value->number = value->n_list ? list[0] : 0;
    value->text = tc_param_spell_numbers(list, value->n_list, cross ? 'x' : '+', arena);
    return true;
}

static bool parse_real(const tc_param *param, const tc_node *node, tc_arena *arena, tc_value *value,
                       tc_error *err)
{
    char *end;
    value->real = strtod(node->text, &end);
    if (end == node->text || *end) {
        int64_t whole;
        value->real = tc_expression_evaluate(node->text, &whole) ? NAN : (double)whole;
    }
    if (!isfinite(value->real))
        return tc_fail(err, node->at, "'%s' cannot be '%.80s'; give a finite number, such as 0.5",
                       param->name, node->text);
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value->real);
        if (strtod(text, NULL) == value->real)
            break;
    }
    value->text = tc_arena_string(arena, text, strlen(text));
    return true;
}

static int by_key(const void *left, const void *right, void *map)
{
    const tc_node *const *keys = ((const tc_node *)map)->keys;
    return strcmp(keys[*(const size_t *)left]->text, keys[*(const size_t *)right]->text);
}

static void spell(const tc_node *node, tc_arena *arena, tc_text *out)
{
    if (node->kind == TC_NODE_SCALAR) {
        tc_text_puts(out, node->text);
        return;
    }
    const bool is_map = node->kind == TC_NODE_MAP;
    size_t *order = is_map ? TC_NEW(arena, size_t, node->n_items) : NULL;
    for (size_t i = 0; order && i < node->n_items; i++)
        order[i] = i;
    tc_node map = *node;
    if (order)
        qsort_r(order, node->n_items, sizeof *order, by_key, &map);
    tc_text_puts(out, is_map ? "{" : "[");
    for (size_t i = 0; i < node->n_items; i++) {
        tc_text_puts(out, i ? ", " : "");
        if (order) {
            tc_text_puts(out, node->keys[order[i]]->text);
            tc_text_puts(out, ": ");
        }
        spell(node->items[order ? order[i] : i], arena, out);
    }
    tc_text_puts(out, is_map ? "}" : "]");
}

const char *tc_param_spell(const tc_node *node, tc_arena *arena)
{
    if (node->kind == TC_NODE_SCALAR)
        return node->text;
    tc_text text = {0};
    spell(node, arena, &text);
    return tc_text_take(&text, arena);
}

static bool parse_scalar(const tc_param *param, const tc_node *node, tc_arena *arena,
                         tc_value *value, tc_error *err)
{
    if (param->kind == TC_PARAM_TEXT) {
        value->text = node->text;
        return true;
    }
    if (param->kind == TC_PARAM_REAL)
        return parse_real(param, node, arena, value, err);
    if (param->kind != TC_PARAM_INT)
        return parse_choice(param, node, value, err);
    value->number = find_word(param->words, node->text);
    value->is_word = value->number >= 0;
    if (!value->is_word && !parse_integer(param, node->at, node->text, &value->number, err))
        return false;
    value->text = value->is_word ? param->words[value->number]
                                 : tc_param_spell_numbers(&value->number, 1, 0, arena);
    return true;
}

bool tc_param_parse(const tc_param *param, const tc_node *node, tc_arena *arena, tc_value *value,
                    tc_error *err)
{
    *value = (tc_value){0};
    const bool takes_list = param->kind == TC_PARAM_INTS || param->kind == TC_PARAM_SIZE;
    const bool is_empty_name = param->kind == TC_PARAM_TEXT && node->text && !node->text[0];
    if (tc_node_is_null(node) || is_empty_name)
        return tc_fail(err, node->at, "'%s' has no value%s; give it one (%s) or remove it",
                       param->name, node->text[0] ? ", as null stands for none" : "",
                       param->help ? param->help : "after the colon");
    if (param->kind == TC_PARAM_NODE)
        value->text = tc_param_spell(node, arena);
    else if (node->kind == TC_NODE_MAP)
        return tc_fail(err, node->at, "'%s' takes a value, not a mapping", param->name);
    else if (node->kind == TC_NODE_LIST && !takes_list)
        return tc_fail(err, node->at,
                       "'%s' takes one value, not a list; to try several, put them under 'matrix'",
                       param->name);
    else if (!(takes_list ? parse_integers : parse_scalar)(param, node, arena, value, err))
        return false;
    if (!value->text)
        return tc_fail_memory(err);
    value->is_set = value->is_explicit = true;
    value->at = node->at;
    value->node = node;
    /* Fallbacks are written canonically. */
    value->is_default = param->fallback && strcmp(value->text, param->fallback) == 0;
    return true;
}

bool tc_param_fallback(const tc_param *param, tc_loc at, tc_arena *arena, tc_value *value,
                       tc_error *err)
{
    *value = (tc_value){.at = at};
    if (!param->fallback)
        return true;
    const tc_node *node =
        tc_arena_copy(arena, &(tc_node){.at = at, .text = param->fallback}, sizeof *node);
    if (!node)
        return tc_fail_memory(err);
    if (!tc_param_parse(param, node, arena, value, err))
        return false;
    value->is_explicit = false;
    value->is_default = true;
    return true;
}

bool tc_params_check_keys(const tc_param *params, size_t n_params, const tc_node *map,
                          const char *what, tc_error *err)
{
    if (map->kind != TC_NODE_MAP)
        return tc_fail(err, map->at, "%s must be a mapping, such as {%s: ...}", what, params->name);
    for (size_t i = 0; i < map->n_items; i++) {
        const char *key = map->keys[i]->text;
        bool is_known = false;
        for (size_t j = 0; j < n_params && !is_known; j++)
            is_known = (params[j].name && strcmp(key, params[j].name) == 0) ||
                       (params[j].alias && strcmp(key, params[j].alias) == 0);
        if (is_known)
            continue;
        tc_suggest suggest;
        tc_suggest_start(&suggest, key);
        for (size_t j = 0; j < n_params; j++)
            if (params[j].name)
                tc_suggest_offer(&suggest, params[j].name);
        return tc_fail(err, map->keys[i]->at, "unknown key '%.80s' in %s; %s", key, what,
                       tc_suggest_hint(&suggest));
    }
    return true;
}

bool tc_params_parse_map(const tc_param *params, size_t n_params, const tc_node *map,
                         const char *what, tc_arena *arena, tc_value *values, tc_error *err)
{
    if (!tc_params_check_keys(params, n_params, map, what, err))
        return false;
    for (size_t i = 0; i < n_params; i++) {
        const tc_node *node = params[i].name ? tc_node_get(map, params[i].name) : NULL;
        if (!node && params[i].alias)
            node = tc_node_get(map, params[i].alias);
        if (!node && params[i].flags & TC_PARAM_REQUIRED)
            return tc_fail(err, map->at, "%s needs '%s': %s", what, params[i].name,
                           params[i].help ? params[i].help : "add it");
        if (!(node ? tc_param_parse(&params[i], node, arena, &values[i], err)
                   : tc_param_fallback(&params[i], map->at, arena, &values[i], err)))
            return false;
    }
    return true;
}
