/* Feeds the page with how the run was made, its groups of failures, and then every case. */
#include "tools/report/run_page.h"

#include "tools/html/detail.h"
#include "tools/report/cast_pair.h"
#include "tools/report/coverage_page.h"
#include "tools/report/page_group.h"
#include "tools/report/tally.h"
#include "tools/wording/findings.h"
#include "tools/wording/record.h"

typedef struct {
    tc_tally tally;
    tc_page *page;
    tc_arena arena;
    tc_text kinds;
} page_maker;

static bool read_record(page_maker *m, uint64_t position, tc_record *record, tc_error *err)
{
    if (m->arena.failed)
        return tc_fail_memory(err);
    tc_arena_reset(&m->arena);
    return tc_run_read(m->tally.run, position, &m->arena, record, err);
}

static const char *name_kinds(page_maker *m, uint32_t kinds)
{
    tc_text_truncate(&m->kinds, 0);
    tc_kinds_text(&m->kinds, kinds);
    return tc_text_string(&m->kinds);
}

static bool draw(void *context, tc_page_spot spot, tc_json *json, tc_error *err)
{
    page_maker *m = context;
    tc_record record = {0};
    if (!read_record(m, spot.positions[0], &record, err))
        return false;
    tc_json_open_object(json, NULL);
    tc_json_string(json, "id", record.id);
    tc_json_string(json, "status", tc_status_names[record.status]);
    tc_html_detail(json, "run", tc_page_sides(m->page), &record, NULL, &m->arena);
    tc_json_close(json);
    return !m->arena.failed || tc_fail_memory(err);
}

static bool add_case(const tc_entry_summary *entry, void *context, tc_error *err)
{
    page_maker *m = context;
    const tc_cast_pair cast = tc_cast_pair_of(entry);
    tc_page_case c = {.id = entry->id,
                      .order = entry->ordinal,
                      .status = entry->status,
                      .is_bad = entry->status == TC_FAIL,
                      .has_notes = entry->note_kinds != 0,
                      .cell = cast.from < 0 || cast.to < 0 ? TC_NO_CELL
                                                           : cast.from * TC_TYPE_COUNT + cast.to};
    tc_page_share share;
    if (!tc_page_count_case(m->page, &c, &share))
        return true;
    tc_record record = {0};
    if ((c.has_notes || entry->kinds & ~TC_GOLDEN_KINDS) &&
        !read_record(m, entry->position, &record, err))
        return false;
    const tc_group *group = c.is_bad ? tc_tally_group_of(&m->tally, entry, &record) : NULL;
    c.kinds = name_kinds(m, entry->kinds);
    c.group = group ? (int64_t)group->number : TC_NO_GROUP;
    c.noted = c.has_notes ? &record : NULL;
    tc_page_list_case(m->page, &c, share, &(tc_page_spot){{entry->position}, entry->status});
    return true;
}

static void add_making(page_maker *m)
{
    const tc_manifest *manifest = tc_run_manifest(m->tally.run);
    const char *value;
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
    if (!tc_page_add_coverage(m->page, m->tally.run, err) || !tc_tally_count(&m->tally, err))
        return false;
    for (size_t i = 0; i < m->tally.failures.n_items; i++) {
        const tc_group *group = m->tally.failures.items[i];
        tc_page_show_group(m->page, group, TC_FAIL,
                           name_kinds(m, group->cause.kinds | group->symptoms), &m->arena);
    }
    return tc_run_each(m->tally.run, add_case, m, err) &&
           (!m->kinds.failed || tc_fail_memory(err)) &&
           tc_page_write(m->page, (tc_page_drawer){draw, m}, out, err);
}

bool tc_run_page_write(tc_run *run, FILE *out, tc_error *err)
{
    page_maker m = {.tally = {.run = run},
                    .page = tc_page_new(tc_status_names, TC_COUNT(tc_status_names), run, NULL)};
    const bool ok = m.page ? write_page(&m, out, err) : tc_fail_memory(err);
    tc_page_free(m.page);
    tc_tally_free(&m.tally);
    tc_arena_free(&m.arena);
    tc_text_free(&m.kinds);
    return ok;
}
