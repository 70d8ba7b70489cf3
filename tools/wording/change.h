/* Puts a change between two runs into words. */
#ifndef TC_WORDING_CHANGE_H
#define TC_WORDING_CHANGE_H

#include "engine/diff/change.h"
#include "tools/wording/change_words.h"

/* `change` is one of `changes`. The words last as long as its records and its arena, in which
 * failure shows. */
tc_change_words tc_change_in_words(const tc_changes *changes, const tc_change *change);

#endif
