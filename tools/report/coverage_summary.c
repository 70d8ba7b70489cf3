/* Joins neighbouring lines into ranges, and quotes the first line of each. */
#include "tools/report/coverage_summary.h"

#include <inttypes.h>

enum { RANGES_SHOWN = 20, QUOTED_BYTES = 60 };

typedef struct {
    tc_text *out;
    bool (*is_gap)(const tc_line_coverage *line);
    bool joins_lines;
    const char *heading;
    size_t n_ranges;
} gap_writer;

static bool is_unreached(const tc_line_coverage *line)
{
    return !line->count;
}

static bool has_untaken_way(const tc_line_coverage *line)
{
    return line->count && line->n_ways_taken < line->n_ways;
}

static void quote(tc_text *out, const char *text, uint32_t line)
{
    for (uint32_t number = 1; number < line && *text; number++) {
        text = strchrnul(text, '\n');
        text += *text != '\0';
    }
    text += strspn(text, " \t");
    const size_t whole = strcspn(text, "\r\n");
    size_t length = TC_MIN(whole, (size_t)QUOTED_BYTES);
    while (length && ((uint8_t)text[length] & 0xc0) == 0x80) /* inside a character */
        length--;
    tc_text_printf(out, ": %.*s%s\n", (int)length, text, length < whole ? "..." : "");
}

static void put_gaps_of_file(gap_writer *w, const tc_file_coverage *file)
{
    const tc_line_coverage *const end = file->lines + file->totals.n_lines;
    for (const tc_line_coverage *it = file->lines; it < end; it++) {
        const tc_line_coverage *first = it;
        if (!w->is_gap(first))
            continue;
        while (w->joins_lines && it + 1 < end && w->is_gap(it + 1))
            it++;
        if (w->n_ranges++ == 0)
            tc_text_printf(w->out, "  %s:\n", w->heading);
        if (w->n_ranges > RANGES_SHOWN)
            continue;
        tc_text_printf(w->out, "    %s:%" PRIu32, file->path, first->number);
        if (it != first)
            tc_text_printf(w->out, "-%" PRIu32, it->number);
        quote(w->out, file->text, first->number);
    }
}

static void put_gaps(gap_writer w, const tc_coverage_report *report)
{
    for (size_t i = 0; i < report->n_files; i++)
        put_gaps_of_file(&w, &report->files[i]);
    if (w.n_ranges > RANGES_SHOWN)
        tc_text_printf(w.out, "    and %zu more places; --coverage and --html have them all\n",
                       w.n_ranges - RANGES_SHOWN);
}

void tc_coverage_totals_text(tc_text *out, const tc_coverage_totals *totals)
{
    tc_text_printf(out, "%zu of %zu line%s", totals->n_lines_reached, totals->n_lines,
                   tc_plural(totals->n_lines));
    if (totals->n_ways)
        tc_text_printf(out, " and %zu of %zu ways out of branches", totals->n_ways_taken,
                       totals->n_ways);
}

static void put_report(tc_text *out, const tc_coverage_report *report)
{
    if (!report->n_files) {
        tc_text_puts(out, "Coverage: nothing was counted, as no case ran a source of yours\n");
        return;
    }
    tc_text_puts(out, "Coverage: the cases reached ");
    tc_coverage_totals_text(out, &report->totals);
    tc_text_printf(out, ", in %zu file%s\n", report->n_files, tc_plural(report->n_files));
    put_gaps((gap_writer){out, is_unreached, true, "No case reached", 0}, report);
    put_gaps(
        (gap_writer){out, has_untaken_way, false, "No case took some way out of a branch at", 0},
        report);
    if (report->n_stopped)
        tc_text_printf(out,
                       "  %" PRIu64 " case%s stopped early, and a stopped vertex on the portable "
                       "path counts nothing\n",
                       report->n_stopped, tc_plural(report->n_stopped));
}

bool tc_coverage_summarise(tc_text *out, tc_run *run, tc_error *err)
{
    if (!tc_run_has_coverage(run))
        return true;
    tc_arena arena = {0};
    tc_coverage_report report;
    const bool ok = tc_coverage_report_read(run, &arena, &report, err);
    if (ok)
        put_report(out, &report);
    tc_arena_free(&arena);
    return ok;
}
