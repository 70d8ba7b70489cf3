/* Translates places in the assembler's text into places in the source. */
#include "engine/isa/lowering/places.h"

#include <stdlib.h>

static const tc_inline_statement *find_statement(const tc_lowering *l, const char *file)
{
    if (!file || !tc_low_starts(file, TC_LOW_STATEMENT_FILE))
        return NULL;
    const size_t index = strtoul(file + strlen(TC_LOW_STATEMENT_FILE), NULL, 10);
    return index < l->n_statements ? l->statements[index] : NULL;
}

static const tc_low_line *find_line(const tc_lowering *l, tc_loc at)
{
    return at.file && tc_low_is(at.file, TC_LOW_COMPILED_FILE) && at.line - 1 < l->n_lines
               ? &l->lines[at.line - 1]
               : NULL;
}

static tc_loc translate(const tc_lowering *l, tc_loc at)
{
    const tc_inline_statement *statement = find_statement(l, at.file);
    if (!statement)
        return find_line(l, at) ? find_line(l, at)->at : at;
    const unsigned line =
        at.line - 1 < statement->n_lines ? statement->lines[at.line - 1] : statement->at.line;
    return (tc_loc){statement->at.file, line, at.col};
}

static tc_code_place translate_calls(tc_lowering *l, tc_code_place place)
{
    place.at = translate(l, place.at);
    if (place.caller) {
        tc_code_place *caller = TC_IR_NEW(l->keeper, tc_code_place, 1);
        *caller = translate_calls(l, *place.caller);
        place.caller = caller;
    }
    return place;
}

void tc_low_attach(tc_lowering *l, tc_linked *linked)
{
    tc_linked_instruction *code =
        TC_IR_NEW(l->keeper, tc_linked_instruction, linked->n_instructions);
    for (uint32_t i = 0; i < linked->n_instructions; i++) {
        tc_linked_instruction *it = &code[i];
        *it = linked->instructions[i];
        const tc_low_line *line = find_line(l, it->place.at);
        const tc_inline_statement *statement = find_statement(l, it->place.at.file);
        it->action = line && it->form ? line->action : NULL;
        it->statement = statement ? &statement->at : NULL;
        it->line_in_statement = statement ? it->place.at.line : 0;
        it->place = translate_calls(l, it->place);
    }
    linked->instructions = code;
}

/* A message may give further places, as "<asm 3>:LINE". */
static const char *translate_message(tc_lowering *l, const char *message)
{
    const char *file = strstr(message, TC_LOW_STATEMENT_FILE);
    const char *colon = file ? strstr(file, ">:") : NULL;
    if (!colon || !find_statement(l, file))
        return message;
    char *rest;
    const tc_loc at = translate(l, (tc_loc){file, (unsigned)strtoul(colon + 2, &rest, 10), 0});
    return TC_IR_PRINTF(l->job, "%.*s%s:%u%s", (int)(file - message), message, at.file, at.line,
                        translate_message(l, rest));
}

void tc_low_pass_on_error(tc_lowering *l)
{
    const tc_error why = *l->job->err;
    if (why.is_system)
        tc_ir_leave(l->job);
    const tc_loc found = {why.file[0] ? why.file : NULL, why.line, why.col};
    const tc_inline_statement *statement = find_statement(l, found.file);
    const tc_loc at = translate(l, found);
    const char *message = translate_message(l, why.msg);
    if (statement)
        tc_ir_give_up(l->job, at, "%s; this is line %u of the asm statement at %s:%u", message,
                      found.line, statement->at.file, statement->at.line);
    tc_ir_give_up(l->job,
                  at.file && !tc_low_is(at.file, TC_LOW_COMPILED_FILE) ? at : l->request->named_at,
                  "%s", message);
}
