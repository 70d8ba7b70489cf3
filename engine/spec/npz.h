/* Reads NumPy's .npz files, which are zip archives of .npy files. */
#ifndef TC_SPEC_NPZ_H
#define TC_SPEC_NPZ_H

#include "engine/codelet/data.h"
#include "engine/support/zip.h"

/* By its ending. */
bool tc_npz_is_named(const char *path);
/* The name that numpy.savez was given for a member. NULL: out of memory. */
const char *tc_npz_key(const tc_zip_member *member, tc_arena *arena);
/* The member for a tensor: that of `key`, or if that is unset the only one, or else the tensor's
 * namesake. NULL on error. */
tc_zip_member *tc_npz_find(const char *path, const tc_zip *zip, const tc_value *key,
                           const tc_data *data, tc_arena *arena, tc_error *err);
/* As tc_npy_parse. */
bool tc_npz_parse(const char *path, const tc_zip *zip, tc_zip_member *member, tc_arena *arena,
                  tc_data *data, tc_error *err);

#endif
