/* Pairs up the steps of two programs, so that one extra step is one difference. Kernels and lines
 * of assembly are paired in the same way. */
#ifndef TC_DIFF_ALIGN_H
#define TC_DIFF_ALIGN_H

#include "engine/support/arena.h"

/* Only steps of one kind can pair. Equal content counts for more than an equal name. */
typedef struct {
    uint64_t kind, name_hash, content_hash;
} tc_step_key;

#define TC_UNPAIRED SIZE_MAX

/* Returns, for each step of A, its partner in B or TC_UNPAIRED. Partners rise. NULL: out of
 * memory. */
size_t *tc_align_steps(const tc_step_key *a, size_t n_a, const tc_step_key *b, size_t n_b,
                       tc_arena *arena);

#endif
