/* A catalogue of all tests answers ids and patterns of -k, without expanding every case. */
#ifndef TC_SPEC_CATALOGUE_H
#define TC_SPEC_CATALOGUE_H

#include "engine/spec/search.h"

typedef struct {
    size_t n_tests;
    const tc_test **tests; /* sorted by their ids, read backwards */
} tc_catalogue;

/* The tests must have been read without error. False if memory runs out. */
bool tc_catalogue_make(tc_catalogue *catalogue, tc_test *const *tests, size_t n_tests,
                       tc_arena *arena);

/* The steps that the searches for this many patterns may take before a scan is the better way. */
uint64_t tc_catalogue_count_steps(size_t n_patterns);

void tc_catalogue_find(const tc_catalogue *catalogue, const char *id, tc_search *search);
/* Finds the cases whose ids hold the text. It is unsure unless that has two slashes and no star. */
void tc_catalogue_match(const tc_catalogue *catalogue, const char *text, tc_search *search);

/* Whether each pattern is a whole id, even of a combination that is left out or of none, and the
 * two functions above can answer them all without meeting an error. */
bool tc_catalogue_can_answer(const tc_catalogue *catalogue, const char *const *patterns,
                             size_t n_patterns);

#endif
