/* Puts a change in the assembly that two runs ran into words. */
#ifndef TC_WORDING_ASSEMBLY_CHANGE_H
#define TC_WORDING_ASSEMBLY_CHANGE_H

#include "engine/diff/change.h"
#include "engine/support/phrase.h"
#include "tools/wording/change_words.h"

/* Each is tc_change_in_words for one subject. */
tc_change_words tc_word_lone_kernel(const tc_changes *changes, const tc_change *change);
tc_change_words tc_word_instruction(const tc_changes *changes, const tc_change *change);
tc_change_words tc_word_registers(const tc_changes *changes, const tc_change *change);
tc_change_words tc_word_first_runs(const tc_changes *changes, const tc_change *change);
tc_change_words tc_word_run_count(const tc_changes *changes, const tc_change *change);
tc_change_words tc_word_lines(const tc_changes *changes, const tc_change *change);

/* A row of the table that goes with TC_CHANGED_LINES. */
typedef struct {
    tc_phrase a, b;   /* the cycles, or "-" if that run did not run the line */
    tc_phrase change; /* "-150" */
    tc_phrase source; /* in B, unless only A ran the line */
    tc_phrase text;
} tc_line_words;

/* The rows that changed most, up to `most` of them, in the order of the code. */
const tc_line_words *tc_changed_lines_in_words(const tc_changes *changes, const tc_change *change,
                                               size_t most, size_t *n_rows);

#endif
