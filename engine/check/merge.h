/* The hardware cannot store less than a word. To write part of one, a context loads the word,
 * although it is partly unwritten or outside its field, and stores it again. That is a merge. */
#ifndef TC_CHECK_MERGE_H
#define TC_CHECK_MERGE_H

#include "engine/check/context.h"

typedef struct {
    size_t n_items;
    const tc_merged_word *items;
} tc_merged_words;

/* The open tile's, from a context's `first_merge` on. They last until the next access. */
tc_merged_words tc_merges_since(const tc_checker *checker, size_t first_merge);

/* For tc_access_check: whether an access that lacks its rights begins or continues a merge. */
bool tc_merge_excuses(const tc_context *context, const tc_access *access, tc_interval range);

/* If the context has loaded this word to merge into it: a bit for each byte that is unwritten or
 * outside the vertex's fields, which a store may put back as it was. Otherwise 0. */
uint8_t tc_merge_kept_bytes(const tc_context *context, uint32_t word_address);

/* For tc_checker_end_context: a word that was loaded to merge, but never stored, was a bad load. */
void tc_merge_finish_all(const tc_context *context);

#endif
