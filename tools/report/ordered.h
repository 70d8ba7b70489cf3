/* Makes a text for each case of a run, and hands them over in the specs' order whatever -j was. */
#ifndef TC_REPORT_ORDERED_H
#define TC_REPORT_ORDERED_H

#include "engine/trace/run.h"

typedef struct {
    /* In the stored order. `record` is NULL for a case with no finding or note. */
    void (*render)(tc_text *out, const tc_entry_summary *entry, const tc_record *record,
                   void *context);
    /* In the specs' order, with what `render` wrote and a NUL. */
    void (*emit)(const char *rendered, size_t length, void *context);
    void *context;
    const tc_pattern *patterns; /* they select the cases */
    size_t n_patterns;
    bool needs_no_records; /* then `record` is always NULL */
} tc_ordered_walk;

bool tc_ordered_each(tc_run *run, const tc_ordered_walk *walk, tc_error *err);

#endif
