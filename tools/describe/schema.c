/* The schema is for editors: it offers keys and values and catches misspellings. Whatever it cannot
 * follow, such as $names and expressions, it lets through for the loader to judge. */
#include "engine/spec/keys.h"
#include "engine/support/escape.h"
#include "tools/describe/describe.h"

#include <ctype.h>
#include <inttypes.h>

static void put_any_case(tc_text *out, const char *before, const char *word)
{
    tc_text_puts(out, word ? before : "");
    for (const char *at = word; at && *at; at++) {
        if (isalpha((unsigned char)*at))
            tc_text_printf(out, "[%c%c]", tolower((unsigned char)*at), toupper((unsigned char)*at));
        else
            tc_text_append(out, at, 1);
    }
}

static void put_choices(tc_text *out, const tc_param *param)
{
    tc_text_puts(out, "\"anyOf\":[{\"enum\":[\"all\"");
    for (size_t i = 0; tc_param_choice(param, i); i++)
        tc_text_printf(out, ",\"%s\"", tc_param_choice(param, i));
    tc_text_puts(out, "]},{\"type\":\"string\",\"pattern\":\"^(.*[$].*");
    put_any_case(out, "|", "all");
    for (size_t i = 0; tc_param_choice(param, i); i++) {
        const char *choice = tc_param_choice(param, i);
        tc_type type;
        put_any_case(out, "|", choice);
        if (param->kind == TC_PARAM_TYPE && tc_type_find(choice, &type))
            put_any_case(out, "|", tc_types[type].alias);
        for (size_t j = 0; param->kind == TC_PARAM_DEVICE && tc_devices[i].aliases[j]; j++)
            put_any_case(out, "|", tc_devices[i].aliases[j]);
    }
    tc_text_puts(out, ")$\"}]");
}

static void put_properties(tc_text *out, const tc_param *params, size_t n_params);

/* A mapping, or a list of mappings. Only `expect` also has keys that the user names. */
static void put_nested(tc_text *out, const tc_param *param)
{
    for (int is_item = 0; is_item < 2; is_item++) {
        tc_text_puts(out, is_item ? ",\"items\":{\"properties\":{" : "\"properties\":{");
        put_properties(out, param->keys, param->n_keys);
        tc_text_printf(out, "\"<<\":{}},\"additionalProperties\":%s%s",
                       param->keys == tc_expect_keys ? "true" : "false", is_item ? "}" : "");
    }
}

static void put_type(tc_text *out, const tc_param *param)
{
    switch (param->kind) {
    case TC_PARAM_INT:
        tc_text_printf(out, "\"type\":[\"integer\",\"string\"],\"minimum\":%" PRId64, param->min);
        if (param->max && param->max < UINT32_MAX)
            tc_text_printf(out, ",\"maximum\":%" PRId64, param->max);
        break;
    case TC_PARAM_BOOL:
        tc_text_puts(out, "\"type\":[\"boolean\",\"string\",\"integer\"]");
        break;
    case TC_PARAM_REAL:
    case TC_PARAM_TEXT:
        tc_text_puts(out, "\"type\":[\"string\",\"number\",\"boolean\"]");
        break;
    case TC_PARAM_INTS:
    case TC_PARAM_SIZE:
        tc_text_puts(out, "\"type\":[\"integer\",\"string\",\"array\"]");
        break;
    case TC_PARAM_NODE:
        if (param->keys)
            put_nested(out, param);
        else
            tc_text_puts(out, "\"type\":[\"object\",\"array\",\"string\",\"number\",\"boolean\"]");
        break;
    default:
        put_choices(out, param);
    }
}

static void put_property(tc_text *out, const char *name, const tc_param *param)
{
    tc_text_printf(out, "\n\"%s\":{\"description\":", name);
    tc_escape_json(out, param->help);
    tc_text_puts(out, ",");
    put_type(out, param);
    tc_text_puts(out, "},");
}

