/* A run has one nonce, for its cases with `nonce: random`. Its manifest gives it. */
#ifndef TC_BATCH_NONCE_H
#define TC_BATCH_NONCE_H

#include "engine/batch/options.h"
#include "engine/trace/manifest.h"

#include <inttypes.h>

#define TC_NONCE_OPTION "--run-nonce"
#define TC_NONCE_FORMAT "0x%08" PRIx32

/* Reads the option's value, in decimal or hexadecimal. NULL changes nothing. */
bool tc_nonce_give(tc_batch_options *options, const char *text, tc_error *err);
bool tc_nonce_draw(uint32_t *nonce, tc_error *err);
/* Whether the manifest has one. */
bool tc_nonce_recall(const tc_manifest *manifest, uint32_t *nonce);

/* For a new run, which `manifest` describes. It is the options' nonce if they have one. Otherwise
 * the shards of a batch find each other's in the traces folder, until one of them starts again. */
bool tc_nonce_choose(const tc_batch_options *options, const tc_manifest *manifest, uint32_t *nonce,
                     tc_error *err);
/* For the run in `folder`, which goes on. The options may not give another. */
bool tc_nonce_resume(const tc_batch_options *options, const char *folder, uint32_t *nonce,
                     tc_error *err);

#endif
