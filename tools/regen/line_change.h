/* What becomes of one golden line. */
#ifndef TC_REGEN_LINE_CHANGE_H
#define TC_REGEN_LINE_CHANGE_H

#include "engine/golden/update.h"

typedef struct {
    const char *id;
    const char *old_id; /* NULL unless the case was renamed */
    unsigned change;    /* TC_LINE_; it is 0 for a renamed line whose hashes are the same */
    tc_case_hashes old, new;
    uint64_t position; /* of the case in the run that is accepted */
} tc_line_change;

typedef bool (*tc_line_visit)(void *context, const tc_line_change *line, tc_error *err);

#endif
