/* Shrinks the values of a variant's inputs. */
#ifndef TC_SEARCH_SHRINK_DATA_H
#define TC_SEARCH_SHRINK_DATA_H

#include "tools/search/shrinker.h"

/* Blanks what it can, and makes the rest plainer. Returns whether anything changed. */
bool tc_shrink_data(tc_shrinker *s);

#endif
