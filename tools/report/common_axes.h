/* Works out what a set of cases has in common, from the axes in their ids. */
#ifndef TC_REPORT_COMMON_AXES_H
#define TC_REPORT_COMMON_AXES_H

#include "engine/support/arena.h"
#include "engine/support/text.h"
#include "tools/wording/case_id.h"

enum { TC_AXIS_VALUES_KEPT = 3, TC_COMMON_AXES_MAX = 16 };

typedef struct {
    const char *axis;
    uint64_t n_cases;
    size_t n_values; /* TC_AXIS_VALUES_KEPT + 1: more than are kept */
    const char *values[TC_AXIS_VALUES_KEPT];
    bool is_numeric;
    int64_t least, most;
    uint32_t residues; /* a bit for each remainder by 24, which 2, 4, 6 and 8 divide */
} tc_axis_summary;

/* A zeroed set is empty. */
typedef struct {
    uint64_t n_cases;
    size_t n_items;
    tc_axis_summary items[TC_COMMON_AXES_MAX];
} tc_common_axes;

/* Failure shows in the arena. */
void tc_common_axes_add(tc_common_axes *axes, const char *id, tc_arena *arena);
/* Appends what is true of all `own` but not of all `peers`, as in "to=half and size odd". */
void tc_common_axes_describe(const tc_common_axes *own, const tc_common_axes *peers, tc_text *out);

#endif
