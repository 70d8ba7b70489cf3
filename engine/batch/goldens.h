/* The golden files that judge a run are opened and checked while cases are selected, and the
 * runners inherit them open, so a file that is replaced meanwhile still reads as it was. */
#ifndef TC_BATCH_GOLDENS_H
#define TC_BATCH_GOLDENS_H

#include "engine/batch/options.h"
#include "engine/golden/lookup.h"
#include "engine/trace/manifest.h"

typedef struct {
    tc_golden_lookup lookup;
    bool is_wanted; /* by a selected case */
    tc_hash needed; /* of the lines that a narrow selection looked up */
} tc_suite_golden;

typedef struct {
    const char *dir;
    const tc_suite *suites;
    size_t n_suites;
    tc_suite_golden *files;
    bool is_narrow; /* not every case is seen, so lines are looked up one by one */
    tc_arena *arena;
} tc_goldens;

const char *tc_golden_path(const char *dir, const tc_suite *suite, tc_arena *arena);

bool tc_goldens_start(tc_goldens *goldens, const tc_batch_options *options, const tc_specs *specs,
                      tc_arena *arena, tc_error *err);
/* A selection's callback. */
bool tc_goldens_expect(void *goldens, const tc_case *c, tc_error *err);
/* After the selection: adds the files' hashes to the manifest, and names missing files and orphaned
 * entries. */
bool tc_goldens_describe(tc_goldens *goldens, tc_manifest *manifest, const char **orphans,
                         tc_error *err);
/* A pool's callback. */
bool tc_goldens_find(void *goldens, const tc_case *c, tc_case_hashes *line, bool *is_found,
                     tc_error *err);
/* Called before a case runs, so that finding its line afterwards waits for no memory. */
void tc_goldens_prefetch(void *goldens, const tc_case *c);
void tc_goldens_close(tc_goldens *goldens);

#endif
