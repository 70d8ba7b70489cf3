/* Reads a run folder, finished or not. Damage is an error that names the file; it never reads as
 * fewer cases. */
#ifndef TC_TRACE_RUN_H
#define TC_TRACE_RUN_H

#include "engine/support/pattern.h"
#include "engine/trace/block_cache.h"
#include "engine/trace/manifest.h"

typedef struct tc_run tc_run;

tc_run *tc_run_open(const char *folder, tc_error *err); /* NULL on error */
void tc_run_close(tc_run *run);
/* Whether any process has the finished run open. */
bool tc_run_is_in_use(const char *folder);

const tc_manifest *tc_run_manifest(const tc_run *run);
const char *tc_run_folder(const tc_run *run); /* as it was given */
bool tc_run_is_finished(const tc_run *run);
uint64_t tc_run_count(const tc_run *run); /* the cases stored when it was opened */

/* Visits each stored case once, in no promised order. A visit that returns false ends the walk,
 * having filled `err`. A visit may call tc_run_read. Every byte of the run is checked on the
 * way, though no record is inflated. */
typedef bool (*tc_run_visit)(const tc_entry_summary *entry, void *context, tc_error *err);
bool tc_run_each(tc_run *run, tc_run_visit visit, void *context, tc_error *err);

/* The same, for the cases that the patterns select. If all are whole ids, it reads only the frames
 * that may hold them. */
bool tc_run_each_selected(tc_run *run, const tc_pattern *patterns, size_t n_patterns,
                          tc_run_visit visit, void *context, tc_error *err);

/* Looks for the case with exactly this id, inflating next to nothing. */
bool tc_run_find(tc_run *run, const char *id, bool *is_found, uint64_t *position, tc_error *err);

/* Visits each block as it is stored, for copying. */
typedef bool (*tc_run_visit_block)(const tc_frame *frame, const void *block, void *context,
                                   tc_error *err);
bool tc_run_each_block(tc_run *run, tc_run_visit_block visit, void *context, tc_error *err);

/* The record lives in the arena. Inflates only the record's own block, and keeps the last few
 * blocks. */
bool tc_run_read(tc_run *run, uint64_t position, tc_arena *arena, tc_record *record, tc_error *err);
/* A further cache, through which another thread can read. It must not outlive the run. */
void tc_run_start_cache(const tc_run *run, size_t budget_bytes, tc_block_cache *cache);

#endif
