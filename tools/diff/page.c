/* Cases are listed as the comparison meets them. Those that the page has room to draw are read and
 * compared again at its end. */
#include "tools/diff/page.h"

#include "engine/diff/compare.h"
#include "engine/diff/manifests.h"
#include "tools/html/detail.h"
#include "tools/report/page_group.h"
#include "tools/wording/assembly_change.h"
#include "tools/wording/change.h"

bool tc_diff_page_start(tc_diff_page *page, const tc_diff_summary *summary, tc_error *err)
{
    *page = (tc_diff_page){
        .summary = summary,
        .page = tc_page_new(tc_diff_status_names, TC_DIFF_STATUS_COUNT, summary->a, summary->b)};
    return page->page || tc_fail_memory(err);
}

void tc_diff_page_free(tc_diff_page *page)
{
    tc_page_free(page->page);
    tc_arena_free(&page->arena);
    tc_text_free(&page->text);
}

static void put_lines(tc_json *json, const tc_changes *changes, const tc_change *change)
{
    enum { LINES_SHOWN = 100 };
    size_t n_rows;
    const tc_line_words *rows = tc_changed_lines_in_words(changes, change, LINES_SHOWN, &n_rows);
    tc_json_open_object(json, NULL);
    tc_json_unsigned(json, "n_more", change->count - n_rows);
    tc_json_open_array(json, "rows");
    for (size_t i = 0; i < n_rows; i++) {
        const tc_phrase *cells[] = {&rows[i].a, &rows[i].b, &rows[i].change, &rows[i].source,
                                    &rows[i].text};
        tc_json_open_array(json, NULL);
        for (size_t j = 0; j < TC_COUNT(cells); j++)
            tc_json_string(json, NULL, cells[j]->text);
        tc_json_close(json);
    }
    tc_json_close(json);
    tc_json_close(json);
}

static void put_changes(tc_json *json, const tc_changes *changes)
{
    tc_json_open_array(json, "changes");
    for (const tc_change *it = changes->items; it < changes->items + changes->n_items; it++) {
        tc_json_open_array(json, NULL);
        tc_json_string(json, NULL, tc_change_names[it->kind]);
        tc_json_unsigned(json, NULL, it->is_minor);
        tc_json_string(json, NULL, tc_change_in_words(changes, it).message);
        if (it->subject == TC_CHANGED_LINES)
            put_lines(json, changes, it);
        tc_json_close(json);
    }
    tc_json_close(json);
    tc_json_unsigned(json, "n_more_changes", changes->n_left_out);
}

static bool draw(void *context, tc_page_spot spot, tc_json *json, tc_error *err)
{
    tc_diff_page *page = context;
    const tc_diff_summary *summary = page->summary;
    const tc_page_side *sides = tc_page_sides(page->page);
    const bool has_a = spot.section != TC_DIFF_ADDED, has_b = spot.section != TC_DIFF_REMOVED;
    tc_record a = {0}, b = {0};
    tc_changes changes;
    tc_arena_reset(&page->arena);
    if ((has_a && !tc_run_read(summary->a, spot.positions[0], &page->arena, &a, err)) ||
        (has_b && !tc_run_read(summary->b, spot.positions[1], &page->arena, &b, err)))
        return false;
    tc_changes_start(&changes, summary->request->ignored, &page->arena);
    tc_json_open_object(json, NULL);
    tc_json_string(json, "id", has_b ? b.id : a.id);
    tc_json_string(json, "status", tc_diff_status_names[spot.section]);
    if (has_a && has_b) {
        tc_compare_records(&a, &b, summary->request->cycle_threshold, &changes);
        tc_json_string_if_known(json, "old_id", strcmp(a.id, b.id) != 0 ? a.id : NULL);
    }
    put_changes(json, &changes);
    if (has_a)
        tc_html_detail(json, "a", &sides[0], &a, has_b ? &b : NULL, &page->arena);
    if (has_b)
        tc_html_detail(json, "b", &sides[1], &b, has_a ? &a : NULL, &page->arena);
    tc_json_close(json);
    return !page->arena.failed || tc_fail_memory(err);
}

bool tc_diff_page_add(tc_diff_page *page, const tc_case_diff *diff, tc_error *err)
{
    tc_page_case c = {.id = diff->id,
                      .order = page->n_cases++,
                      .status = diff->status,
                      .is_bad = diff->status != TC_DIFF_SAME && diff->status != TC_DIFF_NOT_RUN,
                      .cell = TC_NO_CELL};
    tc_page_share share;
    if (!tc_page_count_case(page->page, &c, &share))
        return true;
    const tc_changes *changes = diff->changes;
    const tc_group *group =
        diff->status == TC_DIFF_NOT_RUN ? NULL : tc_diff_summary_group_of(page->summary, diff);
    tc_text_truncate(&page->text, 0);
    tc_diff_kinds_text(&page->text, (changes->kinds ? changes->kinds : changes->minor_kinds) |
                                        (diff->old_id ? TC_DIFF_RENAMED_BIT : 0));
    c.kinds = tc_text_string(&page->text);
    c.group = group ? (int64_t)group->number : TC_NO_GROUP;
    const tc_page_spot spot = {{diff->position_a, diff->position_b}, diff->status};
    tc_page_list_case(page->page, &c, share, group ? &spot : NULL);
    return !page->text.failed || tc_fail_memory(err);
}

static void add_group(tc_diff_page *page, const tc_group *group)
{
    const uint32_t section = group->cause.section;
    if (section == TC_DIFF_NOT_RUN)
        return;
    tc_text_truncate(&page->text, 0);
    tc_text_printf(&page->text, "%s%s",
                   section == TC_DIFF_MINOR ? "same, with a note" : tc_diff_status_names[section],
                   group->cause.kinds ? ": " : "");
    tc_diff_kinds_text(&page->text, group->cause.kinds);
    tc_page_show_group(page->page, group, section == TC_DIFF_MINOR ? TC_DIFF_SAME : section,
                       tc_text_string(&page->text), &page->arena);
}

static void add_making(tc_diff_page *page)
{
    const tc_diff_summary *summary = page->summary;
    if (summary->request->n_patterns)
        tc_page_add_remark(page->page, "Only the cases that -k selects were compared.");
    tc_text_truncate(&page->text, 0);
    tc_diff_kinds_text(&page->text, summary->request->ignored);
    if (page->text.length)
        tc_page_add_remark(page->page, "Ignored: %s.", page->text.bytes);
    size_t n_changes;
    const tc_manifest_change *changes = tc_diff_manifests(
        tc_run_manifest(summary->a), tc_run_manifest(summary->b), &page->arena, &n_changes);
    for (size_t i = 0; changes && i < n_changes; i++)
        tc_page_add_manifest_line(page->page, changes[i].path ? changes[i].path : changes[i].key,
                                  changes[i].a, changes[i].b);
}

bool tc_diff_page_write(tc_diff_page *page, FILE *out, tc_error *err)
{
    const tc_groups *groups = &page->summary->groups;
    add_making(page);
    for (size_t i = 0; i < groups->n_items; i++)
        add_group(page, groups->items[i]);
    return page->text.failed || page->arena.failed
               ? tc_fail_memory(err)
               : tc_page_write(page->page, (tc_page_drawer){draw, page}, out, err);
}
