/* Reads the parts of a spec that come from the command line: the words of `try`, and --set. */
#ifndef TC_SPEC_WORDS_H
#define TC_SPEC_WORDS_H

#include "engine/spec/test.h"

/* CODELET --PARAM VALUE... as a test's mapping. NULL after reporting an error. */
const tc_node *tc_words_make_test(const char *const *words, size_t n_words, tc_arena *arena,
                                  tc_reporter *reporter);

bool tc_words_make_setting(const char *word, tc_arena *arena, tc_reporter *reporter,
                           tc_setting *setting);

#endif
