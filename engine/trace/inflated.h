/* Inflates a stored block: the entries in its frame, and the records of its cases. */
#ifndef TC_TRACE_INFLATED_H
#define TC_TRACE_INFLATED_H

#include "engine/trace/entry.h"
#include "engine/trace/lane.h"
#include "engine/trace/wire.h"

/* A position is a lane's place in the run, a frame's offset in its index, and a slot in that. */
enum { TC_POSITION_SLOT_BITS = 12, TC_POSITION_OFFSET_BITS = 40 };
_Static_assert(TC_BLOCK_CASES_MAX <= 1 << TC_POSITION_SLOT_BITS, "a slot must fit its field");
_Static_assert(TC_LANES_MAX <= 1 << (64 - TC_POSITION_OFFSET_BITS - TC_POSITION_SLOT_BITS),
               "a lane must fit its field");

static inline uint64_t tc_position_of(size_t lane, uint64_t offset)
{
    return ((uint64_t)lane << TC_POSITION_OFFSET_BITS | offset) << TC_POSITION_SLOT_BITS;
}

static inline size_t tc_position_lane(uint64_t position)
{
    return position >> TC_POSITION_SLOT_BITS >> TC_POSITION_OFFSET_BITS;
}

static inline uint64_t tc_position_offset(uint64_t position)
{
    return position >> TC_POSITION_SLOT_BITS & ((UINT64_C(1) << TC_POSITION_OFFSET_BITS) - 1);
}

/* Where a case starts among a frame's inflated entries, and in its inflated block. */
typedef struct {
    size_t entry, body;
} tc_case_start;

/* The entries of a frame. */
typedef struct {
    uint32_t version;
    tc_text plain;
    size_t n_entries;
    tc_case_start *starts; /* one more than there are entries, for where the last one ends */
} tc_entry_list;

/* A zeroed one is empty. */
typedef struct {
    uint64_t position; /* of its first case */
    uint64_t offset;   /* in the trace file */
    tc_entry_list list;
    tc_text bodies;
} tc_inflated;

typedef bool (*tc_entry_visit)(const tc_entry_summary *entry, void *context, tc_error *err);
/* `visit` may be NULL. */
bool tc_entry_list_unpack(tc_lane *lane, const tc_frame *frame, uint64_t position,
                          tc_entry_list *list, tc_entry_visit visit, void *context, tc_error *err);
void tc_entry_list_free(tc_entry_list *list);

bool tc_inflated_load(tc_lane *lane, uint64_t position, tc_inflated *block, tc_error *err);
void tc_inflated_free(tc_inflated *block);
/* The record lives in the arena. On failure, tc_inflated_fail_record says why from `in`. */
bool tc_inflated_read_record(const tc_inflated *block, size_t slot, tc_arena *arena,
                             tc_record *record, tc_wire *in);
bool tc_inflated_fail_record(const tc_inflated *block, const tc_lane *lane, const tc_wire *in,
                             tc_error *err);

#endif
