/* Stores a run's coverage. The map is a file of the run's folder. The hits lie in the blocks, so
 * they are stored, lost, resumed and merged together with the cases that made them. */
#ifndef TC_TRACE_COVERAGE_H
#define TC_TRACE_COVERAGE_H

#include "engine/coverage/coverage.h"
#include "engine/trace/run.h"

#define TC_COVERAGE_FILE "coverage.map"

/* Running out of memory shows in `out`. */
void tc_coverage_encode_map(tc_text *out, const tc_coverage_map *map);
void tc_coverage_encode_hits(tc_text *out, const tc_hits *hits);
/* Adds the line by which a manifest vouches for an encoded map. Failure shows in the arena. */
void tc_coverage_vouch(tc_manifest *manifest, const tc_text *map, tc_arena *arena);
bool tc_coverage_write_map(const char *folder, const tc_text *map, tc_error *err);
/* Appends the encoded map, which must be the one that the manifest vouches for. */
bool tc_coverage_read_map(const char *folder, const tc_manifest *manifest, tc_text *map,
                          tc_error *err);

typedef struct {
    tc_coverage_map map;
    tc_hits hits;
    uint64_t n_stopped; /* cases that did not run to their end */
} tc_run_coverage;

static inline bool tc_run_has_coverage(const tc_run *run)
{
    return tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_COVERAGE) != NULL;
}

/* Adds up the hits of all its cases. A run without coverage is an error. */
bool tc_run_read_coverage(tc_run *run, tc_arena *arena, tc_run_coverage *coverage, tc_error *err);

#endif
