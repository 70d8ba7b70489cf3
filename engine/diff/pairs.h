/* Reads and compares the records that two runs' indexes have paired. */
#ifndef TC_DIFF_PAIRS_H
#define TC_DIFF_PAIRS_H

#include "engine/diff/request.h"
#include "engine/support/sorter.h"

#define TC_NO_POSITION UINT64_MAX

typedef struct {
    uint64_t positions[2]; /* in A and in B */
} tc_record_pair;

/* Visits each of the sorter's `n_pairs` payloads, in their order. */
bool tc_diff_pairs(tc_run *const runs[2], tc_sorter *pairs, uint64_t n_pairs,
                   const tc_diff_request *request, tc_error *err);

#endif
