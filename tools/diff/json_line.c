/* A change is written as its sentence, followed by its place and values for programs to read. */
#include "tools/diff/json_line.h"

#include "engine/support/json.h"
#include "tools/wording/change.h"
#include "tools/wording/record.h"

static void put_distances(tc_json *json, const tc_change *change)
{
    if (change->element.distance == UINT64_MAX)
        tc_json_null(json, "ulps");
    else
        TC_JSON_NEXT_UNSIGNED(json, "ulps", change->element.distance);
    if (change->element.max_distance == UINT64_MAX)
        tc_json_null(json, "max_ulps");
    else
        TC_JSON_NEXT_UNSIGNED(json, "max_ulps", change->element.max_distance);
}

static void open_line(tc_json *json, const char *key, const tc_profile_line *line)
{
    tc_json_open_object(json, key);
    tc_source_json(json, line->source);
    tc_json_string(json, "instruction", line->text);
    tc_json_string_if_known(json, "calls", line->calls);
}

static void put_parted_side(tc_json *json, const char *key, tc_parted_side side)
{
    if (!side.line) {
        tc_json_null(json, key);
        return;
    }
    open_line(json, key, side.line);
    if (side.issued)
        tc_json_unsigned(json, "cycle", side.issued->cycle);
    tc_json_close(json);
}

static void put_source_line(tc_json *json, const char *key, const tc_source_line *line)
{
    if (!line) {
        tc_json_null(json, key);
        return;
    }
    open_line(json, key, line->first);
    tc_json_unsigned(json, "count", line->count);
    tc_json_unsigned(json, "cycles", line->cycles);
    tc_json_close(json);
}

static void put_lines(tc_json *json, const tc_change *change)
{
    tc_json_open_array(json, "lines");
    for (size_t i = 0; i < change->count; i++) {
        tc_json_open_object(json, NULL);
        put_source_line(json, "a", change->lines.items[i].a);
        put_source_line(json, "b", change->lines.items[i].b);
        tc_json_close(json);
    }
    tc_json_close(json);
}

static void put_cycles_origin(tc_json *json, const char *key, const tc_record *record)
{
    tc_json_string(json, key, tc_cycles_origins[record->outcome.cycles_origin].name);
}

/* The keys that only some subjects have. */
static void put_particulars(tc_json *json, const tc_changes *changes, const tc_change *change)
{
    if (change->subject == TC_CHANGED_ELEMENT) {
        put_distances(json, change);
    } else if (change->subject == TC_CHANGED_CYCLES) {
        tc_json_open_object(json, "cycles-from");
        put_cycles_origin(json, "a", changes->a);
        put_cycles_origin(json, "b", changes->b);
        tc_json_close(json);
    } else if (change->subject == TC_CHANGED_LINES) {
        put_lines(json, change);
    } else if (change->kind == TC_CHANGE_INSTRUCTIONS && change->subject != TC_CHANGED_KERNEL) {
        tc_json_open_object(json, "at");
        put_parted_side(json, "a", change->parting.a);
        put_parted_side(json, "b", change->parting.b);
        tc_json_close(json);
    }
}

static void put_change(tc_json *json, const tc_changes *changes, const tc_change *change)
{
    const tc_change_words words = tc_change_in_words(changes, change);
    json->text->failed |= changes->arena->failed;
    if (json->text->failed)
        return;
    tc_json_open_object(json, NULL);
    tc_json_string(json, "kind", tc_change_names[change->kind]);
    TC_JSON_NEXT_STRING(json, "message", words.message);
    if (change->origin.step >= 0)
        TC_JSON_NEXT_UNSIGNED(json, "step", (uint64_t)change->origin.step);
    if (change->origin.tile >= 0)
        TC_JSON_NEXT_UNSIGNED(json, "tile", (uint64_t)change->origin.tile);
    tc_worker_json(json, change->origin.worker);
    if (change->tensor)
        TC_JSON_NEXT_STRING(json, "tensor", change->tensor->name);
    if (change->subject == TC_CHANGED_ELEMENT) { /* by far the commonest change */
        TC_JSON_NEXT_UNSIGNED(json, "index", (uint64_t)change->index);
        TC_JSON_NEXT_PLAIN(json, "a", words.a);
        TC_JSON_NEXT_PLAIN(json, "b", words.b);
    } else {
        if (change->has_index)
            tc_json_signed(json, "index", change->index);
        tc_json_string_if_known(json, "a", words.a);
        tc_json_string_if_known(json, "b", words.b);
    }
    if (change->count > 0)
        TC_JSON_NEXT_UNSIGNED(json, "count", change->count);
    put_particulars(json, changes, change);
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
    TC_JSON_NEXT_PLAIN(&json, "status", tc_diff_status_names[diff->status]);
    tc_json_string_if_known(&json, "renamed_from", diff->old_id);
    put_changes(&json, "changes", diff->changes, false);
    if (diff->changes->minor_kinds)
        put_changes(&json, "notes", diff->changes, true);
    tc_json_close(&json);
    tc_json_end(&json);
}
