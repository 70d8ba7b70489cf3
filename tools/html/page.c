/* Keeps each part of the page's data within its limit, and at the end puts them all together. */
#include "tools/html/page.h"

#include "tools/html/case_list.h"
#include "tools/html/frame.h"
#include "tools/html/totals.h"
#include "tools/wording/rerun.h"

#include <stdlib.h>

enum {
    PAGE_BYTES = 10000 * TC_PAGE_KB - 100,    /* less the brackets that close the data */
    BEFORE_DETAILS_BYTES = 6500 * TC_PAGE_KB, /* all but the details and their excerpts */
    SOURCES_BYTES = 2000 * TC_PAGE_KB,
    GROUPS_BYTES = 600 * TC_PAGE_KB,
};

struct tc_page {
    tc_arena arena;
    size_t n_sides, n_groups;
    tc_page_side sides[2];
    tc_page_totals totals;
    tc_case_list cases;
    tc_detail_queue details;
    tc_excerpts excerpts;
    tc_page_part groups, manifest, remarks, sources;
};

tc_page *tc_page_new(const char *const *statuses, size_t n_statuses, const tc_run *a,
                     const tc_run *b)
{
    tc_page *page = calloc(1, sizeof *page);
    if (!page)
        return NULL;
    page->totals.statuses = statuses;
    page->totals.n_statuses = n_statuses;
    page->totals.arena = page->cases.arena = page->details.arena = page->excerpts.arena =
        &page->arena;
    page->sides[page->n_sides++] = tc_page_side_of(a, b, &page->excerpts);
    if (b)
        page->sides[page->n_sides++] = tc_page_side_of(b, a, &page->excerpts);
    return page;
}

void tc_page_free(tc_page *page)
{
    if (!page)
        return;
    tc_page_part *const parts[] = {&page->groups, &page->manifest, &page->remarks, &page->sources,
                                   &page->excerpts.part};
    for (size_t i = 0; i < TC_COUNT(parts); i++)
        tc_part_free(parts[i]);
    tc_case_list_free(&page->cases);
    tc_arena_free(&page->arena);
    free(page);
}

const tc_page_side *tc_page_sides(const tc_page *page)
{
    return page->sides;
}

bool tc_page_count_case(tc_page *page, const tc_page_case *c, tc_page_share *share)
{
    *share = tc_page_totals_add(&page->totals, c);
    if (!tc_case_list_has_room(&page->cases, *share))
        *share = c->is_bad ? TC_SHARE_BAD : TC_SHARE_GOOD;
    return tc_case_list_has_room(&page->cases, *share);
}

void tc_page_list_case(tc_page *page, const tc_page_case *c, tc_page_share share,
                       const tc_page_spot *spot)
{
    const bool is_listed =
        tc_case_list_add(&page->cases, share, c) ||
        tc_case_list_add(&page->cases, c->is_bad ? TC_SHARE_BAD : TC_SHARE_GOOD, c);
    if (is_listed && spot)
        tc_detail_queue_add(&page->details, share, *spot);
}

void tc_page_add_group(tc_page *page, const tc_page_group *group)
{
    page->n_groups++;
    tc_json json = tc_part_extend(&page->groups);
    tc_json_open_object(&json, NULL);
    tc_json_unsigned(&json, "number", group->number);
    tc_json_string(&json, "status", page->totals.statuses[group->status]);
    tc_json_string(&json, "title", group->title);
    tc_json_string(&json, "shared", group->shared);
    tc_json_unsigned(&json, "count", group->n_cases);
    tc_json_open_array(&json, "ids");
    for (size_t i = 0; i < group->n_examples; i++)
        tc_json_string(&json, NULL, group->example_ids[i]);
    tc_json_close(&json);
    tc_json_close(&json);
    if (tc_part_keep(&page->groups, GROUPS_BYTES))
        tc_detail_queue_add(&page->details, TC_SHARE_EXAMPLES, group->spot);
}

bool tc_page_add_source(tc_page *page, const tc_text *source, bool has_text)
{
    tc_json json = tc_part_extend(&page->sources);
    tc_json_copy_list(&json, source);
    return tc_part_keep(&page->sources, SOURCES_BYTES + (has_text ? 0 : TC_SMALL_PART_BYTES));
}

void tc_page_add_manifest_line(tc_page *page, const char *key, const char *a, const char *b)
{
    tc_json json = tc_part_extend(&page->manifest);
    tc_json_open_array(&json, NULL);
    tc_json_string(&json, NULL, key);
    tc_json_string(&json, NULL, a);
    tc_json_string(&json, NULL, b);
    tc_json_close(&json);
    tc_part_keep(&page->manifest, TC_SMALL_PART_BYTES);
}

void tc_page_add_remark(tc_page *page, const char *fmt, ...)
{
    tc_json json = tc_part_extend(&page->remarks);
    va_list args;
    va_start(args, fmt);
    tc_json_string(&json, NULL, tc_arena_vprintf(&page->arena, fmt, args));
    va_end(args);
    tc_part_keep(&page->remarks, TC_SMALL_PART_BYTES);
}

/* The script adds to this, to make commands for what the page leaves out. */
static void put_command(tc_json *json, const tc_page *page)
{
    tc_text command = {0};
    tc_text_puts(&command, page->n_sides == 1 ? "tilecheck show" : "tilecheck diff");
    for (size_t i = 0; i < page->n_sides; i++)
        tc_rerun_add_path(&command, tc_run_folder(page->sides[i].run));
    tc_json_string(json, "command", tc_text_string(&command));
    json->text->failed |= command.failed;
    tc_text_free(&command);
}

static void put_overview(tc_json *json, const tc_page *page)
{
    tc_json_open_array(json, "runs");
    for (size_t i = 0; i < page->n_sides; i++)
        tc_page_side_put(json, &page->sides[i]);
    tc_json_close(json);
    put_command(json, page);
    tc_page_totals_put(json, &page->totals);
    tc_part_put(json, "remarks", &page->remarks);
    tc_part_put(json, "manifest", &page->manifest);
    tc_part_put(json, "sources", &page->sources);
    tc_json_unsigned(json, "n_groups", page->n_groups);
    tc_part_put(json, "groups", &page->groups);
}

bool tc_page_write(tc_page *page, tc_page_drawer drawer, FILE *out, tc_error *err)
{
    tc_text data = {0};
    tc_json json = {.text = &data};
    tc_json_open_object(&json, NULL);
    put_overview(&json, page);
    tc_case_list_put(&json, &page->cases,
                     BEFORE_DETAILS_BYTES - TC_MIN(data.length, (size_t)BEFORE_DETAILS_BYTES));
    bool ok = tc_detail_queue_put(&json, &page->details, drawer,
                                  PAGE_BYTES - TC_EXCERPTS_BYTES - tc_frame_bytes(), err);
    if (ok) {
        tc_part_put(&json, "excerpts", &page->excerpts.part);
        tc_json_close(&json);
        ok = !(data.failed || page->arena.failed) || tc_fail_memory(err);
    }
    if (ok)
        tc_frame_write(out, tc_text_string(&data));
    tc_text_free(&data);
    return ok;
}
