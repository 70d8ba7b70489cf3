/* Compares the values that one tensor has in two records. */
#ifndef TC_DIFF_VALUES_H
#define TC_DIFF_VALUES_H

#include "engine/diff/change.h"

/* Compares the initial values for TC_CHANGE_INPUTS, and otherwise the last. Returns whether they
 * differ. */
bool tc_compare_values(tc_changes *changes, tc_change_kind kind, const tc_record_tensor *a,
                       const tc_record_tensor *b);

bool tc_tensors_have_same_layout(const tc_record_tensor *a, const tc_record_tensor *b);

/* The differences in a tensor that is compared piece by piece. Set the first three, and zero the
 * rest. */
typedef struct {
    const tc_record_tensor *tensor; /* of B */
    size_t piece_bytes;
    bool by_bits;
    uint64_t n_elems, first, a_bits, b_bits, max_distance;
    uint64_t n_unseen, first_unseen; /* pieces that differ, but of which a side has only a hash */
} tc_value_tally;

/* For a piece that may differ. If either side is NULL, it is known to. */
void tc_tally_piece(tc_value_tally *t, uint64_t number, const uint8_t *a, const uint8_t *b);
/* Adds the tally's changes, and returns whether it has any. `step` is the one after which the
 * values were taken, or -1. */
bool tc_tally_report(tc_changes *changes, tc_change_kind kind, const tc_value_tally *t,
                     int64_t step);

#endif
