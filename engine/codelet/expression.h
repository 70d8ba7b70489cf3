/* Integers as specs write them: decimal (010 is ten) or 0x hex, with + - * / % and brackets. */
#ifndef TC_CODELET_EXPRESSION_H
#define TC_CODELET_EXPRESSION_H

#include "engine/support/common.h"

/* Returns NULL, or why the text has no value. Division rounds towards zero. */
const char *tc_expression_evaluate(const char *text, int64_t *value);

/* Whether the text, which may be NULL, is two expressions as A..B. */
bool tc_expression_range(const char *text, int64_t *low, int64_t *high);

/* Reads an unsigned literal, and moves *text past it. False if there is none or it overflows. */
bool tc_expression_literal(const char **text, uint64_t *value);

#endif
