/* A change is written as its sentence, followed by its place and values for programs to read. */
#include "tools/diff/json_line.h"

#include "engine/support/json.h"
#include "tools/wording/change.h"

static void put_distance(tc_json *json, const char *key, uint64_t distance)
{
    if (distance == UINT64_MAX)
        tc_json_null(json, key);
    else
        tc_json_unsigned(json, key, distance);
}

static void put_change(tc_json *json, const tc_changes *changes, const tc_change *change)
{
    const tc_change_words words = tc_change_in_words(changes, change);
    json->text->failed |= changes->arena->failed;
    tc_json_open_object(json, NULL);
    tc_json_string(json, "kind", tc_change_names[change->kind]);
    tc_json_string(json, "message", words.message);
    tc_json_number_if_known(json, "step", change->origin.step);
    tc_json_number_if_known(json, "tile", change->origin.tile);
    tc_json_number_if_known(json, "worker", change->origin.worker);
    if (change->tensor)
        tc_json_string(json, "tensor", change->tensor->name);
    if (change->has_index)
        tc_json_signed(json, "index", change->index);
    tc_json_string_if_known(json, "a", words.a);
    tc_json_string_if_known(json, "b", words.b);
    if (change->count > 0)
        tc_json_unsigned(json, "count", change->count);
    if (change->subject == TC_CHANGED_ELEMENT) {
        put_distance(json, "ulps", change->element.distance);
        put_distance(json, "max_ulps", change->element.max_distance);
    }
    tc_json_close(json);
}

static void put_changes(tc_json *json, const char *key, const tc_changes *changes, bool are_minor)
{
    tc_json_open_array(json, key);
    for (size_t i = 0; i < changes->n_items; i++)
        if (changes->items[i].is_minor == are_minor)
            put_change(json, changes, &changes->items[i]);
    tc_json_close(json);
}

void tc_diff_json_line(tc_text *out, const tc_case_diff *diff)
{
    tc_json json = {.text = out};
    tc_json_open_object(&json, NULL);
    tc_json_string(&json, "id", diff->id);
    tc_json_string(&json, "status", tc_diff_status_names[diff->status]);
    tc_json_string_if_known(&json, "renamed_from", diff->old_id);
    put_changes(&json, "changes", diff->changes, false);
    if (diff->changes->minor_kinds)
        put_changes(&json, "notes", diff->changes, true);
    tc_json_close(&json);
    tc_json_end(&json);
}
