/* Tells whether any entry of a test's `exclude` drops a combination, without trying each entry. */
#ifndef TC_SPEC_EXCLUSIONS_H
#define TC_SPEC_EXCLUSIONS_H

#include "engine/spec/limits.h"
#include "engine/spec/test.h"

/* A column is what a condition looks at: a variable's place among the test's keys, or this plus a
 * parameter's slot. */
enum { TC_FIRST_SLOT_COLUMN = TC_SPEC_AXES_MAX };

typedef struct {
    size_t column;
    tc_axis values;
} tc_condition;

/* One mapping of `exclude`: every condition must hold. */
typedef struct {
    size_t n_conditions;
    tc_condition *conditions;
} tc_exclusion;

/* It reorders each entry's conditions, and keeps no pointer to them. NULL if the arena fails or the
 * reporter stops it. */
const tc_exclusions *tc_exclusions_new(const tc_exclusion *entries, size_t n_entries,
                                       size_t n_columns, tc_arena *arena, tc_reporter *reporter);

/* `bindings` are by key, and `values` by slot. */
bool tc_exclusions_match(const tc_exclusions *exclusions, const tc_binding *const *bindings,
                         const tc_value *values);

#endif
