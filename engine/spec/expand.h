/* Makes a case from a test and a number. The first axis written changes slowest. */
#ifndef TC_SPEC_EXPAND_H
#define TC_SPEC_EXPAND_H

#include "engine/spec/limits.h"
#include "engine/spec/test.h"

typedef enum {
    TC_EXPANDED,
    TC_EXPAND_NO_KERNEL, /* a case, but the chosen kernel cannot run it */
    TC_EXPAND_EXCLUDED,
    TC_EXPAND_UNDEFINED,
    TC_EXPAND_ERROR,
} tc_expansion;

static inline bool tc_expansion_has_id(tc_expansion expansion)
{
    return expansion == TC_EXPANDED || expansion == TC_EXPAND_NO_KERNEL;
}

typedef struct {
    uint64_t choices[TC_SPEC_AXES_MAX];           /* by axis */
    const tc_binding *bindings[TC_SPEC_AXES_MAX]; /* by key; NULL if this combination omits it */
} tc_combination;

/* Gives the case all but its id, and checks it. `err` may be NULL. */
tc_expansion tc_expand_case(const tc_test *test, uint64_t number, tc_arena *arena,
                            tc_combination *combination, tc_case *c, tc_error *err);
const char *tc_expand_id(const tc_test *test, const tc_combination *combination, tc_arena *arena);
size_t tc_expand_id_length(const tc_test *test, const tc_combination *combination);
/* Also gives the id that a combination would have if it were not left out; NULL after an error. */
tc_expansion tc_expand_for_id(const tc_test *test, uint64_t number, tc_arena *arena,
                              const char **id);

#endif
