/* Walks the tokens, and keeps count of the file and line that they stand on. */
#include "engine/compile/inline_statements.h"

#include "engine/compile/cxx_tokens.h"
#include "engine/isa/assembler/register.h"
#include "engine/isa/assembler/text.h"
#include "engine/support/text.h"

#include <stdlib.h>
#include <string.h>

#define ASM_WORDS " asm __asm __asm__ "
#define QUALIFIERS " volatile __volatile __volatile__ inline __inline __inline__ goto "

enum { CLOBBERS_PART = 3 };

typedef struct {
    tc_lowering_unit *unit;
    tc_arena *arena, *lasting;
    tc_error *err;
    tc_text out;
    const char *copied;  /* the source up to here is in `out` */
    const char *counted; /* the start of the line that `line` and `marker` are of */
    const char *marker;
    unsigned line;
} walker;

static tc_loc locate(walker *w, const char *at)
{
    for (const char *end; (end = memchr(w->counted, '\n', (size_t)(at - w->counted)));
         w->counted = end + 1) {
        const bool is_marker = tc_asm_is_line_marker(w->counted);
        w->marker = is_marker ? w->counted : w->marker;
        w->line = is_marker ? (unsigned)strtoul(w->counted + 2, NULL, 10) : w->line + 1;
    }
    return (tc_loc){NULL, w->line, (unsigned)(at - w->counted) + 1};
}

static tc_loc locate_in_file(walker *w, const char *at)
{
    tc_loc found = locate(w, at);
    found.file = w->marker ? tc_asm_marker_path(w->marker, w->arena) : w->unit->path;
    return found;
}

static void replace(walker *w, const char *start, size_t length, const char *text)
{
    tc_text_append(&w->out, w->copied, (size_t)(start - w->copied));
    tc_text_puts(&w->out, text);
    w->copied = start + length;
}

static bool is_raw_string(tc_token token)
{
    return token.kind == TC_TOKEN_OTHER && token.length > 2 && strncmp(token.text, "R\"", 2) == 0;
}

static void start_line(walker *w, tc_inline_statement *statement)
{
    unsigned *lines =
        tc_arena_grow(w->lasting, statement->lines, statement->n_lines, sizeof *lines);
    if (lines)
        (statement->lines = lines)[statement->n_lines++] = 0;
}

/* A line of the statement is where its first sign stands. */
static void count_lines(walker *w, tc_inline_statement *statement, tc_token string)
{
    const bool is_raw = is_raw_string(string);
    const char *start = (is_raw ? strchrnul(string.text, '(') : string.text) + 1;
    const char *end = string.text + string.length - (is_raw ? start - string.text - 1 : 1);
    for (const char *at = start; at < end && statement->lines;) {
        char character = *at;
        const char *here = at++;
        if (!is_raw && character == '\\' && (at = here, !tc_asm_read_character(&at, &character)))
            at = here + 2;
        if (character == '\n')
            start_line(w, statement);
        else if (!tc_asm_is_blank(character) && !statement->lines[statement->n_lines - 1])
            statement->lines[statement->n_lines - 1] = locate(w, here).line;
    }
}

static bool read_clobber(walker *w, tc_inline_statement *statement, tc_token string)
{
    if (tc_token_is_among(string, " \"memory\" \"cc\" "))
        return true;
    const char *end;
    const uint32_t named = tc_asm_registers_named(string.text + 1, &end);
    if (!named || *end != '"')
        return tc_fail(w->err, locate_in_file(w, string.text),
                       "the clobber %.*s is no register of the IPU; write one such as \"$m0\" or "
                       "\"$a0:1\", or \"memory\"",
                       (int)TC_MIN(string.length, 80), string.text);
    statement->clobbers |= named;
    replace(w, string.text, string.length, "\"memory\"");
    return true;
}

/* From the token after the text to the closing bracket. */
static bool read_clobbers(walker *w, tc_inline_statement *statement, tc_token token)
{
    for (size_t depth = 0, part = 0; token.kind && (depth || !tc_token_is(token, ")"));
         token = tc_token_next(token)) {
        depth += (size_t)(tc_token_is_among(token, " ( [ ") - tc_token_is_among(token, " ) ] "));
        part += !depth && tc_token_is(token, ":");
        if (!depth && part == CLOBBERS_PART && token.kind == TC_TOKEN_STRING &&
            !read_clobber(w, statement, token))
            return false;
    }
    return true;
}

/* `asm("name")` after a declarator only names its symbol. */
static bool read_statement(walker *w, tc_token keyword, bool follows_statement)
{
    tc_token token = tc_token_next(keyword);
    for (; tc_token_is_among(token, QUALIFIERS); token = tc_token_next(token))
        follows_statement = true;
    if (!tc_token_is(token, "("))
        return true;
    tc_inline_statement statement = {.at = locate_in_file(w, keyword.text)};
    start_line(w, &statement);
    tc_token last = token;
    for (; (token = tc_token_next(last)).kind == TC_TOKEN_STRING || is_raw_string(token);
         last = token)
        count_lines(w, &statement, token);
    if (tc_token_is(last, "(") || !(follows_statement || tc_token_is(token, ":")))
        return true;
    tc_lowering_unit *unit = w->unit;
    const char *mark =
        tc_arena_printf(w->arena, " \"\\n" TC_STATEMENT_MARK "%zu\"", unit->n_statements);
    unit->statements =
        tc_arena_grow(w->arena, unit->statements, unit->n_statements, sizeof statement);
    if (w->arena->failed || w->lasting->failed)
        return tc_fail_memory(w->err);
    replace(w, last.text + last.length, 0, mark);
    if (!read_clobbers(w, &statement, token))
        return false;
    unit->statements[unit->n_statements++] = statement;
    return true;
}

static bool walk(walker *w, const char *text)
{
    uint64_t conditions = 0; /* a bit for each open bracket: whether a statement follows its end */
    bool follows_statement = true;
    tc_token before = tc_token_before(text);
    for (tc_token token; (token = tc_token_next(before)).kind; before = token) {
        if (tc_token_is_among(token, ASM_WORDS) && !read_statement(w, token, follows_statement))
            return false;
        follows_statement = tc_token_is_among(token, " ; { } : else do __extension__ ");
        if (tc_token_is(token, "(")) {
            conditions = conditions << 1 | tc_token_is_among(before, " if constexpr while for ");
        } else if (tc_token_is(token, ")")) {
            follows_statement = conditions & 1;
            conditions >>= 1;
        }
    }
    return true;
}

const char *tc_inline_statements_list(const char *preprocessed, tc_lowering_unit *unit,
                                      tc_arena *arena, tc_arena *lasting, tc_error *err)
{
    walker w = {unit,     arena, lasting, err, .copied = preprocessed, .counted = preprocessed,
                .line = 1};
    const bool ok = walk(&w, preprocessed);
    tc_text_puts(&w.out, w.copied);
    const char *text = tc_text_take(&w.out, arena);
    if (ok && !text)
        tc_fail_memory(err);
    return ok ? text : NULL;
}
