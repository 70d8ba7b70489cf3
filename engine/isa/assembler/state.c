/* Reads the pieces of the current statement, and keeps the stack of frames within its limits. */
#include "engine/isa/assembler/state.h"

#include <string.h>

tc_code_place tc_asm_place(const tc_assembler *as, const char *character)
{
    const tc_asm_frame *frame = &as->frames[as->n_frames - 1];
    return tc_asm_at_column((tc_code_place){as->statement->at, frame->macro, frame->caller},
                            tc_asm_statement_column(as->statement, character));
}

char tc_asm_peek(tc_assembler *as)
{
    as->next = tc_asm_skip_blanks(as->next);
    return *as->next;
}

bool tc_asm_expected(tc_assembler *as, const char *what)
{
    if (!tc_asm_peek(as))
        return tc_asm_fail(as, as->next, "expected %s, but the statement ends here", what);
    return tc_asm_fail(as, as->next, "expected %s, but found '%.40s'", what, as->next);
}

bool tc_asm_accept(tc_assembler *as, const char *characters)
{
    const size_t length = strlen(characters);
    if (tc_asm_peek(as) != *characters || strncmp(as->next, characters, length) != 0)
        return false;
    as->next += length;
    return true;
}

bool tc_asm_expect_end(tc_assembler *as)
{
    return !tc_asm_peek(as) || tc_asm_expected(as, "the end of the statement");
}

bool tc_asm_read_string(tc_assembler *as, tc_asm_word *string)
{
    if (tc_asm_peek(as) != '"')
        return tc_asm_expected(as, "a string in double quotes");
    const char *start = as->next++;
    char *decoded = TC_NEW(&as->scratch, char, (size_t)(tc_asm_skip_item(start) - start));
    if (!decoded)
        return tc_fail_memory(as->err);
    size_t length = 0;
    while (*as->next != '"') {
        const char *at = as->next;
        if (!*at)
            return tc_asm_fail(as, start, "this string is never closed; end it with \"");
        if (!tc_asm_read_character(&as->next, &decoded[length++]))
            return tc_asm_fail(as, at, "unknown escape '%.2s'; write \\\\ for a backslash", at);
    }
    as->next++;
    *string = (tc_asm_word){decoded, length};
    return true;
}

bool tc_asm_read_name(tc_assembler *as, const char *what, tc_asm_word *name)
{
    if (tc_asm_peek(as) == '"')
        return tc_asm_read_string(as, name);
    *name = tc_asm_name_at(as->next);
    if (!name->length || tc_asm_is_digit(*as->next))
        return tc_asm_expected(as, what);
    as->next += name->length;
    return true;
}

tc_asm_word tc_asm_read_rest(tc_assembler *as)
{
    const tc_asm_word rest = tc_asm_word_of(tc_asm_skip_blanks(as->next));
    as->next = rest.start + rest.length;
    return rest;
}

bool tc_asm_spend(tc_assembler *as, size_t n_statements, size_t n_bytes, tc_code_place place)
{
    if ((as->n_statements_spent += n_statements) > TC_ASM_STATEMENTS_MAX)
        return tc_asm_fail_at(as->err, place,
                              "with its macros and repeats expanded, the file passes the limit of "
                              "%d statements",
                              TC_ASM_STATEMENTS_MAX);
    if ((as->n_text_bytes_spent += n_bytes) > TC_ASM_TEXT_BYTES_MAX)
        return tc_asm_fail_at(as->err, place,
                              "with its macros and repeats expanded, the file passes the limit of "
                              "%d MiB of text",
                              TC_ASM_TEXT_BYTES_MAX >> 20);
    return true;
}

bool tc_asm_push(tc_assembler *as, tc_asm_frame frame)
{
    if (frame.is_file && as->n_file_frames > TC_ASM_INCLUDE_DEPTH_MAX)
        return tc_asm_fail(as, as->name,
                           "'.include' is nested more than the limit of %d deep; does a file "
                           "include itself?",
                           TC_ASM_INCLUDE_DEPTH_MAX);
    if (!frame.is_file && as->n_frames - as->n_file_frames == TC_ASM_NESTING_MAX)
        return tc_asm_fail(as, as->name,
                           "macro calls and repeats are nested more than the limit of %d deep; a "
                           "macro that calls itself needs an '.if' that stops it",
                           TC_ASM_NESTING_MAX);
    if (!frame.is_macro && as->n_frames) {
        frame.macro = as->frames[as->n_frames - 1].macro;
        frame.caller = as->frames[as->n_frames - 1].caller;
    }
    frame.n_conditions = as->n_conditions;
    as->n_file_frames += frame.is_file;
    as->frames[as->n_frames++] = frame;
    return true;
}

void tc_asm_pop(tc_assembler *as)
{
    as->n_file_frames -= as->frames[--as->n_frames].is_file;
}
