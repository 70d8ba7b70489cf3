/* Steps over the small pieces of assembly text. */
#include "engine/isa/assembler/text.h"

#include "engine/support/file.h"

#include <ctype.h>
#include <string.h>

const char *tc_asm_skip_blanks(const char *text)
{
    while (tc_asm_is_blank(*text))
        text++;
    return text;
}

tc_asm_word tc_asm_name_at(const char *text)
{
    size_t length = 0;
    while (tc_asm_is_in_name(text[length]))
        length++;
    return (tc_asm_word){text, length};
}

static bool ends_line(char c)
{
    return c == '\0' || c == '\n';
}

const char *tc_asm_skip_item(const char *text)
{
    if (*text == '\'' && !ends_line(text[1])) {
        const size_t last = text[1] == '\\' && !ends_line(text[2]) ? 3 : 2;
        return text[last] == '\'' ? text + last + 1 : text + 1;
    }
    if (*text++ != '"')
        return text;
    while (!ends_line(*text) && *text != '"')
        text += *text == '\\' && !ends_line(text[1]) ? 2 : 1;
    return text + (*text == '"');
}

tc_asm_word tc_asm_trim(const char *start, const char *end)
{
    while (start < end && tc_asm_is_blank(*start))
        start++;
    while (end > start && tc_asm_is_blank(end[-1]))
        end--;
    return (tc_asm_word){start, (size_t)(end - start)};
}

bool tc_asm_read_character(const char **text, char *character)
{
    static const char letters[] = "abfnrtv\\\"'", meanings[] = "\a\b\f\n\r\t\v\\\"'";
    const char *at = *text;
    *character = *at++;
    *text = at;
    if (*character != '\\')
        return true;
    unsigned code = 0;
    const char *letter = *at ? strchr(letters, *at) : NULL;
    if (letter) {
        code = (unsigned char)meanings[letter - letters];
        at++;
    } else if (*at == 'x' && isxdigit((unsigned char)at[1])) {
        for (at++; isxdigit((unsigned char)*at); at++)
            code = code * 16 + (unsigned)(tc_asm_is_digit(*at) ? *at - '0' : (*at | 32) - 'a' + 10);
    } else {
        for (; at < *text + 3 && *at >= '0' && *at <= '7'; at++)
            code = code * 8 + (unsigned)(*at - '0');
    }
    *character = (char)code;
    const bool is_known = at != *text;
    *text = at;
    return is_known;
}

bool tc_asm_is_line_marker(const char *line)
{
    if (line[0] != '#' || line[1] != ' ' || !tc_asm_is_digit(line[2]))
        return false;
    const char *end = line + 2 + strspn(line + 2, "0123456789");
    return end[0] == ' ' && end[1] == '"';
}

const char *tc_asm_marker_path(const char *line, tc_arena *arena)
{
    const char *at = strchr(line, '"'), *end = tc_asm_skip_item(at);
    char *path = TC_NEW(arena, char, (size_t)(end - at));
    if (!path)
        return NULL;
    size_t length = 0;
    for (at++; at < end && *at != '"'; length++)
        tc_asm_read_character(&at, &path[length]);
    return tc_file_without_dots(path);
}

/* The flag 1 starts an included file, and more flags follow it only for a system header. */
const char *tc_asm_next_include(const char *text, bool takes_system_headers)
{
    const char *flags = takes_system_headers ? " 1" : " 1\n";
    for (const char *line = text; (line = strstr(line, "\n# 1 \""));) {
        const char *quote = strchr(++line, '"');
        if (quote[1] != '<' && strncmp(tc_asm_skip_item(quote), flags, strlen(flags)) == 0)
            return line;
    }
    return NULL;
}

static char *blank_until(char *at, const char *end)
{
    for (; at < end; at++)
        *at = *at == '\n' ? '\n' : ' ';
    return at;
}

const char *tc_asm_blank_comments(char *text)
{
    for (char *at = text; *at;) {
        if ((at == text || at[-1] == '\n') && tc_asm_is_line_marker(at)) {
            at = strchrnul(at, '\n');
        } else if (at[0] == '#' || (at[0] == '/' && at[1] == '/')) {
            at = blank_until(at, strchrnul(at, '\n'));
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = at + 2;
            while (*end && !(end[0] == '*' && end[1] == '/'))
                end++;
            if (!*end)
                return at;
            at = blank_until(at, end + 2);
        } else {
            at += tc_asm_skip_item(at) - at;
        }
    }
    return NULL;
}
