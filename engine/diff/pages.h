/* Finds the first step after which each tensor of a user's program differs. */
#ifndef TC_DIFF_PAGES_H
#define TC_DIFF_PAGES_H

#include "engine/diff/change.h"

/* `partners` pairs the steps, as tc_align_steps does. */
void tc_compare_pages(tc_changes *changes, const size_t *partners);

#endif
