/* A record as bytes: an index entry, and a body with all that the entry lacks. The layout is in
 * docs/trace-format.md. */
#ifndef TC_TRACE_CODEC_H
#define TC_TRACE_CODEC_H

#include "engine/trace/entry.h"
#include "engine/trace/wire.h"

enum { TC_ENTRY_HAS_HASHES = 1, TC_ENTRY_WANTS_GOLDEN = 2, TC_ENTRY_HAS_CYCLES = 4 };
enum {
    TC_FINDING_IS_NOTE = 1,
    TC_FINDING_HAS_TENSOR = 2,
    TC_FINDING_HAS_INDEX = 4,
    TC_FINDING_HAS_EXPECTED = 8,
    TC_FINDING_HAS_ACTUAL = 16,
    TC_FINDING_HAS_SOURCE = 32,
};
enum {
    TC_TENSOR_IS_COPIED = 1,
    TC_TENSOR_HAS_ROWS = 2,
    TC_TENSOR_IS_IN_ORDER = 4,
    TC_TENSOR_HAS_AUTHORS = 8,
};
enum { TC_BYTES_ABSENT, TC_BYTES_WHOLE, TC_BYTES_CHUNKED };

/* Running out of memory shows in `out`. */
void tc_encode_entry(tc_text *out, const tc_entry_summary *entry);
void tc_encode_body(tc_text *out, const tc_record *record);

/* Any bytes are safe to decode, and results point into them. In a decoded record every enum and
 * every index of a tensor or block is in range, and every array has the size that record.h gives
 * it. False means damage, unless the arena has failed. */
bool tc_decode_entry(tc_wire *in, tc_entry_summary *entry);
bool tc_decode_body(const tc_entry_summary *entry, const uint8_t *body, tc_arena *arena,
                    tc_record *record);

#endif
