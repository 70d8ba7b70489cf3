/* Tells from their provenance whether two runs are parts of one batch. A run may be resumed, and
 * shards may be merged, only if they are. */
#ifndef TC_BATCH_AGREEMENT_H
#define TC_BATCH_AGREEMENT_H

#include "engine/trace/manifest.h"

/* `run` and `regen` cannot resume each other's runs. */
bool tc_agreement_check_command(const tc_manifest *then, const tc_manifest *now, const char *folder,
                                tc_error *err);
/* The error of each lists the ways in which the cases or their verdicts would differ. */
bool tc_agreement_check_resume(const tc_manifest *now, const char *folder, tc_error *err);
bool tc_agreement_check_shard(const tc_manifest *first, const char *first_folder,
                              const tc_manifest *other, const char *other_folder, tc_error *err);

/* Is the same for two runs only if one could stand for the other. */
uint64_t tc_agreement_hash(const tc_manifest *manifest);

#endif