static bool is_first_with_shorthand(const tc_param *params, const tc_param *param)
{
    while (!params->shorthand || strcmp(params->shorthand, param->shorthand) != 0)
        params++;
    return params == param;
}

/* Each is followed by a comma. */
static void put_properties(tc_text *out, const tc_param *params, size_t n_params)
{
    for (const tc_param *param = params; param < params + n_params; param++) {
        put_property(out, param->name, param);
        if (param->alias)
            put_property(out, param->alias, param);
        if (param->shorthand && is_first_with_shorthand(params, param))
            put_property(out, param->shorthand, param);
    }
}

static void put_shared_names(tc_text *out, const tc_param *params, size_t n_params)
{
    for (const tc_param *param = params; param < params + n_params; param++)
        tc_text_printf(out, "|%s%s%s", param->name, param->alias ? "|" : "",
                       param->alias ? param->alias : "");
}

/* Any name can be an axis, and its items can be mappings that set several keys. */
static void put_matrix(tc_text *out, const char *definition, const tc_param *params,
                       size_t n_params)
{
    tc_text_printf(
        out, "\n\"%s\":{\"type\":\"object\",\"description\":", tc_test_keys[TC_TEST_MATRIX].name);
    tc_escape_json(out, tc_test_keys[TC_TEST_MATRIX].help);
    tc_text_puts(out, ",\"properties\":{");
    for (const tc_param *param = params; param < params + n_params; param++)
        tc_text_printf(
            out,
            "\n\"%s\":{\"items\":{\"anyOf\":[{\"$ref\":\"#/definitions/%s/properties/%s\"},"
            "{\"type\":\"object\"}]}},",
            param->name, definition, param->name);
    tc_text_puts(out, "\"<<\":{}}},");
}

/* Closes an object of "properties", and lets it have no others but the keys of every test. */
static void end_properties(tc_text *out)
{
    tc_text_puts(out, "\"<<\":{}},\n\"additionalProperties\":false,\"patternProperties\":{\"^(<<");
    put_shared_names(out, tc_test_keys, TC_TEST_KEY_COUNT);
    put_shared_names(out, tc_common_params, TC_COMMON_COUNT);
    tc_text_puts(out, ")$\":{}}");
}

static void put_codelet(tc_text *out, const tc_codelet *codelet)
{
    tc_text_printf(out, ",\n\"%s\":{\"description\":", codelet->name);
    tc_escape_json(out, codelet->help);
    tc_text_puts(out, ",\"properties\":{");
    put_properties(out, codelet->params, codelet->n_params);
    put_matrix(out, codelet->name, codelet->params, codelet->n_params);
    end_properties(out);
    tc_text_puts(out, "}");
}

/* Written once, for the first of the codelets that have it. */
static void put_default(tc_text *out, tc_codelets codelets, size_t first, const char *name)
{
    if (!name ||
        tc_keys_is_parameter((tc_codelets){.items = codelets.items, .n_items = first}, name))
        return;
    tc_text_printf(out, "\n\"%s\":{\"anyOf\":[", name);
    for (size_t i = first; i < codelets.n_items; i++)
        if (tc_keys_resolve(codelets.items[i], name).n_slots)
            tc_text_printf(out, "%s{\"$ref\":\"#/definitions/%s/properties/%s\"}",
                           i > first ? "," : "", codelets.items[i]->name, name);
    tc_text_puts(out, "]},");
}

/* A default need not suit every test, but some codelet must have it. */
static void put_defaults(tc_text *out, tc_codelets codelets)
{
    tc_text_puts(out,
                 ",\n\"defaults\":{\"allOf\":[{\"$ref\":\"#/definitions/keys\"}],\"properties\":{");
    for (size_t i = 0; i < codelets.n_items; i++) {
        const tc_param *params = codelets.items[i]->params;
        for (const tc_param *param = params; param < params + codelets.items[i]->n_params;
             param++) {
            put_default(out, codelets, i, param->name);
            put_default(out, codelets, i, param->alias);
            if (param->shorthand && is_first_with_shorthand(params, param))
                put_default(out, codelets, i, param->shorthand);
        }
    }
    end_properties(out);
    tc_text_puts(out, "}");
}

