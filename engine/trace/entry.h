/* An entry is what a run's index knows of a case, so that most questions inflate no record. */
#ifndef TC_TRACE_ENTRY_H
#define TC_TRACE_ENTRY_H

#include "engine/trace/record.h"

enum { TC_ENTRY_PARAMS_MAX = 4 };

typedef struct {
    const char *name, *value;
} tc_indexed_param;

/* Its strings are valid until the next entry is read. */
typedef struct {
    const char *id;
    uint64_t ordinal;
    tc_status status;
    uint32_t kinds, note_kinds; /* sets of TC_KIND_BIT */
    bool has_hashes, wants_golden, has_cycles;
    tc_case_hashes hashes;
    uint64_t cycles;
    tc_cycles_origin cycles_origin;
    tc_tile_total tile_total;
    uint64_t size_bytes; /* of all its tensors: the smallest case of a group is the one to show */
    size_t n_params;     /* the first few that the record marks as indexed */
    tc_indexed_param params[TC_ENTRY_PARAMS_MAX];
    uint64_t body_bytes; /* the size of the rest of the record */
    uint64_t
        body_hash; /* of that and of any unknown sections here: equal records need not be read */
    uint64_t position; /* for tc_run_read */
    const uint8_t
        *hits; /* coverage.h; only the last entry of a block has them, for all its cases */
    size_t hits_bytes;
} tc_entry_summary;

/* All but the ordinal, the body and the position, which storing it decides. */
tc_entry_summary tc_entry_of(const tc_record *record);
/* Does nothing once the entry is full. */
void tc_entry_add_param(tc_entry_summary *entry, const char *name, const char *value);
/* The value of a parameter that the index holds, or NULL. */
const char *tc_entry_param(const tc_entry_summary *entry, const char *name);
/* A record with the fields that only the entry stores, for its body to complete. */
tc_record tc_entry_start_record(const tc_entry_summary *entry);

#endif
