/* Writes JSON to the end of a text, and places the commas, brackets and quotes itself. It adds no
 * white space but the line breaks that it is asked for. Running out of memory shows in the text.
 *
 *     tc_json json = {.text = &text};
 *     tc_json_open_object(&json, NULL);
 *     tc_json_string(&json, "id", "cast/small");
 *     tc_json_close(&json);
 *
 * Every value takes its key, which is NULL everywhere but inside an object. */
#ifndef TC_SUPPORT_JSON_H
#define TC_SUPPORT_JSON_H

#include "engine/support/escape.h"

enum { TC_JSON_DEPTH_MAX = 64 };

typedef struct {
    /* Set these, and zero the rest. The text may be written out and emptied between calls. */
    tc_text *text;
    bool keeps_less_than; /* '<' is not escaped, so the text must not go into an HTML script */

    bool needs_comma, needs_line_break;
    uint8_t depth;
    uint64_t object_levels; /* a bit for each open bracket, innermost lowest; set for an object */
} tc_json;

void tc_json_open_object(tc_json *json, const char *key);
void tc_json_open_array(tc_json *json, const char *key);
void tc_json_close(tc_json *json); /* the innermost object or array */

void tc_json_string(tc_json *json, const char *key, const char *value); /* NULL gives null */
void tc_json_format(tc_json *json, const char *key, const char *fmt, ...) TC_PRINTF(3, 4);
void tc_json_signed(tc_json *json, const char *key, int64_t value);
void tc_json_unsigned(tc_json *json, const char *key, uint64_t value);
void tc_json_bool(tc_json *json, const char *key, bool value);
void tc_json_null(tc_json *json, const char *key);

/* These leave the key out if the value is NULL, or negative. */
void tc_json_string_if_known(tc_json *json, const char *key, const char *value);
void tc_json_number_if_known(tc_json *json, const char *key, int64_t value);

/* The next value, or closing bracket, starts a new line. */
void tc_json_break_line(tc_json *json);
/* Ends a whole document with a newline. Another may follow it. */
void tc_json_end(tc_json *json);

/* A list is a text of values with commas between them, gathered ahead of the array that will hold
 * them. The first of these returns a writer that adds to one; the second copies its values. */
tc_json tc_json_extend_list(tc_text *list);
void tc_json_copy_list(tc_json *json, const tc_text *list);

/* Rewinding takes back all that was written since the mark. */
typedef struct {
    tc_json json;
    size_t length;
} tc_json_mark;

tc_json_mark tc_json_mark_here(const tc_json *json);
void tc_json_rewind(tc_json *json, tc_json_mark mark);

/* For an object that is written millions of times: a member after its first, whose key is a literal
 * that needs no escape. */
#define TC_JSON_NEXT_UNSIGNED(json, key, value) \
    (tc_text_puts((json)->text, ",\"" key "\":"), tc_text_put_number((json)->text, (value)))
#define TC_JSON_NEXT_STRING(json, key, value) \
    (tc_text_puts((json)->text, ",\"" key "\":"), tc_escape_json((json)->text, (value)))
/* The value is known to need no escape either. */
#define TC_JSON_NEXT_PLAIN(json, key, value)                                             \
    (tc_text_puts((json)->text, ",\"" key "\":\""), tc_text_puts((json)->text, (value)), \
     tc_text_puts((json)->text, "\""))

#endif
