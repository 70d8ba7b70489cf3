/* Splits a compiler's preprocessed output into tokens. Punctuation comes a character at a time. */
#ifndef TC_COMPILE_CXX_TOKENS_H
#define TC_COMPILE_CXX_TOKENS_H

#include "engine/support/common.h"

typedef enum { TC_TOKEN_END, TC_TOKEN_WORD, TC_TOKEN_STRING, TC_TOKEN_OTHER } tc_token_kind;

typedef struct {
    tc_token_kind kind;
    bool is_system; /* from a system header, or one of ours */
    const char *text;
    size_t length;
} tc_token;

static inline tc_token tc_token_before(const char *text)
{
    return (tc_token){.kind = TC_TOKEN_OTHER, .text = text};
}

tc_token tc_token_next(tc_token token);
bool tc_token_is(tc_token token, const char *text);
/* `words` has a space on each side of every word. */
bool tc_token_is_among(tc_token token, const char *words);

#endif
