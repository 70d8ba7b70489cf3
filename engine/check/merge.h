/* The hardware cannot store less than a word. To write part of one, a context loads the word,
 * although it is partly unwritten or outside its field, and stores it again. That is a merge. */
#ifndef TC_CHECK_MERGE_H
#define TC_CHECK_MERGE_H

#include "engine/check/context.h"

typedef struct {
    uint32_t address, context;
    uint8_t unwritten; /* a bit for each of the word's bytes */
    uint8_t to_keep;   /* those that it had no right to load; 0 if it never stored the word */
    tc_access load;
    uint64_t cycle;
} tc_merge;

typedef struct {
    size_t n_items;
    const tc_merge *items;
} tc_merges;

/* The open tile's, from a context's `first_merge` on. They last until the next access. */
tc_merges tc_merges_since(const tc_checker *checker, size_t first_merge);

#endif
