/* A user's statement runs between an action that spoils every register but its inputs, and one that
 * finds what it has changed. One from our own headers is a built-in, and counts as compiled code.
 */
#include "engine/isa/lowering/statement.h"

#include "engine/isa/assembler/text.h"
#include "engine/isa/lowering/calls.h"
#include "engine/isa/lowering/operands.h"
#include "engine/isa/lowering/symbols.h"

#include <stdlib.h>

/* Takes the mark off the end of a statement's text. NULL if it has none. */
static const tc_inline_statement *cut_mark(const tc_lowering *l, char *text, char **rest)
{
    const tc_lowering_unit *unit = &l->request->units[l->unit];
    char *mark = strstr(text, "\n" TC_STATEMENT_MARK);
    *rest = text + strlen(text);
    if (!mark)
        return NULL;
    const size_t index = strtoul(mark + strlen("\n" TC_STATEMENT_MARK), rest, 10);
    *mark = '\0';
    *rest += **rest == '\n';
    return index < unit->n_statements ? &unit->statements[index] : NULL;
}

static const tc_inline_statement *keep_statement(tc_lowering *l, const tc_inline_statement *listed)
{
    tc_inline_statement *kept = TC_IR_NEW(l->keeper, tc_inline_statement, 1);
    *kept = listed ? *listed : (tc_inline_statement){.at = l->at};
    kept->at.file = kept->at.file ? tc_low_path(l, kept->at.file) : NULL;
    return kept;
}

/* The card's compiler puts a statement wherever it falls, so a `rpt` that the statement does not
 * align assembles there by luck. Here it is given that luck. */
static char *align_repeats(tc_lowering *l, char *text)
{
    const char *bundle = NULL;
    for (const char *at = text; *at;) {
        const tc_asm_word word = tc_asm_name_at(at);
        if (word.length && word.start[0] == '.' && memmem(word.start, word.length, "align", 5))
            break;
        if (tc_asm_word_is(word, "rpt")) {
            const char *start = bundle ? bundle : at;
            return TC_IR_PRINTF(l->job, "%.*s.align 8; %s%s", (int)(start - text), text,
                                bundle ? "" : "nop; ", start);
        }
        bundle = *at == '{' ? at : *at == '}' ? NULL : bundle;
        at = word.length ? at + word.length : tc_asm_skip_item(at);
    }
    return text;
}

static void paste(tc_lowering *l, const tc_inline_statement *statement, const char *text)
{
    tc_low_want_named_in(l, text);
    tc_text_printf(&l->code, "# 1 \"" TC_LOW_STATEMENT_FILE "%zu>\"\n%s\n", l->n_statements, text);
    *TC_IR_APPEND(l->job, l->statements, l->n_statements) = statement;
}

static void paste_as_compiled(tc_lowering *l, const char *text)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        TC_LOW_EMIT_PLAIN(l, "%.*s", (int)length, text);
    }
}

static void blank_comments(tc_lowering *l, char *text)
{
    if (tc_asm_blank_comments(text))
        TC_LOW_REFUSE(l, "a comment in this asm statement is never closed; end it with */");
}

void tc_low_paste_file_scope(tc_lowering *l)
{
    char *rest = TC_IR_PRINTF(l->job, "%s", l->modules[l->unit]->assembly);
    while (*rest) {
        char *text = rest;
        const tc_inline_statement *statement = keep_statement(l, cut_mark(l, text, &rest));
        l->at = statement->at;
        blank_comments(l, text);
        paste(l, statement, text);
    }
}

tc_low_value tc_low_statement(tc_lowering *l, const tc_ir_instruction *it)
{
    char *text = TC_IR_PRINTF(l->job, "%s", it->assembly);
    const tc_inline_statement *listed = cut_mark(l, text, &(char *){NULL});
    const bool is_built_in = listed && tc_low_is_library_file(l, listed->at.file);
    const tc_inline_statement *statement = keep_statement(l, listed);
    if (!is_built_in)
        l->at = statement->at;
    blank_comments(l, text);

    const tc_low_operands operands = tc_low_operands_place(l, it, text, statement->clobbers);
    text = tc_low_operands_substitute(l, operands, text);
    tc_action *before = tc_low_start(l, is_built_in ? TC_DO_INSTRUCTION : TC_DO_WATCH);
    tc_low_operands_take(l, operands, before);
    if (is_built_in) {
        tc_low_emit(l, before, "nop");
        paste_as_compiled(l, text);
    } else {
        tc_low_take(l, before, TC_SP, l->function.frame);
        tc_low_emit(l, before, "nop");
        paste(l, statement, align_repeats(l, text));
        tc_text_puts(&l->code, ".any_context\n");
    }
    tc_action *after = is_built_in ? tc_low_start(l, TC_DO_INSTRUCTION)
                                   : tc_low_start_check(l, TC_DO_CHECK_INLINE, before,
                                                        statement->clobbers | operands.outputs);
    return tc_low_operands_give(l, operands, after, it->type);
}
