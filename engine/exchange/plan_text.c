/* Steps over the blanks, comments and words of a plan file. */
#include "engine/exchange/plan_text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool tc_plan_take(const char **at, const char *text)
{
    const size_t length = strlen(text);
    if (strncasecmp(*at, text, length) != 0)
        return false;
    *at += length;
    return true;
}

/* Blanks include the no-break space of pasted text, and a BOM, which joined files have anywhere. */
void tc_plan_skip_blanks(const char **at)
{
    do
        *at += strspn(*at, " \t");
    while (tc_plan_take(at, "\xc2\xa0") || tc_plan_take(at, "\xef\xbb\xbf"));
}

void tc_plan_skip_gaps(const char **at, const char *end)
{
    for (;;) {
        tc_plan_skip_blanks(at);
        const char *inside = *at;
        const char *close =
            tc_plan_take(&inside, "/*") ? memmem(inside, (size_t)(end - inside), "*/", 2) : NULL;
        if (!close)
            return;
        *at = close + 2;
    }
}

const char *tc_plan_next_line(const char *end)
{
    return tc_plan_take(&end, "\r\n") || !*end ? end : end + 1;
}

bool tc_plan_is_punctuation(char c)
{
    return strchr(",[](){}", c) != NULL;
}

bool tc_plan_starts_comment(const char *at)
{
    return *at == '#' || *at == ';' || (*at == '/' && (at[1] == '/' || at[1] == '*')) ||
           (*at == '-' && at[1] == '-');
}

bool tc_plan_ends_word(const char *at, const char *end)
{
    const char *after_blanks = at;
    tc_plan_skip_blanks(&after_blanks);
    return at == end || after_blanks > at || tc_plan_is_punctuation(*at) ||
           tc_plan_starts_comment(at);
}

/* In a title, a slash and a star straight after a name are part of a path. */
static bool continues_path(const char *start, const char *at)
{
    return at > start && (isalnum((unsigned char)at[-1]) || at[-1] == '.');
}

const char *tc_plan_find_open_comment(const char *at, const char *end, bool is_row)
{
    for (const char *const start = at; at < end;) {
        if (!tc_plan_starts_comment(at) || (!is_row && *at == '/' && continues_path(start, at))) {
            at++;
            continue;
        }
        /* In rows that come from C, a semicolon ends the statement and a comment may follow. */
        at += *at == ';';
        tc_plan_skip_blanks(&at);
        const char *const open = at;
        if (!tc_plan_take(&at, "/*"))
            return NULL;
        at = memmem(at, (size_t)(end - at), "*/", 2);
        if (!at)
            return open;
        at += 2;
    }
    return NULL;
}

size_t tc_plan_skip_words(const char **at, const char *end)
{
    for (size_t n_words = 0;;) {
        tc_plan_skip_gaps(at, end);
        if (*at < end && tc_plan_is_punctuation(**at)) {
            ++*at;
            continue;
        }
        const char *digits = *at;
        const bool has_prefix = tc_plan_take(&digits, "0x");
        const size_t n_digits = strspn(digits, TC_PLAN_HEX_DIGITS);
        if (has_prefix ? !n_digits : n_digits != TC_PLAN_WORD_DIGITS)
            return n_words;
        *at = digits + n_digits;
        n_words++;
    }
}

bool tc_plan_holds_words(const char *at, const char *end, size_t n_words)
{
    while (tc_plan_skip_words(&at, end) < n_words) {
        if (at == end || tc_plan_starts_comment(at))
            return false;
        do
            at++;
        while (isalnum((unsigned char)at[-1]) && isalnum((unsigned char)*at));
    }
    return true;
}
