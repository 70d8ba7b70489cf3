/* Answers the questions about one record that `show`, `diff` and the reports share. */
#ifndef TC_TRACE_INSPECT_H
#define TC_TRACE_INSPECT_H

#include "engine/trace/record.h"

/* NULL if there is none of that name. */
const tc_record_tensor *tc_record_find_tensor(const tc_record *record, const char *name);
const char *tc_record_find_param(const tc_record *record, const char *name);

static inline bool tc_record_has_values(const tc_record_bytes *values)
{
    return values->whole || values->chunks;
}

/* What the tensor held at the end: an input that did not change is stored only once. */
const tc_record_bytes *tc_record_last_values(const tc_record_tensor *tensor);
/* The bytes of a chunk, whether the tensor is kept whole or in chunks; NULL if they are not kept.
 */
const uint8_t *tc_record_chunk(const tc_record_bytes *values, size_t chunk);
/* Whether two elements count as equal: NaNs do, unless the tensor's values are only copied. */
bool tc_record_elements_match(const tc_record_tensor *tensor, uint64_t a, uint64_t b);

/* The block that holds an element; NULL if the trace cannot tell. */
const tc_block *tc_record_block_of(const tc_record_tensor *tensor, uint64_t index);

/* -1: unknown */
typedef struct {
    int64_t step;
    int32_t tile, worker;
} tc_origin;

#define TC_NO_ORIGIN ((tc_origin){-1, -1, -1})

/* The last store to a byte, which `offset` counts as tc_range's `start` does. */
tc_origin tc_record_last_store(const tc_record *record, const tc_record_tensor *tensor,
                               const tc_block *block, int64_t offset);

/* A block's guards as they were before the run. NULL: out of memory. */
uint8_t *tc_record_intact_guards(const tc_record_tensor *tensor, const tc_block *block,
                                 tc_arena *arena);

/* The vertices that ran assembly, whether or not their instructions are kept. */
uint64_t tc_record_count_simulated(const tc_record *record);

/* The first unknown section of `record` that `other` lacks or has with other bytes, or NULL. Two
 * records are equal only if neither has one. */
const tc_unknown_section *tc_record_unmatched_section(const tc_record *record,
                                                      const tc_record *other);

#endif
