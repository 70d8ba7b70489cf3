/* What a run records about how it was made, and whether two runs are parts of one batch. */
#ifndef TC_RUN_FACTS_H
#define TC_RUN_FACTS_H

#include "engine/trace/manifest.h"
#include "tools/run/request.h"

/* A relative path for each absolute one, and each word quoted for a shell. */
void tc_facts_add_command(tc_manifest *manifest, const tc_args *args);
/* All but the golden files. */
bool tc_facts_gather(tc_manifest *manifest, const tc_args *args, const tc_request *request,
                     const tc_specs *specs, const tc_selection *selection, tc_error *err);

/* Every value of a key. NULL: out of memory. */
const char **tc_facts_values(const tc_manifest *manifest, const char *key, tc_arena *arena,
                             size_t *n_values);

/* Appends an indented line for each way in which `now` would give other cases or verdicts than
 * `then`. The shard is left to the caller. Failure shows in the arena and the text. */
void tc_facts_compare(const tc_manifest *then, const tc_manifest *now, tc_arena *arena,
                      tc_text *changes);

#endif
