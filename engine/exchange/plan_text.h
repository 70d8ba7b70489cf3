/* The pieces of a plan file's line: blanks, comments and words. The file ends in a NUL, and `end`
 * is the end of the line. */
#ifndef TC_EXCHANGE_PLAN_TEXT_H
#define TC_EXCHANGE_PLAN_TEXT_H

#include "engine/support/common.h"

#define TC_PLAN_HEX_DIGITS "0123456789abcdefABCDEF"
enum { TC_PLAN_WORD_DIGITS = 8 };

/* Moves past `text`, in any letter case, if it comes next. */
bool tc_plan_take(const char **at, const char *text);
void tc_plan_skip_blanks(const char **at);
/* Moves past blanks, and past block comments that end on this line. */
void tc_plan_skip_gaps(const char **at, const char *end);
/* Moves past the line break at `end`, if there is one. */
const char *tc_plan_next_line(const char *end);
bool tc_plan_is_punctuation(char c);
bool tc_plan_starts_comment(const char *at);
bool tc_plan_ends_word(const char *at, const char *end);

/* The start of a block comment that this line leaves open; NULL if there is none. */
const char *tc_plan_find_open_comment(const char *at, const char *end, bool is_row);
/* Moves past the hex words that come next, with or without 0x, and counts them. */
size_t tc_plan_skip_words(const char **at, const char *end);
/* Whether `n_words` hex words stand in a row anywhere before the line's comment. */
bool tc_plan_holds_words(const char *at, const char *end, size_t n_words);

#endif
