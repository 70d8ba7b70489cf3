/* A trace leaves out the values that a generator can make again, and keeps a recipe and a hash.
 *
 * Stored runs depend on every value of every generator. So a change to the fills or conversions
 * needs a new version here, beside code that still gives the old version's values. */
#ifndef TC_TRACE_VALUE_RECIPE_H
#define TC_TRACE_VALUE_RECIPE_H

#include "engine/trace/record.h"
#include "engine/trace/wire.h"

enum { TC_GENERATOR_VERSION = 1 };

/* A recipe for results, if converting `source` gives exactly them; else NULL. Conversions that
 * raise a flag are left alone, since the model is least sure of those. */
const tc_value_recipe *tc_value_recipe_of_conversion(const tc_record_tensor *tensors, size_t number,
                                                     size_t source, tc_fp_mode mode,
                                                     tc_arena *arena);

void tc_value_recipe_put(tc_text *out, const tc_record_tensor *tensor,
                         const tc_record_bytes *values);
/* Makes the values of tensor `number` from the recipe in `in`, and checks them by its hash. Those
 * before it must have been read. */
tc_record_bytes tc_value_recipe_get(tc_wire *in, const tc_record_tensor *tensors, size_t number,
                                    tc_arena *arena);

#endif