static void put_shared_keys(tc_text *out, tc_codelets codelets)
{
    tc_text_puts(out, "\n\"keys\":{\"type\":\"object\",\"properties\":{");
    put_properties(out, &tc_test_keys[TC_TEST_NAME], 1);
    put_matrix(out, "keys", tc_common_params, TC_COMMON_COUNT);
    put_properties(out, &tc_test_keys[TC_TEST_EXCLUDE], TC_TEST_KEY_COUNT - TC_TEST_EXCLUDE);
    put_properties(out, tc_common_params, TC_COMMON_COUNT);
    tc_text_puts(out, "\n\"codelet\":{\"anyOf\":[{\"enum\":[");
    for (size_t i = 0; i < codelets.n_items; i++)
        tc_text_printf(out, "%s\"%s\"", i ? "," : "", codelets.items[i]->name);
    tc_text_puts(out, "]},{\"type\":\"string\",\"pattern\":\"^(");
    for (size_t i = 0; i < codelets.n_items; i++)
        put_any_case(out, i ? "|" : "", codelets.items[i]->name);
    tc_text_puts(out, ")$\"}]}}}");
}

/* A test that takes its codelet from `defaults` must fit some codelet. */
static void put_test(tc_text *out, tc_codelets codelets)
{
    tc_text_puts(out,
                 ",\n\"test\":{\"anyOf\":[{\"required\":[\"name\"]},{\"required\":[\"<<\"]}],"
                 "\"allOf\":[{\"$ref\":\"#/definitions/"
                 "keys\"},\n{\"if\":{\"not\":{\"required\":[\"codelet\"]}},\"then\":{\"anyOf\":[");
    for (size_t i = 0; i < codelets.n_items; i++)
        tc_text_printf(out, "%s{\"$ref\":\"#/definitions/%s\"}", i ? "," : "",
                       codelets.items[i]->name);
    tc_text_puts(out, "]}}");
    for (size_t i = 0; i < codelets.n_items; i++)
        tc_text_printf(out,
                       ",\n{\"if\":{\"required\":[\"codelet\"],\"properties\":{\"codelet\":{"
                       "\"const\":\"%s\"}}},\"then\":{\"$ref\":\"#/definitions/%s\"}}",
                       codelets.items[i]->name, codelets.items[i]->name);
    tc_text_puts(out, "]}");
}

void tc_describe_schema(tc_text *out, tc_codelets codelets)
{
    tc_text_puts(
        out,
        "{\"$schema\":\"http://json-schema.org/draft-07/schema#\",\"title\":\"tilecheck spec\",\n"
        "\"$comment\":\"Generated by `tilecheck describe --schema`.\",\n"
        "\"type\":\"object\",\"required\":[\"tests\"],\"additionalProperties\":false,"
        "\"patternProperties\":{\"^(x-|[.]|<<$)\":{}},\"properties\":{");
    put_properties(out, &tc_suite_keys[TC_SUITE_NAME], 1);
    put_properties(out, &tc_test_keys[TC_TEST_SKIP], TC_TEST_KEY_COUNT - TC_TEST_SKIP);
    tc_text_puts(out, "\n\"defaults\":{\"$ref\":\"#/definitions/defaults\"},"
                      "\n\"tests\":{\"type\":\"array\",\"minItems\":1,\"items\":{\"$ref\":\"#/"
                      "definitions/test\"}}},\n\"definitions\":{");
    put_shared_keys(out, codelets);
    put_defaults(out, codelets);
    put_test(out, codelets);
    for (size_t i = 0; i < codelets.n_items; i++)
        put_codelet(out, codelets.items[i]);
    tc_text_puts(out, "}}\n");
}
