/* Makes one JSON object of each file. One whose text does not fit the page keeps its totals. */
#include "tools/report/coverage_page.h"

#include "engine/support/json.h"
#include "tools/report/coverage_summary.h"

static void put_lines(tc_json *json, const tc_file_coverage *file)
{
    tc_json_string(json, "text", file->text);
    tc_json_open_array(json, "lines");
    for (const tc_line_coverage *it = file->lines; it < file->lines + file->totals.n_lines; it++) {
        tc_json_open_array(json, NULL);
        tc_json_unsigned(json, NULL, it->number);
        tc_json_unsigned(json, NULL, it->count);
        tc_json_unsigned(json, NULL, it->n_ways_taken);
        tc_json_unsigned(json, NULL, it->n_ways);
        tc_json_close(json);
    }
    tc_json_close(json);
}

static bool add_file(tc_page *page, const tc_file_coverage *file, bool with_lines, tc_arena *arena)
{
    tc_text object = {0}, totals = {0};
    tc_json json = {.text = &object};
    tc_coverage_totals_text(&totals, &file->totals);
    tc_json_open_object(&json, NULL);
    tc_json_string(&json, "path", file->path);
    tc_json_string(&json, "totals", tc_text_take(&totals, arena));
    if (with_lines)
        put_lines(&json, file);
    tc_json_close(&json);
    const bool fits = tc_page_add_source(page, &object, with_lines);
    arena->failed |= object.failed;
    tc_text_free(&object);
    return fits;
}

bool tc_page_add_coverage(tc_page *page, tc_run *run, tc_error *err)
{
    if (!tc_run_has_coverage(run))
        return true;
    tc_arena arena = {0};
    tc_coverage_report report;
    bool ok = tc_coverage_report_read(run, &arena, &report, err);
    for (size_t i = 0; ok && i < report.n_files; i++)
        if (!add_file(page, &report.files[i], true, &arena))
            add_file(page, &report.files[i], false, &arena);
    ok = ok && (!arena.failed || tc_fail_memory(err));
    tc_arena_free(&arena);
    return ok;
}
