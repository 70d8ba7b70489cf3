/* The schema is for editors: it offers keys and values and catches misspellings. Whatever it cannot
 * follow, such as $names and expressions, it lets through for the loader to judge. */
#include "engine/spec/keys.h"
#include "engine/support/json.h"
#include "tools/describe/describe.h"

#include <ctype.h>

#define MERGE_KEY "<<" /* YAML's */
#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void put_strings(tc_json *json, const char *key, const char *const *strings)
{
    tc_json_open_array(json, key);
    for (; *strings; strings++)
        tc_json_string(json, NULL, *strings);
    tc_json_close(json);
}

static void open_on_new_line(tc_json *json, const char *key)
{
    tc_json_break_line(json);
    tc_json_open_object(json, key);
}

/* The empty schema, which accepts anything. */
static void put_anything(tc_json *json, const char *key)
{
    tc_json_open_object(json, key);
    tc_json_close(json);
}

/* Refers to a definition or, unless `property` is NULL, to one of its properties. */
static void put_reference(tc_json *json, const char *key, const char *definition,
                          const char *property)
{
    tc_json_open_object(json, key);
    tc_json_format(json, "$ref", "#/definitions/%s%s%s", definition, property ? "/properties/" : "",
                   property ? property : "");
    tc_json_close(json);
}

static void put_required(tc_json *json, const char *key, const char *property)
{
    tc_json_open_object(json, key);
    put_strings(json, "required", STRINGS(property));
    tc_json_close(json);
}

/* Adds an alternative to a regular expression, which matches the word in any letter case. */
static void add_any_case(tc_text *pattern, const char *word)
{
    tc_text_puts(pattern, word && pattern->length ? "|" : "");
    for (const char *at = word; at && *at; at++) {
        const int c = (unsigned char)*at;
        if (isalpha(c))
            tc_text_printf(pattern, "[%c%c]", tolower(c), toupper(c));
        else
            tc_text_append(pattern, at, 1);
    }
}

/* Editors offer the words of an "enum", and the pattern lets other spellings through. The words go
 * between these two calls. The second frees the pattern. */
static void open_words(tc_json *json)
{
    tc_json_open_array(json, "anyOf");
    tc_json_open_object(json, NULL);
    tc_json_open_array(json, "enum");
}

static void close_words(tc_json *json, tc_text *pattern)
{
    tc_json_close(json);
    tc_json_close(json);
    tc_json_open_object(json, NULL);
    tc_json_string(json, "type", "string");
    tc_json_format(json, "pattern", "^(%s)$", tc_text_string(pattern));
    tc_json_close(json);
    tc_json_close(json);
    json->text->failed |= pattern->failed;
    tc_text_free(pattern);
}

static void put_choices(tc_json *json, const tc_param *param)
{
    tc_text pattern = {0};
    tc_text_puts(&pattern, ".*[$].*");
    open_words(json);
    tc_json_string(json, NULL, "all");
    add_any_case(&pattern, "all");
    for (size_t i = 0; tc_param_choice(param, i); i++) {
        const char *choice = tc_param_choice(param, i);
        tc_type type;
        tc_json_string(json, NULL, choice);
        add_any_case(&pattern, choice);
        if (param->kind == TC_PARAM_TYPE && tc_type_find(choice, &type))
            add_any_case(&pattern, tc_types[type].alias);
        for (size_t j = 0; param->kind == TC_PARAM_DEVICE && tc_devices[i].aliases[j]; j++)
            add_any_case(&pattern, tc_devices[i].aliases[j]);
    }
    close_words(json, &pattern);
}

static void put_properties(tc_json *json, const tc_param *params, size_t n_params);

static void close_properties(tc_json *json)
{
    put_anything(json, MERGE_KEY);
    tc_json_close(json);
}

/* Only `expect` also has keys that the user names. */
static void put_mapping(tc_json *json, const tc_param *param)
{
    tc_json_open_object(json, "properties");
    put_properties(json, param->keys, param->n_keys);
    close_properties(json);
    tc_json_bool(json, "additionalProperties", param->keys == tc_expect_keys);
}

static void put_mapping_or_list(tc_json *json, const tc_param *param)
{
    put_mapping(json, param);
    tc_json_open_object(json, "items");
    put_mapping(json, param);
    tc_json_close(json);
}

static bool takes_null(const tc_param *param)
{
    return param == &tc_test_keys[TC_TEST_SKIP] || param == &tc_suite_keys[TC_SUITE_NAME];
}

static void put_type(tc_json *json, const tc_param *param)
{
    switch (param->kind) {
    case TC_PARAM_INT:
        put_strings(json, "type", STRINGS("integer", "string"));
        tc_json_signed(json, "minimum", param->min);
        if (param->max && param->max < UINT32_MAX)
            tc_json_signed(json, "maximum", param->max);
        break;
    case TC_PARAM_BOOL:
        put_strings(json, "type", STRINGS("boolean", "string", "integer"));
        break;
    case TC_PARAM_REAL:
    case TC_PARAM_TEXT:
        put_strings(json, "type",
                    STRINGS("string", "number", "boolean", takes_null(param) ? "null" : NULL));
        break;
    case TC_PARAM_INTS:
    case TC_PARAM_SIZE:
        put_strings(json, "type", STRINGS("integer", "string", "array"));
        break;
    case TC_PARAM_NODE:
        if (param->keys)
            put_mapping_or_list(json, param);
        else
            put_strings(json, "type", STRINGS("object", "array", "string", "number", "boolean"));
        break;
    default:
        put_choices(json, param);
    }
}

