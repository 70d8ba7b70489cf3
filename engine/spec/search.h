/* Works back from an id, or from the start of one, to a test's cases, and expands few others. */
#ifndef TC_SPEC_SEARCH_H
#define TC_SPEC_SEARCH_H

#include "engine/spec/test.h"

/* Sorts each axis's choices as ids spell them. False if memory runs out. */
bool tc_search_prepare(tc_test *test, tc_arena *arena);

/* One of these may serve many searches, which then share its steps and add to its results. */
typedef struct {
    tc_arena *arena; /* fails if memory runs out */
    uint64_t n_steps_left;
    void (*visit)(void *context, uint64_t ordinal); /* sees each case found; may be NULL */
    void *context;

    uint64_t n_found, last_ordinal;
    bool is_whole_id; /* of a combination, even one that is no case */
    bool is_unsure;   /* it ran out of steps, or met a combination with an error */
} tc_search;

/* False if there is none left, which leaves the search unsure. */
bool tc_search_take_step(tc_search *search);
void tc_search_note_case(tc_search *search, uint64_t ordinal);

/* `tail` is what follows "suite/test" in the id: nothing, or a slash and the axes' values. */
void tc_search_test(const tc_test *test, const char *tail, bool is_prefix, tc_search *search);

#endif
