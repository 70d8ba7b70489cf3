/* Tries new variants of the selected cases, and shrinks the first failure of each cause. What it
 * tries depends on its seed alone. */
#ifndef TC_SEARCH_EXPLORER_H
#define TC_SEARCH_EXPLORER_H

#include "engine/batch/ordinals.h"
#include "tools/search/draws.h"
#include "tools/search/shrink.h"

#include <stdatomic.h>

/* The selected cases of a test that has something to vary. */
typedef struct {
    const uint64_t *ordinals;
    size_t n_ordinals;
} tc_explored_test;

typedef struct {
    const tc_specs *specs; /* whose coverage is sealed */
    size_t n_tests, n_tests_left_out;
    tc_explored_test *tests;
    tc_literals literals;
    bool is_strict;
    double timeout_seconds;
    double seconds;      /* 0: no limit */
    uint64_t most_tries; /* of each explorer */
} tc_exploration;

enum { TC_SHARED_CAUSES_MAX = 4096 };

/* Explorers in several processes may share one. */
typedef struct {
    _Atomic uint64_t n_tries;
    _Atomic uint64_t n_unasked; /* failures only on values that the specs' fills never give */
    tc_phrase first_unasked;    /* its test and its finding */
    _Atomic uint64_t causes[TC_SHARED_CAUSES_MAX]; /* that one of them has taken on; 0: free */
    _Atomic bool is_reached[];                     /* by point */
} tc_exploration_totals;

typedef struct {
    uint64_t seed, n_tries; /* an explorer with this seed meets it at this try */
    tc_shrunk shrunk;
} tc_find;

typedef bool (*tc_find_visit)(void *context, const tc_find *find, tc_error *err);

/* Fills in the tests and the literals. */
bool tc_exploration_plan(tc_exploration *plan, const tc_ordinals *cases, tc_arena *arena,
                         tc_error *err);
bool tc_explore(const tc_exploration *plan, uint64_t seed, tc_exploration_totals *totals,
                tc_find_visit visit, void *context, tc_error *err);

#endif