static void put_property(tc_json *json, const char *name, const tc_param *param)
{
    open_on_new_line(json, name);
    tc_json_string(json, "description", param->help);
    put_type(json, param);
    tc_json_close(json);
}

static bool is_first_with_shorthand(const tc_param *params, const tc_param *param)
{
    while (!params->shorthand || strcmp(params->shorthand, param->shorthand) != 0)
        params++;
    return params == param;
}

static void put_properties(tc_json *json, const tc_param *params, size_t n_params)
{
    for (const tc_param *param = params; param < params + n_params; param++) {
        if (param->name)
            put_property(json, param->name, param);
        if (param->alias)
            put_property(json, param->alias, param);
        if (param->shorthand && is_first_with_shorthand(params, param))
            put_property(json, param->shorthand, param);
    }
}

/* Any name can be an axis, and its items can be mappings that set several keys. An axis with the
 * name of a newer key may be a variable, whose items can be anything. */
static void put_axis(tc_json *json, const char *definition, const tc_param *param)
{
    open_on_new_line(json, param->name);
    tc_json_open_object(json, "items");
    tc_json_open_array(json, "anyOf");
    put_reference(json, NULL, definition, param->name);
    tc_json_open_object(json, NULL);
    if (!(param->flags & TC_PARAM_NEWER))
        tc_json_string(json, "type", "object");
    tc_json_close(json);
    tc_json_close(json);
    tc_json_close(json);
    tc_json_close(json);
}

static void put_matrix(tc_json *json, const char *definition, const tc_param *params,
                       size_t n_params)
{
    open_on_new_line(json, tc_test_keys[TC_TEST_MATRIX].name);
    tc_json_string(json, "type", "object");
    tc_json_string(json, "description", tc_test_keys[TC_TEST_MATRIX].help);
    tc_json_open_object(json, "properties");
    for (const tc_param *param = params; param < params + n_params; param++)
        put_axis(json, definition, param);
    close_properties(json);
    tc_json_close(json);
}

static void allow_only_other_keys_like(tc_json *json, const char *pattern)
{
    tc_json_bool(json, "additionalProperties", false);
    tc_json_open_object(json, "patternProperties");
    put_anything(json, pattern);
    tc_json_close(json);
}

static void add_names(tc_text *pattern, const tc_param *params, size_t n_params)
{
    for (const tc_param *param = params; param < params + n_params; param++)
        tc_text_printf(pattern, "|%s%s%s", param->name, param->alias ? "|" : "",
                       param->alias ? param->alias : "");
}

static void allow_only_shared_keys(tc_json *json)
{
    tc_text pattern = {0};
    tc_text_puts(&pattern, "^(" MERGE_KEY);
    add_names(&pattern, tc_test_keys, TC_TEST_KEY_COUNT);
    add_names(&pattern, tc_common_params, TC_COMMON_COUNT);
    tc_text_puts(&pattern, ")$");
    tc_json_break_line(json);
    allow_only_other_keys_like(json, tc_text_string(&pattern));
    json->text->failed |= pattern.failed;
    tc_text_free(&pattern);
}

static void put_codelet(tc_json *json, const tc_codelet *codelet)
{
    open_on_new_line(json, codelet->name);
    tc_json_string(json, "description", codelet->help);
    tc_json_open_object(json, "properties");
    put_properties(json, codelet->params, codelet->n_params);
    put_matrix(json, codelet->name, codelet->params, codelet->n_params);
    close_properties(json);
    allow_only_shared_keys(json);
    tc_json_close(json);
}

/* Written once, for the first of the codelets that have it. */
static void put_default(tc_json *json, tc_codelets codelets, size_t first, const char *name)
{
    if (!name ||
        tc_keys_is_parameter((tc_codelets){.items = codelets.items, .n_items = first}, name))
        return;
    open_on_new_line(json, name);
    tc_json_open_array(json, "anyOf");
    for (size_t i = first; i < codelets.n_items; i++)
        if (tc_keys_resolve(codelets.items[i], name).n_slots)
            put_reference(json, NULL, codelets.items[i]->name, name);
    tc_json_close(json);
    tc_json_close(json);
}

/* A default need not suit every test, but some codelet must have it. */
static void put_defaults(tc_json *json, tc_codelets codelets)
{
    open_on_new_line(json, "defaults");
    tc_json_open_array(json, "allOf");
    put_reference(json, NULL, "keys", NULL);
    tc_json_close(json);
    tc_json_open_object(json, "properties");
    for (size_t i = 0; i < codelets.n_items; i++) {
        const tc_param *params = codelets.items[i]->params;
        for (const tc_param *param = params; param < params + codelets.items[i]->n_params;
             param++) {
            put_default(json, codelets, i, param->name);
            put_default(json, codelets, i, param->alias);
            if (param->shorthand && is_first_with_shorthand(params, param))
                put_default(json, codelets, i, param->shorthand);
        }
    }
    close_properties(json);
    allow_only_shared_keys(json);
    tc_json_close(json);
}

