/* Rebuilds a tensor of a user's program as it was after one of its steps. */
#ifndef TC_TRACE_PAGES_H
#define TC_TRACE_PAGES_H

#include "engine/trace/record.h"

/* The bytes that a page began with; NULL if the trace does not keep them. `poison` is room for
 * TC_PAGE_BYTES. */
const uint8_t *tc_record_initial_page(const tc_record_tensor *tensor, uint64_t number,
                                      uint8_t *poison);

/* Makes a copy whose last values and authors are those after the step. False if the trace keeps
 * only a hash of some of them, or if the arena has failed. */
bool tc_record_tensor_after(const tc_record *record, const tc_record_tensor *tensor, size_t step,
                            tc_arena *arena, tc_record_tensor *after);

#endif
