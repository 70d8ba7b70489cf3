/* Cases are added as the comparison meets them. The examples of groups are known only at its end,
 * so those are read and compared again. */
#include "tools/diff/page.h"

#include "engine/diff/compare.h"
#include "engine/diff/manifests.h"
#include "engine/support/escape.h"
#include "tools/html/detail.h"
#include "tools/wording/assembly_change.h"
#include "tools/wording/change.h"

bool tc_diff_page_start(tc_diff_page *page, const tc_diff_summary *summary, tc_error *err)
{
    *page = (tc_diff_page){
        .summary = summary,
        .page = tc_page_new(tc_diff_status_names, TC_DIFF_STATUS_COUNT, TC_GROUPS_SHOWN)};
    return page->page || tc_fail_memory(err);
}

void tc_diff_page_free(tc_diff_page *page)
{
    tc_page_free(page->page);
    tc_arena_free(&page->arena);
    tc_text_free(&page->text);
    tc_text_free(&page->detail);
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

static bool add_detail(tc_diff_page *page, const tc_case_diff *diff, tc_page_share share,
                       tc_error *err)
{
    tc_json *json = &(tc_json){.text = &page->detail};
    tc_text_truncate(&page->detail, 0);
    tc_json_open_object(json, NULL);
    tc_json_string(json, "id", diff->id);
    tc_json_string(json, "old_id", diff->old_id);
    tc_json_string(json, "status", tc_diff_status_names[diff->status]);
    tc_json_open_array(json, "changes");
    for (size_t i = 0; i < diff->changes->n_items; i++) {
        const tc_change *change = &diff->changes->items[i];
        tc_json_open_array(json, NULL);
        tc_json_string(json, NULL, tc_change_names[change->kind]);
        tc_json_unsigned(json, NULL, change->is_minor);
        tc_json_string(json, NULL, tc_change_in_words(diff->changes, change).message);
        if (change->subject == TC_CHANGED_LINES)
            put_lines(json, diff->changes, change);
        tc_json_close(json);
    }
    tc_json_close(json);
    tc_json_unsigned(json, "n_more_changes", diff->changes->n_left_out);
    if (diff->a)
        tc_html_detail(json, "a", page->summary->a, diff->a, diff->b, &page->arena);
    if (diff->b)
        tc_html_detail(json, "b", page->summary->b, diff->b, diff->a, &page->arena);
    tc_json_close(json);
    tc_page_add_detail(page->page, share, &page->detail);
    const bool ok = !(page->arena.failed || diff->changes->arena->failed) || tc_fail_memory(err);
    tc_arena_reset(&page->arena);
    return ok;
}

bool tc_diff_page_add(tc_diff_page *page, const tc_case_diff *diff, tc_error *err)
{
    const tc_changes *changes = diff->changes;
    const uint32_t kinds = (changes->kinds ? changes->kinds : changes->minor_kinds) |
                           (diff->old_id ? TC_DIFF_RENAMED_BIT : 0);
    tc_text_truncate(&page->text, 0);
    tc_diff_kinds_text(&page->text, kinds);
    const tc_page_case c = {
        .id = diff->id,
        .status = diff->status,
        .is_bad = diff->status != TC_DIFF_SAME && diff->status != TC_DIFF_NOT_RUN,
        .kinds = tc_text_string(&page->text),
        .cast_from = -1,
        .cast_to = -1,
    };
    tc_page_share share;
    return !tc_page_add_case(page->page, &c, &share) || !(c.is_bad || kinds) ||
           add_detail(page, diff, share, err);
}

static bool add_example(tc_diff_page *page, const tc_group *group, tc_error *err)
{
    const tc_diff_summary *summary = page->summary;
    const tc_grouped_case *example = group->examples;
    const uint32_t section = group->cause.section;
    tc_record a, b;
    tc_changes changes;
    tc_case_diff diff = {.status = section == TC_DIFF_MINOR ? TC_DIFF_SAME : section,
                         .id = example->id,
                         .a = section == TC_DIFF_ADDED ? NULL : &a,
                         .b = section == TC_DIFF_REMOVED ? NULL : &b,
                         .changes = &changes};
    if ((diff.a && !tc_run_read(summary->a, example->positions[0], &page->arena, &a, err)) ||
        (diff.b && !tc_run_read(summary->b, example->positions[1], &page->arena, &b, err)))
        return false;
    tc_changes_start(&changes, summary->request->ignored, &page->arena);
    if (diff.a && diff.b) {
        tc_compare_records(&a, &b, summary->request->cycle_threshold, &changes);
        diff.old_id = strcmp(a.id, b.id) != 0 ? a.id : NULL;
    }
    return add_detail(page, &diff, TC_SHARE_EXAMPLES, err);
}

static bool add_group(tc_diff_page *page, const tc_group *group, tc_error *err)
{
    const uint32_t section = group->cause.section;
    if (section == TC_DIFF_NOT_RUN)
        return true;
    tc_text_truncate(&page->text, 0);
    tc_text_printf(&page->text, "%s%s",
                   section == TC_DIFF_MINOR ? "same, with a note" : tc_diff_status_names[section],
                   group->cause.kinds ? ": " : "");
    tc_diff_kinds_text(&page->text, group->cause.kinds);
    const tc_page_group shown = {tc_text_string(&page->text),
                                 tc_group_description(group, &page->arena), group->n_cases,
                                 group->examples->id};
    return !tc_page_add_group(page->page, &shown) || add_example(page, group, err);
}

static void add_making(tc_diff_page *page)
{
    const tc_diff_summary *summary = page->summary;
    tc_page_add_state(page->page, summary->a);
    tc_page_add_state(page->page, summary->b);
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
    const tc_diff_summary *summary = page->summary;
    const char *a = tc_run_folder(summary->a), *b = tc_run_folder(summary->b);
    add_making(page);
    for (size_t i = 0; i < summary->groups.n_items; i++)
        if (!add_group(page, summary->groups.items[i], err))
            return false;
    tc_text_truncate(&page->text, 0);
    tc_text_puts(&page->text, "tilecheck diff ");
    tc_escape_shell(&page->text, a);
    tc_text_puts(&page->text, " ");
    tc_escape_shell(&page->text, b);
    tc_text_puts(&page->text, " --html case.html -k");
    const tc_page_heading heading = {"diff",
                                     tc_arena_printf(&page->arena, "%s (A) and %s (B)", a, b),
                                     tc_text_string(&page->text)};
    return page->text.failed || page->arena.failed ? tc_fail_memory(err)
                                                   : tc_page_write(page->page, &heading, out, err);
}
