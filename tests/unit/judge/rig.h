/* Judges a kernel of faulty_kernel.c as a case of a small codelet: y is a copy of x. */
#ifndef TC_TESTS_JUDGE_RIG_H
#define TC_TESTS_JUDGE_RIG_H

#include "engine/host/kernel.h"
#include "engine/judge/judge.h"

typedef struct {
    tc_entry entry;
    uint64_t n_elems;    /* 0: seven */
    uint32_t n_workers;  /* 0: one */
    uint32_t n_vertices; /* 0: one; all have the same fields */
    uint32_t overread_bytes;
    uint64_t n_pieces; /* 0: one; only the last runs `entry`, and the others a correct kernel */
    bool traps, has_no_reference, leaves_first_unwritten;
    int64_t seed;
    const tc_error *reference_error; /* what the reference fails with, once it has done its work */
    tc_expect expect;
    tc_golden_view golden;
} tc_rig;

/* The record lives until the next call. */
tc_record tc_rig_judge(const tc_rig *wanted);
/* The record's first finding or note of a kind; the test ends if there is none. */
const tc_finding *tc_rig_finding(const tc_record *record, tc_kind kind);

#define RIG_KERNEL(name) void tc_test_##name(const void *state, unsigned worker, unsigned workers)
RIG_KERNEL(copies);
RIG_KERNEL(reads_past_the_end);
RIG_KERNEL(writes_past_the_end);
RIG_KERNEL(writes_before_the_start);
RIG_KERNEL(sets_too_much);
RIG_KERNEL(modifies_its_input);
RIG_KERNEL(loads_misaligned);
RIG_KERNEL(gets_one_wrong);
RIG_KERNEL(stores_to_null);
RIG_KERNEL(changes_its_state);
RIG_KERNEL(gives_up);
RIG_KERNEL(traps);
RIG_KERNEL(overflows);
RIG_KERNEL(divides_by_zero);
RIG_KERNEL(skips_one);
RIG_KERNEL(accumulates);
RIG_KERNEL(runs_away);
RIG_KERNEL(splits_by_element);
RIG_KERNEL(splits_by_word);
RIG_KERNEL(reads_a_neighbours_result);
RIG_KERNEL(merges);
RIG_KERNEL(merges_and_spills);
RIG_KERNEL(merges_too_few);
RIG_KERNEL(loads_the_edge_word);
RIG_KERNEL(stores_the_edge_word);

#endif
