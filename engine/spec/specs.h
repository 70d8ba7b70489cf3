/* Loads spec files as a numbered range of combinations, which expand into cases on demand. */
#ifndef TC_SPEC_SPECS_H
#define TC_SPEC_SPECS_H

#include "engine/codelet/codelet.h"

typedef struct tc_specs tc_specs;

typedef struct {
    tc_codelets codelets;
    const char *const *paths; /* files, or folders to search recursively */
    size_t n_paths;
    const char *const *sets; /* KEY=VALUE, from --set */
    size_t n_sets;
    /* Instead of paths: the words after `try`, CODELET --PARAM VALUE..., as one test. */
    const char *const *try_words;
    size_t n_try_words;
    /* The same cases, but each runs the built-in kernel in C, whose cycles are the estimate. */
    bool runs_estimates;
    /* Patterns of -k, from a caller that will expand only the cases that tc_specs_find and
     * tc_specs_match give for them. If all are whole ids, large tests are checked by a sample. */
    const char *const *only_patterns;
    size_t n_only_patterns;
    void (*report)(const tc_error *error, void *context); /* called for each error */
    bool (*should_stop)(void *context);                   /* called very often, unless NULL */
    void *report_context;                                 /* for both */
    bool is_covering; /* users' kernels count the lines and branches that they reach */
} tc_spec_options;

typedef struct tc_suite {
    const char *name; /* escaped as in ids, and safe as a file name */
    const char *path;
} tc_suite;

/* Loads and checks every spec, reporting all errors. NULL if there was any, or a stop. */
tc_specs *tc_specs_load(const tc_spec_options *options);
void tc_specs_free(tc_specs *specs);

const tc_suite *tc_specs_suites(const tc_specs *specs, size_t *n_suites);
tc_loader *tc_specs_loader(const tc_specs *specs);
/* The first --set key that turns the golden judge off, or NULL. */
const char *tc_specs_golden_off_key(const tc_specs *specs);
/* How many tests --set has left without a case, and the id of the first. */
size_t tc_specs_count_emptied(const tc_specs *specs, const char **first);

/* Ordinals run from 0 to this, suite by suite and test by test, and depend on the specs alone. */
uint64_t tc_specs_n_ordinals(const tc_specs *specs);
void tc_specs_suite_ordinals(const tc_specs *specs, const tc_suite *suite, uint64_t *first,
                             uint64_t *end);

typedef enum {
    TC_SLOT_CASE,
    TC_SLOT_NO_KERNEL, /* a case that the chosen kernel cannot run: left out and counted */
    TC_SLOT_EXCLUDED,  /* by `exclude`, or by --set on an axis */
    TC_SLOT_UNDEFINED, /* the codelet does not define this combination: left out and counted */
    TC_SLOT_NO_MEMORY,
} tc_slot;

/* Expands one combination. The case lives in the arena and the specs. */
tc_slot tc_specs_case(const tc_specs *specs, uint64_t ordinal, tc_arena *arena, tc_case *c);
/* The ordinal of the case with exactly this id, found without expanding the others. The chosen
 * kernel may be unable to run it. */
bool tc_specs_find(const tc_specs *specs, const char *id, tc_arena *arena, uint64_t *ordinal);

typedef struct {
    uint64_t n_steps_left; /* all the patterns of a command share them */
    void (*visit)(void *context, uint64_t ordinal);
    void *context;
} tc_matcher;

tc_matcher tc_specs_matcher(size_t n_patterns, void (*visit)(void *, uint64_t), void *context);
/* Visits each case whose id holds the pattern, without expanding the others. False if that is not
 * possible, or no quicker; it may have visited some even so. */
bool tc_specs_match(const tc_specs *specs, const char *pattern, tc_matcher *matcher,
                    tc_arena *arena);

#endif
