/* Reads a run's records in their specs' order, so that runs of one spec can be walked together. */
#ifndef TC_RUN_CURSOR_H
#define TC_RUN_CURSOR_H

#include "engine/trace/run.h"

typedef struct {
    tc_run *run;
    tc_text places; /* by rising ordinal */
    size_t n_passed;
} tc_cursor;

/* Close it even after an error. A cursor of zeros may be closed too. */
bool tc_cursor_open(tc_cursor *cursor, const char *folder, tc_error *err);
void tc_cursor_close(tc_cursor *cursor);

/* The ordinal of the next record. False after the last. */
bool tc_cursor_peek(const tc_cursor *cursor, uint64_t *ordinal);
/* Reads the record with this ordinal, and passes all before it. Its id is NULL if there is none. */
bool tc_cursor_read(tc_cursor *cursor, uint64_t ordinal, tc_arena *arena, tc_record *record,
                    tc_error *err);

#endif
