/* Splits arguments as LLVM does, and substitutes them as text. */
#include "engine/isa/assembler/arguments.h"

#include "engine/isa/assembler/source.h"
#include "engine/support/text.h"

#include <string.h>

static bool starts_operator(const char *text)
{
    return *text == '.' ? !tc_asm_is_in_name(text[1]) : *text && strchr("+-~/*=|^&!<>", *text);
}

bool tc_asm_read_argument(tc_assembler *as, tc_asm_word *argument)
{
    tc_text text = {0};
    const char *start = tc_asm_skip_blanks(as->next), *at = start;
    size_t n_open = 0;
    while (*at && (n_open || *at != ',')) {
        if (!n_open && tc_asm_is_blank(*at)) {
            if (!starts_operator(at = tc_asm_skip_blanks(at)))
                break;
            const size_t length = at[1] && strchr("=|&<>", at[1]) ? 2 : 1;
            tc_text_append(&text, at, length);
            at = tc_asm_skip_blanks(at + length);
            continue;
        }
        n_open += *at == '(';
        n_open -= *at == ')' && n_open;
        const char *end = tc_asm_skip_item(at);
        const bool is_quoted = *at == '"' && end - at >= 2 && end[-1] == '"';
        tc_text_append(&text, at + is_quoted, (size_t)(end - at) - 2 * (size_t)is_quoted);
        at = end;
    }
    as->next = at;
    argument->length = text.length;
    if (!(argument->start = tc_text_take(&text, &as->scratch)))
        return tc_fail_memory(as->err);
    return !n_open || tc_asm_fail(as, start, "this argument has a '(' that is never closed");
}

size_t tc_asm_parameter_find(const tc_asm_parameter *parameters, size_t count, tc_asm_word name)
{
    for (size_t i = 0; i < count; i++)
        if (parameters[i].name.length == name.length &&
            memcmp(parameters[i].name.start, name.start, name.length) == 0)
            return i;
    return TC_ASM_PARAMETERS_MAX;
}

/* Stops early, once the text is longer than any that is allowed. */
static void expand_text(const tc_assembler *as, const char *at, const tc_asm_parameter *parameters,
                        size_t n_parameters, tc_text *text)
{
    while (*at && text->length <= TC_ASM_TEXT_BYTES_MAX) {
        const char *backslash = strchrnul(at, '\\');
        tc_text_append(text, at, (size_t)(backslash - at));
        if (!*backslash)
            return;
        const tc_asm_word name = tc_asm_name_at(at = backslash + 1);
        const size_t index = tc_asm_parameter_find(parameters, n_parameters, name);
        if (index < n_parameters) {
            tc_text_append(text, parameters[index].value.start, parameters[index].value.length);
            at += name.length;
        } else if (*at == '@') {
            tc_text_printf(text, "%zu", as->n_macro_calls);
            at++;
        } else if (at[0] == '(' && at[1] == ')') {
            at += 2;
        } else {
            tc_text_puts(text, "\\");
        }
    }
}

/* An argument may hold semicolons and braces, so one statement may become several. */
static bool add_expanded(tc_assembler *as, tc_asm_statement statement, const tc_text *text,
                         tc_code_place call, tc_asm_block *block)
{
    if (text->failed)
        return tc_fail_memory(as->err);
    if (!tc_asm_spend(as, 0, text->length + strlen(statement.text), call))
        return false;
    const char *at = tc_text_string(text);
    for (tc_asm_word piece; tc_asm_statement_cut(&at, &piece);)
        if (!tc_asm_spend(as, 0, sizeof statement, call) ||
            !tc_asm_block_add(as, block, statement, piece))
            return false;
    return true;
}

bool tc_asm_substitute(tc_assembler *as, tc_asm_block body, const tc_asm_parameter *parameters,
                       size_t n_parameters, tc_asm_block *block)
{
    const tc_code_place call = tc_asm_place(as, as->name);
    tc_text text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < body.n_items; i++) {
        tc_text_truncate(&text, 0);
        expand_text(as, body.items[i].text, parameters, n_parameters, &text);
        ok = add_expanded(as, body.items[i], &text, call, block);
    }
    tc_text_free(&text);
    return ok;
}
