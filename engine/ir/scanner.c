/* The words and signs of IR. */
#include "engine/ir/scanner.h"

#include <ctype.h>
#include <stdlib.h>

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.$-", text[length])))
        length++;
    return length;
}

char tc_ir_peek(tc_ir_scanner *s)
{
    s->at += strspn(s->at, " \t");
    return *s->at;
}

bool tc_ir_accept(tc_ir_scanner *s, const char *text)
{
    const size_t length = strlen(text);
    if (tc_ir_peek(s) != text[0] || strncmp(s->at, text, length) != 0 ||
        (word_length(text) && word_length(s->at) != length))
        return false;
    s->at += length;
    return true;
}

void tc_ir_expect(tc_ir_scanner *s, const char *text)
{
    if (!tc_ir_accept(s, text))
        tc_ir_refuse(s);
}

bool tc_ir_is_among(tc_ir_scanner *s, const char *words)
{
    tc_ir_peek(s);
    const size_t length = word_length(s->at);
    for (const char *at = words; length && at[1]; at = strchr(at + 1, ' '))
        if (strncmp(at + 1, s->at, length) == 0 && at[1 + length] == ' ')
            return true;
    return false;
}

void tc_ir_refuse(const tc_ir_scanner *s)
{
    tc_ir_give_up(s->module->job, TC_IN_FILE(s->module->path),
                  "clang's IR for this file has something that tilecheck cannot read, at '%.*s'; "
                  "if the source does nothing unusual, name clang 14 to 22 in $CLANG",
                  (int)TC_MIN(strcspn(s->at, "\n"), 80), s->at);
}

static const char *read_quoted(tc_ir_scanner *s, size_t *length)
{
    const char *end = s->at + 1 + strcspn(s->at + 1, "\"\n");
    if (*end != '"')
        tc_ir_refuse(s);
    char *text = TC_IR_NEW(s->module->job, char, (size_t)(end - s->at));
    size_t count = 0;
    for (const char *at = s->at + 1; at < end; at++) {
        if (*at == '\\' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            text[count++] = (char)strtoul((const char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else {
            text[count++] = *at;
            at += at[0] == '\\' && at[1] == '\\';
        }
    }
    s->at = end + 1;
    *length = count;
    return text;
}

const char *tc_ir_read_word(tc_ir_scanner *s, size_t *length)
{
    size_t own_length;
    length = length ? length : &own_length;
    if (tc_ir_peek(s) == '"')
        return read_quoted(s, length);
    if (!(*length = word_length(s->at)))
        tc_ir_refuse(s);
    s->at += *length;
    tc_ir_job *job = s->module->job;
    return tc_ir_need(job, tc_arena_string(job->arena, s->at - *length, *length));
}

uint64_t tc_ir_read_integer(tc_ir_scanner *s)
{
    if (tc_ir_peek(s) != '-' && !isdigit((unsigned char)*s->at))
        tc_ir_refuse(s);
    char *end;
    const uint64_t number = strtoull(s->at, &end, 10);
    s->at = end;
    return number;
}

const char *tc_ir_find_on_line(const tc_ir_scanner *s, const char *key)
{
    const char *found = memmem(s->at, strcspn(s->at, "\n"), key, strlen(key));
    return found ? found + strlen(key) : NULL;
}
