#include "tools/diff/json.h"

#include "engine/support/escape.h"
#include "tools/report/json.h"

#include <inttypes.h>

static void put_distance(tc_text *out, const char *key, uint64_t distance)
{
    if (distance == UINT64_MAX)
        tc_text_printf(out, ",\"%s\":null", key);
    else
        tc_text_printf(out, ",\"%s\":%" PRIu64, key, distance);
}

static void put_change(tc_text *out, const tc_change *change)
{
    tc_text_printf(out, "{\"kind\":\"%s\"", tc_change_names[change->kind]);
    tc_json_put_string(out, "message", change->message);
    tc_json_put_if_known(out, "step", change->origin.step);
    tc_json_put_if_known(out, "tile", change->origin.tile);
    tc_json_put_if_known(out, "worker", change->origin.worker);
    tc_json_put_string(out, "tensor", change->tensor);
    if (change->has_index)
        tc_text_printf(out, ",\"index\":%" PRId64, change->index);
    tc_json_put_string(out, "a", change->a);
    tc_json_put_string(out, "b", change->b);
    if (change->count > 0)
        tc_text_printf(out, ",\"count\":%" PRIu64, change->count);
    if (change->has_distance) {
        put_distance(out, "ulps", change->distance);
        put_distance(out, "max_ulps", change->max_distance);
    }
    tc_text_puts(out, "}");
}

static void put_changes(tc_text *out, const char *key, const tc_changes *changes, bool is_minor)
{
    tc_text_printf(out, ",\"%s\":[", key);
    for (size_t i = 0, n_put = 0; i < changes->n_items; i++) {
        if (changes->items[i].is_minor != is_minor)
            continue;
        if (n_put++ > 0)
            tc_text_puts(out, ",");
        put_change(out, &changes->items[i]);
    }
    tc_text_puts(out, "]");
}

void tc_diff_json_line(tc_text *out, const tc_case_diff *diff)
{
    tc_text_puts(out, "{\"id\":");
    tc_escape_json(out, diff->id);
    tc_json_put_string(out, "status", tc_diff_status_names[diff->status]);
    tc_json_put_string(out, "renamed_from", diff->old_id);
    put_changes(out, "changes", diff->changes, false);
    if (diff->changes->minor_kinds)
        put_changes(out, "notes", diff->changes, true);
    tc_text_puts(out, "}\n");
}
