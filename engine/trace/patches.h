/* Neighbouring cases often differ in little but their hashes. A list of sections is then stored as
 * a patch to an earlier one, which is far quicker than zlib at finding the same bytes. */
#ifndef TC_TRACE_PATCHES_H
#define TC_TRACE_PATCHES_H

#include "engine/support/text.h"

enum { TC_PATCHED_LIST_BYTES_MAX = 16 * 1024 };

/* `lists` holds `n_lists` lists of sections, at most TC_BLOCK_CASES_MAX. Both calls replace the
 * contents of `out`, which may show afterwards that memory ran out. */
void tc_patches_make(const tc_text *lists, size_t n_lists, tc_text *out);
/* Any bytes are safe to give. False if they are not exactly that many lists and patches. */
bool tc_patches_apply(const tc_text *patched, size_t n_lists, tc_text *out);

#endif
