/* What the parts of the lowering share. A fault leaves through the job. */
#ifndef TC_ISA_LOWERING_STATE_H
#define TC_ISA_LOWERING_STATE_H

#include "engine/ir/ir.h"
#include "engine/isa/lowering/request.h"
#include "engine/support/text.h"

/* A word that the code will compute: `number`, added to a slot or to a symbol's address if there
 * is one. A slot is set by only one action, so words and values can be shared freely. */
typedef struct {
    uint32_t number, slot;
    const char *symbol;
} tc_low_word;

/* A number has zeros above its width. A vector's lanes are packed as they are in memory, but a
 * truth takes a whole word. Members of a struct start at words. */
typedef struct {
    const tc_ir_type *type;
    tc_low_word *words;
} tc_low_value;

/* A function or a variable that the code needs. */
typedef struct tc_low_symbol tc_low_symbol;
struct tc_low_symbol {
    const char *label;
    size_t unit;
    const tc_ir_global *global;
    bool is_named_by_assembly;
    uint32_t frame_bytes, stack_bytes; /* the second with its callees' */
    bool is_being_measured, is_measured;
    size_t n_callees;
    tc_low_symbol **callees;
};

/* The assembler's text gives each compiled instruction the index of one of these as its line. */
typedef struct {
    const tc_action *action;
    tc_loc at;
} tc_low_line;

/* A jump at the end of the text, which is dropped if its label comes next. */
typedef struct {
    uint32_t label;
    size_t text_length; /* before it; 0: there is none */
} tc_low_jump;

/* The function that is being lowered. */
typedef struct {
    tc_low_symbol *symbol;
    tc_ir_function ir;
    tc_map names; /* its values, its variables and its blocks, each in a scope of its own */
    uint32_t n_slots, n_argument_bytes;
    tc_low_word frame;                   /* the address of its stack memory */
    tc_low_word kept[TC_REGISTER_COUNT]; /* what its caller had in the registers to preserve */
    size_t n_fences;
    tc_action *fences;
    const tc_ir_block *block;
    tc_low_jump last_jump;
} tc_low_function;

typedef struct tc_lowering tc_lowering;
struct tc_lowering {
    tc_ir_job *job;
    tc_ir_job *keeper; /* the same way out, but the arena that outlives the lowering */
    const tc_lowering_request *request;
    tc_lowered *result;
    tc_ir_module **modules;
    tc_map names;
    size_t n_symbols, n_lowered;
    tc_low_symbol **symbols;
    bool *is_entry_wanted;
    size_t n_stubs;
    const char **stubs; /* functions that only fail, and whose addresses are taken */
    bool has_indirect_calls, has_start_up;
    uint32_t n_labels;

    tc_text code, data;
    size_t n_lines, n_statements;
    tc_low_line *lines;
    const tc_inline_statement **statements; /* one for each time that one is pasted */

    size_t unit;
    tc_low_function function;
    tc_loc at; /* of the code that is being written */
    bool is_in_library;
    /* Applies an instruction's rule; the rules themselves need this for constant expressions. */
    tc_low_value (*compute)(tc_lowering *l, const tc_ir_instruction *it);
};

/* The files that the assembler's text names in its line markers. */
#define TC_LOW_COMPILED_FILE "<compiled>"
#define TC_LOW_STATEMENT_FILE "<asm "

#define TC_LOW_REFUSE(l, ...) tc_ir_give_up((l)->job, (l)->at, __VA_ARGS__)

static inline bool tc_low_is(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

static inline bool tc_low_starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

#endif
