/* Splits preprocessed C++ into words, literals and punctuation. */
#include "engine/compile/cxx_tokens.h"

#include <ctype.h>
#include <string.h>

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

/* A line marker is `# LINE "FILE" FLAGS`, and flag 3 means a system header. */
static const char *skip_directive(const char *at, bool *is_system)
{
    const char *end = strchrnul(at, '\n');
    const char *flags = memrchr(at, '"', (size_t)(end - at));
    if (flags && at[1] == ' ' && isdigit((unsigned char)at[2]))
        *is_system = memchr(flags, '3', (size_t)(end - flags)) != NULL;
    return end;
}

static const char *skip_quoted(const char *at)
{
    const char quote = *at++;
    for (; *at && *at != quote && *at != '\n'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == quote);
}

/* From the quote of R"tag( ... )tag". */
static const char *skip_raw_string(const char *quote)
{
    const size_t tag_length = strcspn(quote + 1, "(");
    const char *at = quote;
    while (*(at = strchrnul(at, ')')) && *++at)
        if (strncmp(at, quote + 1, tag_length) == 0 && at[tag_length] == '"')
            return at + tag_length + 1;
    return at;
}

tc_token tc_token_next(tc_token token)
{
    const char *at = token.text + token.length;
    while (isspace((unsigned char)*at) || *at == '#')
        at = *at == '#' ? skip_directive(at, &token.is_system) : at + 1;
    token.text = at;
    token.kind = *at ? TC_TOKEN_OTHER : TC_TOKEN_END;
    if (isdigit((unsigned char)*at)) {
        while (is_word_character(*at) || *at == '.' || *at == '\'')
            at++;
    } else if (is_word_character(*at)) {
        while (is_word_character(*at))
            at++;
        if (*at == '"' && at[-1] == 'R')
            at = skip_raw_string(at);
        else
            token.kind = TC_TOKEN_WORD;
    } else if (*at == '"' || *at == '\'') {
        token.kind = *at == '"' ? TC_TOKEN_STRING : TC_TOKEN_OTHER;
        at = skip_quoted(at);
    } else if (*at) {
        at++;
    }
    token.length = (size_t)(at - token.text);
    return token;
}

bool tc_token_is(tc_token token, const char *text)
{
    return strlen(text) == token.length && memcmp(token.text, text, token.length) == 0;
}

bool tc_token_is_among(tc_token token, const char *words)
{
    for (const char *at = words; token.length && at[1]; at = strchr(at + 1, ' '))
        if (strncmp(at + 1, token.text, token.length) == 0 && at[1 + token.length] == ' ')
            return true;
    return false;
}
