/* A row is [order, head, tail, middle, status, cell, group, kinds, note...]. Its order is a step
 * from the row before, and its id has the first `head` and the last `tail` characters of that
 * row's. */
#include "tools/html/case_list.h"

enum { PHRASES_BYTES = 400 * TC_PAGE_KB, PHRASE_LEFT_OUT = -1 };

static const size_t row_bytes[TC_SHARE_COUNT] = {
    [TC_SHARE_FIRST_BAD] = 400 * TC_PAGE_KB,  [TC_SHARE_BAD] = 4500 * TC_PAGE_KB,
    [TC_SHARE_FIRST_GOOD] = 400 * TC_PAGE_KB, [TC_SHARE_EARLY_GOOD] = 400 * TC_PAGE_KB,
    [TC_SHARE_GOOD] = 6000 * TC_PAGE_KB,
};

/* Kinds are few, so notes must not take their room. */
static int64_t number_phrase(tc_case_list *list, const char *phrase, bool is_note)
{
    const int64_t *known = tc_map_get(&list->phrase_numbers, tc_map_text(NULL, phrase));
    if (known)
        return *known;
    const int64_t number = (int64_t)list->phrases.n_items;
    tc_json json = tc_part_extend(&list->phrases);
    tc_json_string(&json, NULL, phrase);
    if (!tc_part_keep(&list->phrases, PHRASES_BYTES + (is_note ? 0 : TC_SMALL_PART_BYTES)))
        return PHRASE_LEFT_OUT;
    void **place = tc_map_place(&list->phrase_numbers, tc_map_text(NULL, phrase), list->arena);
    if (place)
        *place = tc_arena_copy(list->arena, &number, sizeof number);
    return number;
}

static void put_notes(tc_json *json, tc_case_list *list, const tc_record *record)
{
    tc_text note = {0};
    for (const tc_finding *it = record->findings; it < record->findings + record->n_findings;
         it++) {
        if (!it->is_note)
            continue;
        tc_text_truncate(&note, 0);
        if (it->kind != TC_NOTE)
            tc_text_printf(&note, "%s was allowed or expected", tc_kinds[it->kind].name);
        else
            tc_text_puts(&note, it->message);
        tc_json_signed(json, NULL, number_phrase(list, tc_text_string(&note), true));
    }
    json->text->failed |= note.failed;
    tc_text_free(&note);
}

/* Ids are ASCII, so the script counts characters as this counts bytes. */
static void put_id(tc_json *json, const tc_text *last_id, const char *id)
{
    const char *last = tc_text_string(last_id);
    const size_t length = strlen(id), most = TC_MIN(length, last_id->length);
    size_t head = 0, tail = 0;
    while (head < most && id[head] == last[head])
        head++;
    while (head + tail < most && id[length - 1 - tail] == last[last_id->length - 1 - tail])
        tail++;
    tc_json_unsigned(json, NULL, head);
    tc_json_unsigned(json, NULL, tail);
    tc_json_format(json, NULL, "%.*s", (int)(length - head - tail), id + head);
}

bool tc_case_list_has_room(const tc_case_list *list, tc_page_share share)
{
    return tc_part_is_open(&list->by_share[share].rows);
}

bool tc_case_list_add(tc_case_list *list, tc_page_share share, const tc_page_case *c)
{
    tc_case_rows *own = &list->by_share[share];
    tc_json json = tc_part_extend(&own->rows);
    tc_json_break_line(&json);
    tc_json_open_array(&json, NULL);
    tc_json_signed(&json, NULL, (int64_t)(c->order - own->last_order));
    put_id(&json, &own->last_id, c->id);
    tc_json_unsigned(&json, NULL, c->status);
    tc_json_signed(&json, NULL, c->cell);
    tc_json_signed(&json, NULL, c->group);
    tc_json_signed(&json, NULL, number_phrase(list, c->kinds, false));
    if (c->noted)
        put_notes(&json, list, c->noted);
    tc_json_close(&json);
    if (!tc_part_keep(&own->rows, row_bytes[share]))
        return false;
    own->last_order = c->order;
    tc_text_truncate(&own->last_id, 0);
    tc_text_puts(&own->last_id, c->id);
    list->arena->failed |= own->last_id.failed;
    return true;
}

/* Each row but the first follows a comma and a line break, and no string holds one. */
static void cut_rows(tc_text *rows, size_t limit_bytes)
{
    if (rows->length <= limit_bytes)
        return;
    const char *end = memrchr(rows->bytes, '\n', limit_bytes);
    tc_text_truncate(rows, end && end > rows->bytes ? (size_t)(end - rows->bytes) - 1 : 0);
}

void tc_case_list_put(tc_json *json, tc_case_list *list, size_t limit_bytes)
{
    static const tc_page_share by_claim[] = {TC_SHARE_FIRST_BAD, TC_SHARE_FIRST_GOOD, TC_SHARE_BAD,
                                             TC_SHARE_EARLY_GOOD, TC_SHARE_GOOD};
    tc_part_put(json, "phrases", &list->phrases);
    size_t room_bytes = limit_bytes - TC_MIN(limit_bytes, list->phrases.list.length);
    tc_json_open_array(json, "cases");
    for (size_t i = 0; i < TC_COUNT(by_claim); i++) {
        tc_page_part *rows = &list->by_share[by_claim[i]].rows;
        cut_rows(&rows->list, room_bytes);
        room_bytes -= rows->list.length;
        tc_part_put(json, NULL, rows);
    }
    tc_json_close(json);
}

void tc_case_list_free(tc_case_list *list)
{
    for (size_t i = 0; i < TC_SHARE_COUNT; i++) {
        tc_part_free(&list->by_share[i].rows);
        tc_text_free(&list->by_share[i].last_id);
    }
    tc_part_free(&list->phrases);
}
