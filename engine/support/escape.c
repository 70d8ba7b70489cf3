/* Escapes text for JSON, XML, the shell, case ids and the terminal, by its UTF-8 characters. */
#include "engine/support/escape.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

enum { NOT_UTF8 = -1, STRIDE = 16 };

/* The code point at `text`, and its length; a byte that starts none has length 1. */
static int32_t next_character(const char *text, size_t *length)
{
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text[0];
    *length = 1;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc0 || lead >= 0xf8)
        return NOT_UTF8;
    const size_t n_bytes = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    int32_t code = lead & (0x7f >> n_bytes);
    for (size_t i = 1; i < n_bytes; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return NOT_UTF8;
        code = code << 6 | (text[i] & 0x3f);
    }
    if (code < least[n_bytes] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return NOT_UTF8;
    *length = n_bytes;
    return code;
}

static bool is_control(int32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

static bool is_plain_in_json(char c, char also_special)
{
    return ((uint8_t)(c - ' ') <= '~' - ' ') & (c != '"') & (c != '\\') & (c != also_special);
}

/* It has no early exit, so that compilers vectorise it. */
static bool is_long_text_plain(const char *text, size_t length, char also_special)
{
    uint8_t specials[STRIDE] = {0};
    for (size_t at = 0; at < length; at += STRIDE) {
        const char *part = text + TC_MIN(at, length - STRIDE);
        for (size_t i = 0; i < STRIDE; i++)
            specials[i] |= !is_plain_in_json(part[i], also_special);
    }
    return memcmp(specials, (uint8_t[STRIDE]){0}, STRIDE) == 0;
}

/* Most text is printable ASCII, which needs only its quotes. */
static bool put_if_plain(tc_text *out, const char *text, bool escapes_less_than)
{
    const char also_special = escapes_less_than ? '<' : '"';
    const size_t start = out->length, length = strlen(text);
    char *room = tc_text_extend(out, length + 2);
    if (!room)
        return true;
    room[0] = room[length + 1] = '"';
    bool is_plain = true;
    if (length >= STRIDE) {
        is_plain = is_long_text_plain(text, length, also_special);
        tc_copy_short(room + 1, text, length);
    } else {
        for (size_t i = 0; i < length; i++) {
            const char c = room[1 + i] = text[i];
            is_plain &= (c > '\\' && c <= '~') || is_plain_in_json(c, also_special);
        }
    }
    if (!is_plain)
        tc_text_truncate(out, start);
    return is_plain;
}

static void escape_json(tc_text *out, const char *text, bool escapes_less_than)
{
    if (put_if_plain(out, text, escapes_less_than))
        return;
    tc_text_puts(out, "\"");
    const char *plain = text;
    for (size_t length; *text; text += length) {
        const int32_t code = next_character(text, &length);
        const bool is_quoting = code == '"' || code == '\\';
        const bool harms_script =
            (code == '<' && escapes_less_than) || code == 0x2028 || code == 0x2029;
        if (!is_quoting && !is_control(code) && !harms_script)
            continue;
        tc_text_append(out, plain, (size_t)(text - plain));
        plain = text + length;
        if (is_quoting)
            tc_text_printf(out, "\\%c", *text);
        else
            tc_text_printf(out, "\\u%04x", code == NOT_UTF8 ? 0xfffdu : (unsigned)code);
    }
    tc_text_puts(out, plain);
    tc_text_puts(out, "\"");
}

void tc_escape_json(tc_text *out, const char *text)
{
    escape_json(out, text, true);
}

void tc_escape_plain_json(tc_text *out, const char *text)
{
    escape_json(out, text, false);
}

static const char *xml_replacement(int32_t code)
{
    static const char *const entities[] = {
        ['<'] = "&lt;",   ['>'] = "&gt;",   ['&'] = "&amp;", ['"'] = "&quot;",
        ['\''] = "&#39;", ['\n'] = "&#10;", ['\t'] = "&#9;", ['\r'] = "&#13;",
    };
    if (code >= 0 && (size_t)code < TC_COUNT(entities) && entities[code])
        return entities[code];
    return is_control(code) || code == 0xfffe || code == 0xffff ? REPLACEMENT_CHARACTER : NULL;
}

void tc_escape_xml(tc_text *out, const char *text)
{
    for (size_t length; *text; text += length) {
        const char *replacement = xml_replacement(next_character(text, &length));
        if (replacement)
            tc_text_puts(out, replacement);
        else
            tc_text_append(out, text, length);
    }
}

/* Whether every character comes through a terminal, a report and a copy of one line unchanged. */
static bool is_printable(const char *text)
{
    for (size_t length; *text; text += length) {
        const int32_t code = next_character(text, &length);
        if (is_control(code) || code == 0x2028 || code == 0x2029 || code == 0xfffe ||
            code == 0xffff)
            return false;
    }
    return true;
}

/* Unlike $'...', printf works in every POSIX shell. But the shell drops the newlines that end its
 * output, so those are left to the caller. Returns where they start. */
static const char *put_printf(tc_text *out, const char *text)
{
    const char *end = text + strlen(text);
    while (end > text && end[-1] == '\n')
        end--;
    tc_text_puts(out, "\"$(printf '");
    for (const char *at = text; at < end; at++) {
        const bool is_plain = strchr(ALPHANUMERIC "_.+/=,:@ ", *at) || (*at == '-' && at > text);
        tc_text_printf(out, is_plain ? "%c" : "\\%03o", (uint8_t)*at);
    }
    tc_text_puts(out, "')\"");
    return end;
}

void tc_escape_shell(tc_text *out, const char *text)
{
    if (*text && !text[strspn(text, ALPHANUMERIC "_.+-/=,:%@")]) {
        tc_text_puts(out, text);
        return;
    }
    if (!is_printable(text) && !*(text = put_printf(out, text)))
        return;
    tc_text_puts(out, "'");
    for (; *text; text++) {
        if (*text == '\'')
            tc_text_puts(out, "'\\''");
        else
            tc_text_append(out, text, 1);
    }
    tc_text_puts(out, "'");
}

void tc_escape_id(tc_text *out, const char *text)
{
    for (;;) {
        const size_t n_plain = strspn(text, ALPHANUMERIC "_.+-");
        tc_text_append(out, text, n_plain);
        if (!text[n_plain])
            return;
        tc_text_printf(out, "%%%02X", (uint8_t)text[n_plain]);
        text += n_plain + 1;
    }
}

static void print_escaped(FILE *out, const char *text)
{
    const char *plain = text;
    for (size_t length; *text; text += length) {
        const int32_t code = next_character(text, &length);
        if (!is_control(code) || code == '\n' || code == '\t')
            continue;
        fwrite(plain, 1, (size_t)(text - plain), out);
        plain = text + length;
        for (size_t i = 0; i < length; i++)
            fprintf(out, "\\x%02x", (uint8_t)text[i]);
    }
    fputs(plain, out);
}

void tc_print(FILE *out, const char *fmt, ...)
{
    /* Holds any error, so that "out of memory" can itself be printed. */
    char small[2048];
    va_list args;
    va_start(args, fmt);
    const int length = vsnprintf(small, sizeof small, fmt, args);
    va_end(args);
    char *large = length >= (int)sizeof small ? malloc((size_t)length + 1) : NULL;
    if (large) {
        va_start(args, fmt);
        vsnprintf(large, (size_t)length + 1, fmt, args);
        va_end(args);
    }
    print_escaped(out, large ? large : small);
    free(large);
}
