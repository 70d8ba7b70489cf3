/* An id has at most two slashes. So a text with two can only match the end of a suite's name, a
 * whole test's name and the start of the axes' values, and the tests that it fits are neighbours
 * when ids are sorted from their ends. */
#include "engine/spec/catalogue.h"

#include "engine/spec/id_table.h"

#include <stdlib.h>

enum { SHARED_STEPS = 50000, STEPS_PER_PATTERN = 200 };

/* Reads both backwards, as far as the shorter goes. */
static int compare_ends(const char *a, size_t a_length, const char *b, size_t b_length)
{
    for (size_t i = 1; i <= a_length && i <= b_length; i++)
        if (a[a_length - i] != b[b_length - i])
            return (uint8_t)a[a_length - i] - (uint8_t)b[b_length - i];
    return 0;
}

static int compare_backwards(const char *id, const char *text, size_t length)
{
    const size_t id_length = strlen(id);
    const int order = compare_ends(id, id_length, text, length);
    return order ? order : (id_length > length) - (id_length < length);
}

static int by_id_backwards(const void *left, const void *right)
{
    const tc_test *a = *(const tc_test *const *)left, *b = *(const tc_test *const *)right;
    return compare_backwards(a->id, b->id, strlen(b->id));
}

bool tc_catalogue_make(tc_catalogue *catalogue, tc_test *const *tests, size_t n_tests,
                       tc_arena *arena)
{
    const tc_test **sorted = tc_arena_copy(arena, tests, n_tests * sizeof *sorted);
    if (!sorted)
        return false;
    qsort(sorted, n_tests, sizeof *sorted, by_id_backwards);
    *catalogue = (tc_catalogue){n_tests, sorted};
    return true;
}

uint64_t tc_catalogue_count_steps(size_t n_patterns)
{
    return SHARED_STEPS + STEPS_PER_PATTERN * (uint64_t)n_patterns;
}

/* The place of the first test whose id ends with the text, if any does. */
static size_t bisect(const tc_catalogue *catalogue, const char *text, size_t length)
{
    size_t at = 0;
    for (size_t end = catalogue->n_tests; at < end;) {
        const size_t middle = at + (end - at) / 2;
        if (compare_backwards(catalogue->tests[middle]->id, text, length) < 0)
            at = middle + 1;
        else
            end = middle;
    }
    return at;
}

/* The length of "suite/test"; 0 if the text has no slash. */
static size_t measure_head(const char *text)
{
    const char *slash = strchr(text, '/');
    return slash ? (size_t)(strchrnul(slash + 1, '/') - text) : 0;
}

void tc_catalogue_find(const tc_catalogue *catalogue, const char *id, tc_search *search)
{
    const size_t length = measure_head(id), at = bisect(catalogue, id, length);
    if (at == catalogue->n_tests || compare_backwards(catalogue->tests[at]->id, id, length) != 0)
        return;
    const tc_test *test = catalogue->tests[at];
    uint64_t number;
    if (!test->ids)
        tc_search_test(test, id + length, false, search);
    else if (tc_id_table_find(test->ids, id, search->arena, &number))
        tc_search_note_case(search, test->first_ordinal + number);
}

void tc_catalogue_match(const tc_catalogue *catalogue, const char *text, tc_search *search)
{
    const size_t length = measure_head(text);
    search->is_unsure |= !length || !text[length] || strchr(text, '*');
    for (size_t at = bisect(catalogue, text, length); at < catalogue->n_tests; at++) {
        const tc_test *test = catalogue->tests[at];
        const size_t id_length = strlen(test->id);
        if (id_length < length || compare_ends(test->id, id_length, text, length) != 0 ||
            !tc_search_take_step(search))
            return;
        tc_search_test(test, text + length, true, search);
    }
}

static bool can_answer(const tc_catalogue *catalogue, const char *pattern, tc_search *search)
{
    tc_catalogue_find(catalogue, pattern, search);
    if (search->n_found || search->is_unsure)
        return search->n_found == 1 && !search->is_unsure;
    tc_catalogue_match(catalogue, pattern, search);
    return !search->is_unsure && (search->is_whole_id || search->n_found == 0);
}

bool tc_catalogue_can_answer(const tc_catalogue *catalogue, const char *const *patterns,
                             size_t n_patterns)
{
    tc_arena arena = {0};
    tc_search search = {.n_steps_left = tc_catalogue_count_steps(n_patterns)};
    bool ok = n_patterns > 0;
    for (size_t i = 0; ok && i < n_patterns; i++) {
        tc_arena_reset(&arena);
        search = (tc_search){.arena = &arena, .n_steps_left = search.n_steps_left};
        ok = can_answer(catalogue, patterns[i], &search);
    }
    tc_arena_free(&arena);
    return ok;
}
