/* Finds the first instruction at which two versions of assembly part, and adds it as a change. */
#ifndef TC_DIFF_PARTING_H
#define TC_DIFF_PARTING_H

#include "engine/diff/change.h"

/* Equal for two texts of one instruction, whatever the label of a branch or a call is named. */
uint64_t tc_instruction_hash(const char *text);

/* Exact, but it needs every instruction of both records. Returns whether they have them. */
bool tc_part_by_histories(tc_changes *changes);

/* By the order in which instructions first ran, and then by how often they did. */
void tc_part_by_profiles(tc_changes *changes, const tc_record_profile *a,
                         const tc_record_profile *b);

#endif
