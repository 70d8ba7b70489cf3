/* Asks the caller for each selected case's hash, because the engine does not know an export's
 * layout. */
#include "engine/batch/external.h"

#include <stdlib.h>

bool tc_external_record(tc_manifest *manifest, const tc_batch_options *options,
                        const tc_specs *specs, const tc_ordinals *cases,
                        const tc_selection_hooks *hooks, tc_arena *arena, tc_error *err)
{
    if (!options->results || !options->hash_results)
        return true;
    tc_arena scratch = {0};
    uint64_t sum = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < tc_ordinals_count(cases); i++) {
        tc_case c;
        uint64_t hash = 0;
        tc_arena_reset(&scratch);
        ok = tc_selection_check_no_stop(hooks, err) &&
             (tc_specs_case(specs, tc_ordinals_items(cases)[i], &scratch, &c) == TC_SLOT_CASE ||
              tc_fail_memory(err)) &&
             options->hash_results(options->results, c.id, &hash, err);
        sum += hash;
    }
    tc_arena_free(&scratch);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_EXTERNAL_HASH, TC_EXTERNAL_HASH_FORMAT, sum);
    return ok && (!arena->failed || tc_fail_memory(err));
}

bool tc_external_recall(const tc_manifest *manifest, uint64_t *hash)
{
    const char *digits = tc_manifest_get(manifest, TC_MANIFEST_KEY_EXTERNAL_HASH);
    *hash = digits ? strtoull(digits, NULL, 16) : 0;
    return digits != NULL;
}
