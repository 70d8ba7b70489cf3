/* What a run's index knows of a case, so that most questions inflate no record. */
#ifndef TC_TRACE_ENTRY_H
#define TC_TRACE_ENTRY_H

#include "engine/trace/record.h"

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
    uint64_t body_bytes;       /* the size of the rest of the record */
    uint64_t body_hash;        /* and its hash, so that equal records need not be read */
    uint64_t position;         /* for tc_run_read */
} tc_entry_summary;

/* All but the ordinal, the body and the position, which storing it decides. */
tc_entry_summary tc_entry_of(const tc_record *record);
/* The value of a parameter that the index holds, or NULL. */
const char *tc_entry_param(const tc_entry_summary *entry, const char *name);

#endif
