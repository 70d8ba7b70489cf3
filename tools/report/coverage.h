/* A run's coverage by file and line, which its reports are made from. */
#ifndef TC_REPORT_COVERAGE_H
#define TC_REPORT_COVERAGE_H

#include "engine/trace/coverage.h"

typedef struct {
    uint32_t branch, way;
    uint64_t count;
} tc_way_coverage;

typedef struct {
    uint32_t number;
    uint64_t count;
    size_t n_ways, n_ways_taken;
    tc_way_coverage *ways; /* by branch */
} tc_line_coverage;

typedef struct {
    size_t n_lines, n_lines_reached, n_ways, n_ways_taken;
} tc_coverage_totals;

typedef struct {
    const char *path, *text;
    tc_coverage_totals totals;
    tc_line_coverage *lines; /* those that have code, in order */
} tc_file_coverage;

typedef struct {
    size_t n_files;
    tc_file_coverage *files; /* by path */
    tc_coverage_totals totals;
    uint64_t n_stopped; /* cases */
} tc_coverage_report;

bool tc_coverage_report_read(tc_run *run, tc_arena *arena, tc_coverage_report *report,
                             tc_error *err);

/* Writes lcov's tracefile. */
bool tc_lcov_write(tc_run *run, FILE *out, tc_error *err);

#endif
