/* Reads a run folder, finished or not. Damage is an error that names the file; it never reads as
 * fewer cases. */
#ifndef TC_TRACE_RUN_H
#define TC_TRACE_RUN_H

#include "engine/trace/manifest.h"
#include "engine/trace/record.h"

typedef struct tc_run tc_run;

/* What the index knows of a case, so that most questions inflate no record. */
typedef struct {
    const char *id; /* valid until the next entry is read */
    uint64_t ordinal;
    tc_status status;
    uint32_t kinds, note_kinds; /* sets of TC_KIND_BIT */
    bool has_hashes, wants_golden, has_cycles;
    tc_case_hashes hashes;
    uint64_t cycles;
    uint64_t size_bytes; /* of all its tensors: the smallest case of a group is the one to show */
    int8_t cast_from, cast_to; /* the tc_type of parameters `from` and `to`; else -1 */
    uint64_t position;         /* for tc_run_read */
} tc_entry_summary;

tc_run *tc_run_open(const char *folder, tc_error *err); /* NULL on error */
void tc_run_close(tc_run *run);

const tc_manifest *tc_run_manifest(const tc_run *run);
bool tc_run_is_finished(const tc_run *run);

/* Visits each stored case once, in no promised order. A visit that returns false ends the walk,
 * having filled `err`. A visit may call tc_run_read. */
typedef bool (*tc_run_visit)(const tc_entry_summary *entry, void *context, tc_error *err);
bool tc_run_each(tc_run *run, tc_run_visit visit, void *context, tc_error *err);

/* Inflates only the record's own block, and keeps the last few blocks. */
bool tc_run_read(tc_run *run, uint64_t position, tc_arena *arena, tc_record *record, tc_error *err);

#endif
