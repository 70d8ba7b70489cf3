/* Sorts a run's points by their places, and writes them as lcov does. */
#include "tools/report/coverage.h"

#include <inttypes.h>
#include <stdlib.h>

static int by_place(const void *left, const void *right, void *context)
{
    const tc_coverage_map *map = context;
    const tc_point *a = &map->points[*(const uint32_t *)left];
    const tc_point *b = &map->points[*(const uint32_t *)right];
    const int order = strcmp(map->files[a->file].path, map->files[b->file].path);
    const uint32_t first[] = {a->file, a->line, a->branch, a->way};
    const uint32_t second[] = {b->file, b->line, b->branch, b->way};
    for (size_t i = 0; !order && i < TC_COUNT(first); i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return order;
}

static void count_point(tc_coverage_totals *totals, const tc_point *point, uint64_t count)
{
    *(point->branch ? &totals->n_ways : &totals->n_lines) += 1;
    *(point->branch ? &totals->n_ways_taken : &totals->n_lines_reached) += count > 0;
}

/* A line's own point comes before those of its branches. */
static void arrange(const tc_run_coverage *stored, const uint32_t *order, tc_line_coverage *lines,
                    tc_way_coverage *ways, tc_coverage_report *report)
{
    tc_file_coverage *file = NULL;
    tc_line_coverage *line = NULL;
    for (size_t i = 0; i < stored->map.n_points; i++) {
        const tc_point *point = &stored->map.points[order[i]];
        const tc_covered_file *source = &stored->map.files[point->file];
        const uint64_t count = stored->hits.counts[order[i]];
        if (!file || file->text != source->text) {
            file = &report->files[report->n_files++];
            *file = (tc_file_coverage){source->path, source->text, .lines = lines};
            line = NULL;
        }
        if (!point->branch) {
            line = lines++;
            *line = (tc_line_coverage){point->line, count, .ways = ways};
        } else if (line && line->number == point->line) {
            *ways++ = (tc_way_coverage){point->branch, point->way, count};
            line->n_ways++;
            line->n_ways_taken += count > 0;
        }
        count_point(&file->totals, point, count);
        count_point(&report->totals, point, count);
    }
}

bool tc_coverage_report_read(tc_run *run, tc_arena *arena, tc_coverage_report *report,
                             tc_error *err)
{
    tc_run_coverage stored;
    if (!tc_run_read_coverage(run, arena, &stored, err))
        return false;
    const size_t n_points = stored.map.n_points;
    *report = (tc_coverage_report){.files = TC_NEW(arena, tc_file_coverage, stored.map.n_files),
                                   .n_stopped = stored.n_stopped};
    uint32_t *order = TC_NEW(arena, uint32_t, n_points);
    tc_line_coverage *lines = TC_NEW(arena, tc_line_coverage, n_points);
    tc_way_coverage *ways = TC_NEW(arena, tc_way_coverage, n_points);
    if (arena->failed)
        return tc_fail_memory(err);
    for (uint32_t i = 0; i < n_points; i++)
        order[i] = i;
    qsort_r(order, n_points, sizeof *order, by_place, &stored.map);
    arrange(&stored, order, lines, ways, report);
    return true;
}

static void write_branches(FILE *out, const tc_line_coverage *line)
{
    for (const tc_way_coverage *it = line->ways; it < line->ways + line->n_ways; it++) {
        fprintf(out, "BRDA:%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",", line->number, it->branch - 1,
                it->way);
        if (line->count)
            fprintf(out, "%" PRIu64 "\n", it->count);
        else
            fputs("-\n", out);
    }
}

static void write_record(FILE *out, const tc_file_coverage *file)
{
    const tc_coverage_totals *totals = &file->totals;
    fputs("SF:", out);
    for (const char *at = file->path; *at; at++) /* the format has no escapes */
        fputc(*at == '\n' || *at == '\r' ? '?' : *at, out);
    fputc('\n', out);
    for (size_t i = 0; i < totals->n_lines; i++)
        write_branches(out, &file->lines[i]);
    fprintf(out, "BRF:%zu\nBRH:%zu\n", totals->n_ways, totals->n_ways_taken);
    for (size_t i = 0; i < totals->n_lines; i++)
        fprintf(out, "DA:%" PRIu32 ",%" PRIu64 "\n", file->lines[i].number, file->lines[i].count);
    fprintf(out, "LF:%zu\nLH:%zu\nend_of_record\n", totals->n_lines, totals->n_lines_reached);
}

bool tc_lcov_write(tc_run *run, FILE *out, tc_error *err)
{
    tc_arena arena = {0};
    tc_coverage_report report;
    const bool ok = tc_coverage_report_read(run, &arena, &report, err);
    if (ok)
        fputs("TN:tilecheck\n", out);
    for (size_t i = 0; ok && i < report.n_files; i++)
        write_record(out, &report.files[i]);
    tc_arena_free(&arena);
    return ok;
}
