/* Reads NumPy's .npy files, versions 1 to 3, and writes version 1. */
#ifndef TC_SPEC_NPY_H
#define TC_SPEC_NPY_H

#include "engine/codelet/data.h"
#include "engine/support/text.h"

#define TC_NPY_MAGIC "\x93NUMPY"

/* Sets the data's shape, count, descr and bytes, which point into `bytes` unless they had to be
 * reordered. Errors are placed at data->at. */
bool tc_npy_parse(const char *path, const uint8_t *bytes, size_t size_bytes, tc_arena *arena,
                  tc_data *data, tc_error *err);

/* Appends what comes before the elements in a file of such an array. */
void tc_npy_put_header(tc_text *out, tc_type type, uint32_t rank, const uint64_t *shape);

#endif
