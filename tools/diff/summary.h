/* Gathers and prints the summary of `diff`: how the runs were made, groups of cases that changed
 * alike, and counts. */
#ifndef TC_DIFF_SUMMARY_H
#define TC_DIFF_SUMMARY_H

#include "engine/diff/diff.h"
#include "tools/report/groups.h"

/* A group's section is a tc_diff_status, or this for cases that are the same but for a remark. */
enum { TC_DIFF_MINOR = TC_DIFF_STATUS_COUNT };
/* Among a minor group's kinds. */
#define TC_DIFF_RENAMED_BIT TC_CHANGE_BIT(TC_CHANGE_KIND_COUNT)
void tc_diff_kinds_text(tc_text *text, uint32_t kinds);

typedef struct {
    /* Set these, and zero the rest. */
    tc_run *a, *b;
    const tc_diff_request *request;

    uint64_t n_by_status[TC_DIFF_STATUS_COUNT];
    uint32_t changed_kinds; /* of all the changed cases */
    tc_groups groups;
    bool is_ignored[TC_DIFF_STATUS_COUNT]; /* such cases are not added, but only counted here */
    uint64_t n_ignored[TC_DIFF_STATUS_COUNT];
} tc_diff_summary;

/* Appends what the summary needs of a case. Any thread may do that. */
void tc_diff_summary_note(tc_text *notes, const tc_case_diff *diff);
/* Adds the noted cases, and empties the notes. */
bool tc_diff_summary_add(tc_diff_summary *summary, tc_text *notes, tc_error *err);
/* Of a case that has been added; NULL if it is in none. */
const tc_group *tc_diff_summary_group_of(const tc_diff_summary *summary, const tc_case_diff *diff);
/* After the last case: sorts the groups, and makes them ready to describe. */
bool tc_diff_summary_finish(tc_diff_summary *summary, tc_error *err);
bool tc_diff_summary_print(FILE *out, const tc_diff_summary *summary, tc_error *err);

#endif