static void put_codelet_key(tc_json *json, tc_codelets codelets)
{
    tc_text pattern = {0};
    open_on_new_line(json, "codelet");
    open_words(json);
    for (size_t i = 0; i < codelets.n_items; i++) {
        tc_json_string(json, NULL, codelets.items[i]->name);
        add_any_case(&pattern, codelets.items[i]->name);
    }
    close_words(json, &pattern);
    tc_json_close(json);
}

static void put_shared_keys(tc_json *json, tc_codelets codelets)
{
    open_on_new_line(json, "keys");
    tc_json_string(json, "type", "object");
    tc_json_open_object(json, "properties");
    put_properties(json, &tc_test_keys[TC_TEST_NAME], 1);
    put_matrix(json, "keys", tc_common_params, TC_COMMON_COUNT);
    put_properties(json, &tc_test_keys[TC_TEST_EXCLUDE], TC_TEST_KEY_COUNT - TC_TEST_EXCLUDE);
    put_properties(json, tc_common_params, TC_COMMON_COUNT);
    put_codelet_key(json, codelets);
    tc_json_close(json);
    tc_json_close(json);
}

/* A test that takes its codelet from `defaults` must fit some codelet. */
static void put_rule_for_no_codelet(tc_json *json, tc_codelets codelets)
{
    open_on_new_line(json, NULL);
    tc_json_open_object(json, "if");
    put_required(json, "not", "codelet");
    tc_json_close(json);
    tc_json_open_object(json, "then");
    tc_json_open_array(json, "anyOf");
    for (size_t i = 0; i < codelets.n_items; i++)
        put_reference(json, NULL, codelets.items[i]->name, NULL);
    tc_json_close(json);
    tc_json_close(json);
    tc_json_close(json);
}

/* A test that names a codelet must fit that one. */
static void put_rule_for_codelet(tc_json *json, const char *name)
{
    open_on_new_line(json, NULL);
    tc_json_open_object(json, "if");
    put_strings(json, "required", STRINGS("codelet"));
    tc_json_open_object(json, "properties");
    tc_json_open_object(json, "codelet");
    tc_json_string(json, "const", name);
    tc_json_close(json);
    tc_json_close(json);
    tc_json_close(json);
    put_reference(json, "then", name, NULL);
    tc_json_close(json);
}

static void put_test(tc_json *json, tc_codelets codelets)
{
    open_on_new_line(json, "test");
    tc_json_open_array(json, "anyOf");
    put_required(json, NULL, "name");
    put_required(json, NULL, MERGE_KEY);
    tc_json_close(json);
    tc_json_open_array(json, "allOf");
    put_reference(json, NULL, "keys", NULL);
    put_rule_for_no_codelet(json, codelets);
    for (size_t i = 0; i < codelets.n_items; i++)
        put_rule_for_codelet(json, codelets.items[i]->name);
    tc_json_close(json);
    tc_json_close(json);
}

static void put_suite(tc_json *json)
{
    tc_json_string(json, "type", "object");
    put_strings(json, "required", STRINGS("tests"));
    allow_only_other_keys_like(json, "^(x-|[.]|" MERGE_KEY "$)");
    tc_json_open_object(json, "properties");
    put_properties(json, &tc_suite_keys[TC_SUITE_NAME], 1);
    put_properties(json, &tc_test_keys[TC_TEST_SKIP], TC_TEST_KEY_COUNT - TC_TEST_SKIP);
    put_properties(json, &tc_common_params[TC_COMMON_STRICT], 1);
    tc_json_break_line(json);
    put_reference(json, "defaults", "defaults", NULL);
    open_on_new_line(json, "tests");
    tc_json_string(json, "type", "array");
    tc_json_unsigned(json, "minItems", 1);
    put_reference(json, "items", "test", NULL);
    tc_json_close(json);
    tc_json_close(json);
}

void tc_describe_schema(tc_text *out, tc_codelets codelets)
{
    tc_json *json = &(tc_json){.text = out, .keeps_less_than = true};
    tc_json_open_object(json, NULL);
    tc_json_string(json, "$schema", "http://json-schema.org/draft-07/schema#");
    tc_json_string(json, "title", "tilecheck spec");
    tc_json_break_line(json);
    tc_json_string(json, "$comment", "Generated by `tilecheck describe --schema`.");
    tc_json_break_line(json);
    put_suite(json);
    open_on_new_line(json, "definitions");
    put_shared_keys(json, codelets);
    put_defaults(json, codelets);
    put_test(json, codelets);
    for (size_t i = 0; i < codelets.n_items; i++)
        put_codelet(json, codelets.items[i]);
    tc_json_close(json);
    tc_json_close(json);
    tc_json_end(json);
}
