/* Turns the contents of each section into bytes and back. docs/trace-format.md gives the layouts,
 * and a layout never changes once it is released. */
#ifndef TC_TRACE_CODEC_H
#define TC_TRACE_CODEC_H

#include "engine/trace/entry.h"
#include "engine/trace/wire.h"

enum { TC_ENTRY_WANTS_GOLDEN = 1, TC_ENTRY_HAS_ESTIMATE = 2, TC_ENTRY_ALL_FLAGS = 3 };
enum {
    TC_STORED_PARAM_IS_METHOD = 1,
    TC_STORED_PARAM_IS_INDEXED = 2,
    TC_STORED_PARAM_ALL_FLAGS = 3
};
enum { TC_KIND_FAILS = 1, TC_KIND_IS_NOTED = 2, TC_KIND_ALL_USES = 3 };
enum {
    TC_FINDING_IS_NOTE = 1,
    TC_FINDING_HAS_TENSOR = 2,
    TC_FINDING_HAS_INDEX = 4,
    TC_FINDING_HAS_EXPECTED = 8,
    TC_FINDING_HAS_ACTUAL = 16,
    TC_FINDING_HAS_SOURCE = 32,
    TC_FINDING_ALL_FLAGS = 63,
};
enum {
    TC_TENSOR_IS_COPIED = 1,
    TC_TENSOR_HAS_ROWS = 2,
    TC_TENSOR_IS_IN_ORDER = 4,
    TC_TENSOR_HAS_AUTHORS = 8,
    TC_TENSOR_ALL_FLAGS = 15,
};
enum {
    TC_LINE_IS_SUPERVISORS = 1,
    TC_LINE_HAS_NEW_FILE = 2,
    TC_LINE_HAS_CALLS = 4,
    TC_LINE_ALL_FLAGS = 7,
};
enum { TC_BYTES_ABSENT, TC_BYTES_WHOLE, TC_BYTES_CHUNKED, TC_BYTES_BY_RECIPE };
enum { TC_PAGE_HASH_ONLY, TC_PAGE_WITH_BYTES, TC_PAGE_WITH_AUTHORS };

/* Running out of memory shows in `out`. */
void tc_encode_case(tc_text *out, const tc_entry_summary *entry);
void tc_encode_hashes(tc_text *out, const tc_entry_summary *entry);
void tc_encode_indexed_params(tc_text *out, const tc_entry_summary *entry);
void tc_encode_kinds(tc_text *out, const tc_entry_summary *entry);
void tc_encode_cycles_origin(tc_text *out, const tc_entry_summary *entry);
void tc_encode_tile_total(tc_text *out, const tc_entry_summary *entry);
void tc_encode_totals(tc_text *out, const tc_record *record);
void tc_encode_params(tc_text *out, const tc_record *record);
void tc_encode_findings(tc_text *out, const tc_record *record);
void tc_encode_tensors(tc_text *out, const tc_record *record);
void tc_encode_steps(tc_text *out, const tc_record *record);
void tc_encode_simulated(tc_text *out, const tc_record *record);
void tc_encode_profiles(tc_text *out, const tc_record *record);
void tc_encode_histories(tc_text *out, const tc_record *record);
void tc_encode_pages(tc_text *out, const tc_record *record);
void tc_encode_places(tc_text *out, const tc_record *record);
void tc_encode_moments(tc_text *out, const tc_record *record);
void tc_encode_wide_events(tc_text *out, const tc_record *record);

/* Any bytes are safe to decode, and results point into them. Unless `in` has failed, every enum and
 * every index is in range, and every array has the size that record.h gives it. A section may refer
 * to those above it, which are decoded first. */
void tc_decode_case(tc_wire *in, tc_entry_summary *entry);
void tc_decode_hashes(tc_wire *in, tc_entry_summary *entry);
void tc_decode_indexed_params(tc_wire *in, tc_entry_summary *entry);
void tc_decode_kinds(tc_wire *in, tc_entry_summary *entry);
void tc_decode_cycles_origin(tc_wire *in, tc_entry_summary *entry);
void tc_decode_tile_total(tc_wire *in, tc_entry_summary *entry);
void tc_decode_totals(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_params(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_findings(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_tensors(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_steps(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_simulated(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_profiles(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_histories(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_pages(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_places(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_moments(tc_wire *in, tc_arena *arena, tc_record *record);
void tc_decode_wide_events(tc_wire *in, tc_arena *arena, tc_record *record);

#endif
