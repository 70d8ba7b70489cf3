/* Presents a run's notes: folded for its summary, or in full for `show --notes`. What was
 * tolerated, or was not checked, is never folded away. */
#ifndef TC_REPORT_NOTES_H
#define TC_REPORT_NOTES_H

#include "engine/trace/run.h"

enum { TC_NOTES_KEPT = 12 };

typedef struct {
    const char *message, *id; /* the id of the first case that had it */
    uint64_t n_cases;
} tc_counted_note;

typedef struct {
    size_t n_items;
    tc_counted_note items[TC_NOTES_KEPT];
    bool has_more;
} tc_kept_notes;

/* A zeroed one is empty. */
typedef struct {
    uint64_t n_cases_by_kind[TC_KIND_COUNT]; /* kinds other than TC_NOTE are tolerated findings */
    tc_kept_notes gaps;                      /* these say that something was not checked */
    tc_kept_notes others;
    bool are_sampled; /* not every case's notes were added, so their counts are too low */
} tc_notes;

/* Whether a note of the case says that wrong values would have passed too. */
bool tc_notes_hide_mismatch(const tc_record *record);

/* Call it for each case, with the set of TC_KIND_BIT of its notes. */
void tc_notes_count_kinds(tc_notes *notes, uint32_t kinds);
/* Adds a note of the kind TC_NOTE. Failure shows in the arena. */
void tc_notes_add(tc_notes *notes, const char *message, const char *id, tc_arena *arena);
/* Whether the summary should print this note under a failure. A note about a source stands only
 * once: among the summary's notes or, if they are folded, under the first failure that has it.
 * `placed` remembers those. Failure shows in the arena. */
bool tc_notes_place_under_case(const tc_notes *notes, tc_kept_notes *placed, const char *message,
                               tc_arena *arena);
/* Appends the summary's lines. `program` and `folder` make the command that lists the rest. */
void tc_notes_summarise(tc_text *out, const tc_notes *notes, const char *program,
                        const char *folder);

/* Prints each different note of the run once, with an exact count and a case that has it. */
bool tc_notes_print_all(FILE *out, tc_run *run, tc_error *err);

#endif
