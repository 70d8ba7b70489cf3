/* Finds a case's place in the table of casts, from its parameters `from` and `to`. */
#ifndef TC_REPORT_CAST_PAIR_H
#define TC_REPORT_CAST_PAIR_H

#include "engine/trace/entry.h"

/* Each is a tc_type, or -1 if the case has no such parameter. */
typedef struct {
    int from, to;
} tc_cast_pair;

tc_cast_pair tc_cast_pair_of(const tc_entry_summary *entry);

#endif
