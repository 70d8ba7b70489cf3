/* JSON that places its own commas. `key` is NULL inside an array. */
#ifndef TC_HTML_EMIT_H
#define TC_HTML_EMIT_H

#include "engine/support/escape.h"

#include <inttypes.h>
#include <string.h>

static inline void tc_emit_raw(tc_text *json, const char *key, const char *value)
{
    if (json->length && !strchr("[{", json->bytes[json->length - 1]))
        tc_text_puts(json, ",");
    if (key)
        tc_text_printf(json, "\"%s\":", key);
    tc_text_puts(json, value);
}

static inline void tc_emit_string(tc_text *json, const char *key, const char *value)
{
    tc_emit_raw(json, key, value ? "" : "null");
    if (value)
        tc_escape_json(json, value);
}

static inline void tc_emit_signed(tc_text *json, const char *key, int64_t value)
{
    tc_emit_raw(json, key, "");
    tc_text_printf(json, "%" PRId64, value);
}

static inline void tc_emit_count(tc_text *json, const char *key, uint64_t value)
{
    tc_emit_raw(json, key, "");
    tc_text_printf(json, "%" PRIu64, value);
}

#endif
