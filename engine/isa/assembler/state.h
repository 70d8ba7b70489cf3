/* All that the assembler knows while it reads one file, and the ways to read the current statement
 * and to refuse it. Functions that take it return false, or NULL, once they have set its error. */
#ifndef TC_ISA_ASSEMBLER_STATE_H
#define TC_ISA_ASSEMBLER_STATE_H

#include "engine/isa/assembler/complain.h"
#include "engine/isa/assembler/limits.h"
#include "engine/isa/assembler/object.h"
#include "engine/isa/assembler/reader.h"
#include "engine/isa/assembler/statement.h"
#include "engine/isa/assembler/text.h"

/* Statements that are being read: a file, an expanded macro, or a body that repeats. */
typedef struct {
    tc_asm_block block;
    size_t next, n_repeats_left;
    const char *macro; /* the innermost that holds them, or NULL */
    const tc_code_place *caller;
    bool is_file, is_macro;
    size_t n_conditions; /* that were open at its start */
} tc_asm_frame;

typedef struct tc_asm_condition tc_asm_condition;
typedef struct tc_asm_saved_section tc_asm_saved_section;

typedef struct {
    const tc_asm_reader *reader; /* may be NULL */
    tc_arena *arena;             /* for the object */
    tc_arena scratch;
    tc_error *err;
    struct tc_object *object;
    size_t n_statements_spent, n_text_bytes_spent, n_output_bytes;

    tc_asm_frame frames[TC_ASM_NESTING_MAX + TC_ASM_INCLUDE_DEPTH_MAX + 1];
    size_t n_frames, n_file_frames, n_macro_calls;
    const tc_asm_statement *statement;
    const char *name; /* where its directive or instruction starts */
    const char *next; /* its first unread character */

    tc_asm_condition *condition; /* the innermost open one */
    size_t n_conditions;
    tc_asm_names originals, symbols, numeric_labels, sections, macros, mnemonics, directives;
    tc_asm_section *section, *previous_section;
    tc_asm_saved_section *saved_sections;
    bool is_supervisor, is_for_both;
    tc_asm_allowances allowed;

    bool is_in_bundle;
    tc_code_place bundle_place;
    size_t n_halves;
    tc_asm_instruction *halves[2];
} tc_assembler;

typedef struct {
    const char *name;
    bool (*read)(tc_assembler *as, int variant);
    int variant;
} tc_asm_directive; /* tables of them are closed by a NULL name */

/* Of a character of the current statement. */
tc_code_place tc_asm_place(const tc_assembler *as, const char *character);
#define tc_asm_fail(as, character, ...) \
    tc_asm_fail_at((as)->err, tc_asm_place(as, character), __VA_ARGS__)
/* "expected WHAT, but found ...", at the next character. Always false. */
bool tc_asm_expected(tc_assembler *as, const char *what);

/* Each of these first skips blanks. */
char tc_asm_peek(tc_assembler *as);
bool tc_asm_accept(tc_assembler *as, const char *characters); /* false is no error */
bool tc_asm_expect_end(tc_assembler *as);
/* A symbol's name, which may be in quotes. */
bool tc_asm_read_name(tc_assembler *as, const char *what, tc_asm_word *name);
/* A string, with its escapes decoded and a NUL after it. */
bool tc_asm_read_string(tc_assembler *as, tc_asm_word *string);
/* Takes all that is left. */
tc_asm_word tc_asm_read_rest(tc_assembler *as);

/* Counts work towards the limits. An error is placed at `place`. */
bool tc_asm_spend(tc_assembler *as, size_t n_statements, size_t n_bytes, tc_code_place place);
/* Makes `frame` the next to be read. It inherits its macro, unless it is one. */
bool tc_asm_push(tc_assembler *as, tc_asm_frame frame);
void tc_asm_pop(tc_assembler *as);

#endif
