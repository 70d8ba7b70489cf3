/* A statement is what stands between line ends and semicolons. Each brace is one by itself. */
#ifndef TC_ISA_ASSEMBLER_STATEMENT_H
#define TC_ISA_ASSEMBLER_STATEMENT_H

#include "engine/isa/assembler/names.h"
#include "engine/support/error.h"

typedef struct {
    const char *text;    /* never empty, with no comment and no blank at either end */
    tc_asm_word written; /* the same before the preprocessor and macros changed it */
    tc_loc at;           /* where `written` starts */
} tc_asm_statement;

typedef struct {
    size_t n_items;
    tc_asm_statement *items;
} tc_asm_block;

/* Takes the next statement from the line at *text. False when the line has no more. */
bool tc_asm_statement_cut(const char **text, tc_asm_word *statement);
/* The user's column for a character of `text`: exact wherever the two spellings can be matched,
 * and otherwise the start of the word that became that character. */
unsigned tc_asm_statement_column(const tc_asm_statement *statement, const char *character);

#endif
