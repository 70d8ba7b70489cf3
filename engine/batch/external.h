/* Ties a run under --results to the buffers that it judges. Its hash is a sum over its cases, so
 * that of a merged run is the sum of its shards'. */
#ifndef TC_BATCH_EXTERNAL_H
#define TC_BATCH_EXTERNAL_H

#include "engine/batch/options.h"

#include <inttypes.h>

#define TC_EXTERNAL_HASH_FORMAT "%016" PRIx64

/* Adds the hash to the manifest, if the batch has results to judge. It fails if the hooks
 * ask for a stop. */
bool tc_external_record(tc_manifest *manifest, const tc_batch_options *options,
                        const tc_specs *specs, const tc_ordinals *cases,
                        const tc_selection_hooks *hooks, tc_arena *arena, tc_error *err);
/* False if the run has none. */
bool tc_external_recall(const tc_manifest *manifest, uint64_t *hash);

#endif
