/* An object is one assembled file: sections that have no addresses yet, and symbols. */
#ifndef TC_ISA_ASSEMBLER_OBJECT_H
#define TC_ISA_ASSEMBLER_OBJECT_H

#include "engine/isa/code/csr.h"
#include "engine/isa/code/linked.h"
#include "engine/isa/instructions/table.h"

enum { TC_ASM_INSTRUCTION_BYTES = 4, TC_ASM_BUNDLE_BYTES = 8 };

typedef struct tc_asm_symbol tc_asm_symbol;
typedef struct tc_asm_section tc_asm_section;
typedef struct tc_asm_expression tc_asm_expression;
typedef struct tc_asm_pseudo tc_asm_pseudo;

/* A number, plus the address of a label or the value of another file's symbol. */
typedef struct {
    const tc_asm_symbol *symbol; /* NULL: the number alone */
    int64_t number;
} tc_asm_value;

typedef enum { TC_ASM_UNDEFINED, TC_ASM_LABEL, TC_ASM_VARIABLE } tc_asm_symbol_kind;
/* Of two definitions in different files, the later in this list wins. */
typedef enum { TC_ASM_LOCAL, TC_ASM_WEAK, TC_ASM_COMMON, TC_ASM_GLOBAL } tc_asm_binding;

struct tc_asm_symbol {
    const char *name;
    tc_asm_symbol_kind kind;
    tc_asm_binding binding;
    tc_code_place place;           /* of its definition */
    const tc_asm_section *section; /* a label's */
    uint32_t offset;
    tc_asm_value value;            /* a variable's */
    tc_asm_expression *expression; /* a variable's, until its value is known */
    bool is_numeric;               /* as `1f` is, which no other file can define */
};

/* An operand as it was written. */
typedef struct {
    uint8_t n_registers; /* 0: a value */
    uint8_t first_register;
    tc_broadcast broadcast;
    const char *suffix; /* or NULL */
    tc_asm_value value;
    tc_asm_expression *expression; /* until the value is known */
    const tc_csr_info *csr;        /* if it is the name of one */
    bool is_negated;               /* by `sub` */
    bool is_ahead;                 /* its label follows the instruction */
    unsigned col;
} tc_asm_operand;

/* What the tables have under one name. */
typedef struct {
    const char *name;
    size_t n_forms, n_pseudos;
    const tc_form *forms;
    const tc_asm_pseudo *pseudos;
} tc_asm_mnemonic;

/* Four bytes of a section of code. */
typedef struct {
    const tc_asm_mnemonic *mnemonic; /* NULL: data */
    const tc_form *form;             /* NULL for data, and until the file has been read */
    size_t n_operands;
    tc_asm_operand *operands;
    bool is_supervisor, is_for_both, starts_bundle;
    const char *bare_name; /* "nop" or "fnop", if it was written so */
    tc_code_place place;
} tc_asm_instruction;

/* Bytes of data that hold a value which was not known when they were read. */
typedef struct {
    uint32_t offset, size_bytes;
    tc_asm_value value;
    tc_asm_expression *expression; /* until the value is known */
    tc_code_place place;
} tc_asm_patch;

struct tc_asm_section {
    const char *name;
    size_t index; /* in its object */
    bool is_code, is_writable, holds_only_zeros;
    bool may_become_code; /* neither its name nor flags say what it is for */
    uint32_t size_bytes, align_bytes;
    tc_asm_instruction **instructions; /* code: one for every four bytes */
    uint8_t *bytes;                    /* as far as the last byte of data */
    size_t capacity_bytes, n_patches;
    tc_asm_patch *patches; /* by rising offset */
    tc_code_place place;
};

/* What `.allow_invalid_repeat` and `.allow_optimizations` set, for the whole of their file. */
typedef struct {
    bool invalid_repeat, optimizations;
} tc_asm_allowances;

/* A DEF_STACK_USAGE or DEF_STACK_SIZE_OWN. */
typedef struct {
    const char *where; /* a symbol or a section */
    bool includes_callees;
    tc_asm_value bytes;
    tc_asm_expression *expression; /* until the size is known */
    const tc_asm_section *section;
    bool is_for_section;
    uint32_t offset; /* of the symbol */
    tc_code_place place;
} tc_asm_stack_size;

struct tc_object {
    const tc_device *device;
    size_t n_sections, n_symbols, n_stack_sizes;
    tc_asm_section **sections;
    tc_asm_symbol **symbols; /* those with names, in the order of their first mention */
    tc_asm_stack_size *stack_sizes;
    uint32_t data_gap_bytes; /* the linker leaves these after each section of data */
};

static inline size_t tc_asm_count_instructions(const tc_asm_section *section)
{
    return section->is_code ? tc_ceil_div(section->size_bytes, TC_ASM_INSTRUCTION_BYTES) : 0;
}

static inline bool tc_asm_is_data(const tc_asm_section *section, size_t offset)
{
    return offset < section->size_bytes &&
           (!section->is_code ||
            !section->instructions[offset / TC_ASM_INSTRUCTION_BYTES]->mnemonic);
}

#endif
