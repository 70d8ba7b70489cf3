/* Feeds the page with how the run was made, its groups of failures, and then every case. */
#include "tools/report/run_page.h"

#include "engine/support/escape.h"
#include "tools/html/detail.h"
#include "tools/html/page.h"
#include "tools/report/cast_pair.h"
#include "tools/report/coverage_page.h"
#include "tools/report/tally.h"
#include "tools/wording/findings.h"
#include "tools/wording/record.h"

typedef struct {
    tc_run *run;
    tc_page *page;
    tc_arena arena;
    tc_text text, detail;
} page_maker;

static bool add_detail(page_maker *m, uint64_t position, tc_page_share share, tc_error *err)
{
    tc_record record;
    tc_arena_reset(&m->arena);
    if (!tc_run_read(m->run, position, &m->arena, &record, err))
        return false;
    tc_text_truncate(&m->detail, 0);
    tc_json json = {.text = &m->detail};
    tc_json_open_object(&json, NULL);
    tc_json_string(&json, "id", record.id);
    tc_json_string(&json, "status", tc_status_names[record.status]);
    tc_html_detail(&json, "run", m->run, &record, NULL, &m->arena);
    tc_json_close(&json);
    tc_page_add_detail(m->page, share, &m->detail);
    return !m->arena.failed || tc_fail_memory(err);
}

static bool add_case(const tc_entry_summary *entry, void *context, tc_error *err)
{
    page_maker *m = context;
    tc_text_truncate(&m->text, 0);
    tc_kinds_text(&m->text, entry->kinds);
    const tc_cast_pair cast = tc_cast_pair_of(entry);
    const tc_page_case c = {.id = entry->id,
                            .status = entry->status,
                            .is_bad = entry->status == TC_FAIL,
                            .kinds = tc_text_string(&m->text),
                            .cast_from = cast.from,
                            .cast_to = cast.to};
    tc_page_share share;
    return !tc_page_add_case(m->page, &c, &share) || add_detail(m, entry->position, share, err);
}

static bool add_groups(page_maker *m, tc_error *err)
{
    tc_tally tally = {.run = m->run};
    bool ok = tc_tally_count(&tally, err);
    for (size_t i = 0; ok && i < tally.failures.n_items; i++) {
        const tc_group *group = tally.failures.items[i];
        tc_text_truncate(&m->text, 0);
        tc_kinds_text(&m->text, group->cause.kinds);
        const tc_page_group shown = {tc_text_string(&m->text),
                                     tc_group_description(group, &m->arena), group->n_cases,
                                     group->examples->id};
        if (!shown.shared)
            ok = tc_fail_memory(err);
        else if (tc_page_add_group(m->page, &shown))
            ok = add_detail(m, group->examples->positions[0], TC_SHARE_EXAMPLES, err);
    }
    tc_tally_free(&tally);
    return ok;
}

static void add_making(page_maker *m)
{
    const tc_manifest *manifest = tc_run_manifest(m->run);
    const char *value;
    tc_page_add_state(m->page, m->run);
    if ((value = tc_manifest_get(manifest, TC_MANIFEST_KEY_SHARD)))
        tc_page_add_remark(m->page, "This is only shard %.32s of its batch.", value);
    if ((value = tc_manifest_get(manifest, TC_MANIFEST_KEY_GOLDEN_OFF)))
        tc_page_add_remark(m->page, "The golden judge was off (%.200s).", value);
    if (!tc_manifest_get(manifest, TC_MANIFEST_KEY_EXTERNAL))
        tc_page_add_remark(m->page, "The cases ran on a model of the IPU.");
    for (size_t i = 0; i < manifest->n_lines; i++)
        tc_page_add_manifest_line(m->page, manifest->lines[i].key, manifest->lines[i].value, NULL);
}

static bool write_page(page_maker *m, FILE *out, tc_error *err)
{
    add_making(m);
    if (!tc_page_add_coverage(m->page, m->run, err) || !add_groups(m, err) ||
        !tc_run_each(m->run, add_case, m, err))
        return false;
    tc_text_truncate(&m->text, 0);
    tc_text_puts(&m->text, "tilecheck show ");
    tc_escape_shell(&m->text, tc_run_folder(m->run));
    const tc_page_heading heading = {"run", tc_run_folder(m->run), tc_text_string(&m->text)};
    return m->text.failed ? tc_fail_memory(err) : tc_page_write(m->page, &heading, out, err);
}

bool tc_run_page_write(tc_run *run, FILE *out, tc_error *err)
{
    page_maker m = {.run = run,
                    .page =
                        tc_page_new(tc_status_names, TC_COUNT(tc_status_names), TC_GROUPS_SHOWN)};
    const bool ok = m.page ? write_page(&m, out, err) : tc_fail_memory(err);
    tc_page_free(m.page);
    tc_arena_free(&m.arena);
    tc_text_free(&m.text);
    tc_text_free(&m.detail);
    return ok;
}
