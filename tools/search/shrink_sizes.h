/* Shrinks a variant's sizes and other numbers. */
#ifndef TC_SEARCH_SHRINK_SIZES_H
#define TC_SEARCH_SHRINK_SIZES_H

#include "tools/search/shrinker.h"

/* Returns whether any got smaller. With `may_regenerate`, a candidate may also have the data that
 * its test generates. `is_thorough` tries each smaller number, which is slow. */
bool tc_shrink_sizes(tc_shrinker *s, bool may_regenerate, bool is_thorough);

#endif
