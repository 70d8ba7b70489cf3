/* The writer keeps its place in a few flags, and never reads back what it has written. */
#include "engine/support/json.h"

#include "engine/support/escape.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static void put_char(tc_json *json, char c)
{
    tc_text_append(json->text, &c, 1);
}

static void put_quoted(tc_json *json, const char *string)
{
    (json->keeps_less_than ? tc_escape_plain_json : tc_escape_json)(json->text, string);
}

static void put_line_break_if_needed(tc_json *json)
{
    if (json->needs_line_break)
        put_char(json, '\n');
    json->needs_line_break = false;
}

static bool is_in_object(const tc_json *json)
{
    return json->object_levels & 1;
}

static void start_value(tc_json *json, const char *key)
{
    assert((key != NULL) == is_in_object(json));
    if (json->needs_comma)
        put_char(json, ',');
    json->needs_comma = true;
    put_line_break_if_needed(json);
    if (key) {
        put_quoted(json, key);
        put_char(json, ':');
    }
}

static void open_bracket(tc_json *json, const char *key, bool is_object)
{
    assert(json->depth < TC_JSON_DEPTH_MAX);
    start_value(json, key);
    put_char(json, is_object ? '{' : '[');
    json->depth++;
    json->object_levels = json->object_levels << 1 | is_object;
    json->needs_comma = false;
}

void tc_json_open_object(tc_json *json, const char *key)
{
    open_bracket(json, key, true);
}

void tc_json_open_array(tc_json *json, const char *key)
{
    open_bracket(json, key, false);
}

void tc_json_close(tc_json *json)
{
    assert(json->depth > 0);
    json->depth--;
    put_line_break_if_needed(json);
    put_char(json, is_in_object(json) ? '}' : ']');
    json->object_levels >>= 1;
    json->needs_comma = true;
}

void tc_json_string(tc_json *json, const char *key, const char *value)
{
    if (!value) {
        tc_json_null(json, key);
        return;
    }
    start_value(json, key);
    put_quoted(json, value);
}

void tc_json_format(tc_json *json, const char *key, const char *fmt, ...)
{
    char *value;
    va_list args;
    va_start(args, fmt);
    const int length = vasprintf(&value, fmt, args);
    va_end(args);
    if (length < 0) {
        json->text->failed = true;
        return;
    }
    tc_json_string(json, key, value);
    free(value);
}

void tc_json_signed(tc_json *json, const char *key, int64_t value)
{
    start_value(json, key);
    if (value < 0)
        put_char(json, '-');
    tc_text_put_number(json->text, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void tc_json_unsigned(tc_json *json, const char *key, uint64_t value)
{
    start_value(json, key);
    tc_text_put_number(json->text, value);
}

void tc_json_bool(tc_json *json, const char *key, bool value)
{
    start_value(json, key);
    tc_text_puts(json->text, value ? "true" : "false");
}

void tc_json_null(tc_json *json, const char *key)
{
    start_value(json, key);
    tc_text_puts(json->text, "null");
}

void tc_json_string_if_known(tc_json *json, const char *key, const char *value)
{
    if (value)
        tc_json_string(json, key, value);
}

void tc_json_number_if_known(tc_json *json, const char *key, int64_t value)
{
    if (value >= 0)
        tc_json_signed(json, key, value);
}

void tc_json_break_line(tc_json *json)
{
    json->needs_line_break = true;
}

void tc_json_end(tc_json *json)
{
    assert(json->depth == 0);
    put_char(json, '\n');
    json->needs_comma = json->needs_line_break = false;
}

tc_json tc_json_extend_list(tc_text *list)
{
    return (tc_json){.text = list, .needs_comma = list->length > 0};
}

void tc_json_copy_list(tc_json *json, const tc_text *list)
{
    json->text->failed |= list->failed;
    if (list->length == 0)
        return;
    start_value(json, NULL);
    tc_text_append(json->text, list->bytes, list->length);
}

tc_json_mark tc_json_mark_here(const tc_json *json)
{
    return (tc_json_mark){*json, json->text->length};
}

void tc_json_rewind(tc_json *json, tc_json_mark mark)
{
    *json = mark.json;
    tc_text_truncate(json->text, mark.length);
}
