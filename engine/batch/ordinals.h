/* Holds a set of cases by their ordinals, which are their numbers in the specs. A zeroed set is
 * empty. */
#ifndef TC_BATCH_ORDINALS_H
#define TC_BATCH_ORDINALS_H

#include "engine/support/error.h"
#include "engine/support/text.h"

typedef struct {
    tc_text storage;
} tc_ordinals;

static inline size_t tc_ordinals_count(const tc_ordinals *set)
{
    return set->storage.length / sizeof(uint64_t);
}

static inline const uint64_t *tc_ordinals_items(const tc_ordinals *set)
{
    return (const void *)set->storage.bytes;
}

bool tc_ordinals_add(tc_ordinals *set, uint64_t ordinal, tc_error *err);
/* Sorts what was added out of order, and drops repeats. The functions below need that. */
void tc_ordinals_sort(tc_ordinals *set);
bool tc_ordinals_contain(const tc_ordinals *set, uint64_t ordinal);
void tc_ordinals_subtract(tc_ordinals *set, const tc_ordinals *others);
void tc_ordinals_free(tc_ordinals *set);

/* The cases that a run folder holds, sorted. */
bool tc_ordinals_of_run(tc_ordinals *set, const char *folder, tc_error *err);

#endif
