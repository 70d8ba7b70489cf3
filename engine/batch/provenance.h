/* A run's provenance is what its manifest records of how it was made: the command, the options, the
 * tool and the sources. */
#ifndef TC_BATCH_PROVENANCE_H
#define TC_BATCH_PROVENANCE_H

#include "engine/batch/options.h"
#include "engine/support/process.h"
#include "engine/trace/manifest.h"

/* git can take long over a large workspace, so it is asked for the revision while the specs load.
 * tc_provenance_record hears its answer, and dismissing it waits for one that nobody has heard. */
void tc_provenance_ask_git(tc_process *git);
void tc_provenance_dismiss_git(tc_process *git);

/* Records the command, the time and the revision. Failure shows in the arena. */
void tc_provenance_record_start(tc_manifest *manifest, const char *command, tc_arena *arena);
/* Records only what is known before the specs are read. Failure shows in the arena. */
void tc_provenance_record_options(tc_manifest *manifest, const tc_batch_options *options,
                                  tc_arena *arena);
/* Records all but external results and the golden files. `golden_off` is why the latter judge
 * nothing, or NULL if they do. */
bool tc_provenance_record(tc_manifest *manifest, const tc_batch_options *options,
                          const char *golden_off, const tc_specs *specs,
                          const tc_selection *selection, tc_process *git, tc_arena *arena,
                          tc_error *err);

/* These set options to what a run recorded. The strings are the manifest's. */
void tc_provenance_recall_specs(const tc_manifest *manifest, tc_arena *arena,
                                tc_spec_options *specs); /* failure shows in the arena */
bool tc_provenance_recall(const tc_manifest *manifest, tc_arena *arena, tc_batch_options *options,
                          tc_error *err);

/* Every value of a key. NULL: out of memory. */
const char **tc_provenance_values(const tc_manifest *manifest, const char *key, tc_arena *arena,
                                  size_t *n_values);

/* Whether the run read this file, by whatever path. */
bool tc_provenance_has_file(const tc_manifest *manifest, const char *path);

#endif
