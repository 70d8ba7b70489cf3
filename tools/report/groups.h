/* Groups cases that failed, or changed, in the same way, in memory that does not grow with their
 * number. Add the cases, call tc_groups_sort, show it the runs' other cases, then describe each
 * group. */
#ifndef TC_REPORT_GROUPS_H
#define TC_REPORT_GROUPS_H

#include "engine/trace/run.h"
#include "tools/report/common_axes.h"

enum { TC_GROUP_EXAMPLES = 10, TC_GROUP_TESTS = 16, TC_GROUPS_MAX = 512, TC_GROUPS_SHOWN = 20 };

typedef struct {
    const char *id;
    uint64_t size_bytes;
    uint64_t positions[2]; /* for tc_run_read; a diff has two */
    uint32_t symptoms;     /* its kinds that are no part of its cause */
} tc_grouped_case;

typedef struct {
    uint32_t section; /* groups are ordered by this, and then by their size */
    uint32_t kinds;
    uint64_t detail; /* a hash of whatever else tells two causes apart */
} tc_cause;

typedef struct {
    tc_cause cause;
    size_t number; /* from 0, in the order of making; sorting keeps it */
    uint64_t n_cases;
    uint32_t symptoms; /* of any of its cases */
    size_t n_examples; /* the smallest cases, in order */
    tc_grouped_case examples[TC_GROUP_EXAMPLES];
    tc_text ids[TC_GROUP_EXAMPLES];
    size_t n_tests; /* TC_GROUP_TESTS + 1: more than are kept */
    const char *tests[TC_GROUP_TESTS];
    tc_common_axes own, peers;
} tc_group;

/* A zeroed list is empty. Past TC_GROUPS_MAX causes, cases are grouped by section and kinds. */
typedef struct {
    tc_arena arena;
    size_t n_items;
    tc_group **items;
} tc_groups;

/* For a cause's detail: a hash of the kernel, and of the line and tensor of its first fault. */
uint64_t tc_groups_fault_site(const tc_record *record);

bool tc_groups_add(tc_groups *groups, tc_cause cause, tc_grouped_case example, tc_error *err);
/* The group that the cases of this cause were added to. */
const tc_group *tc_groups_find(const tc_groups *groups, tc_cause cause);
void tc_groups_sort(tc_groups *groups);
/* Lets the first TC_GROUPS_SHOWN groups see all cases of their tests, to learn what sets theirs
 * apart. */
bool tc_groups_meet_peers(tc_groups *groups, tc_run *run, tc_error *err);
/* Appends " in cast/all-pairs, all to=half and size odd". */
void tc_group_describe(const tc_group *group, tc_text *out);
/* The same, kept in an arena. NULL: out of memory. */
const char *tc_group_description(const tc_group *group, tc_arena *arena);
void tc_groups_free(tc_groups *groups);

#endif
