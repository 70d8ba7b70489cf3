/* Linked code: what the assembler makes, and the simulator runs. Instructions have their real
 * addresses, but no binary encoding, because the ISA manual gives none. */
#ifndef TC_ISA_CODE_LINKED_H
#define TC_ISA_CODE_LINKED_H

#include "engine/ipu/device.h"
#include "engine/isa/code/action.h"
#include "engine/isa/code/form.h"
#include "engine/support/error.h"

/* A place in the source. Inside a macro, `at` is in the macro's body. */
typedef struct tc_code_place tc_code_place;
struct tc_code_place {
    tc_loc at;
    const char *macro;           /* the macro whose body holds it, or NULL */
    const tc_code_place *caller; /* where that macro was called */
};

/* Four bytes of code. A pseudo-instruction has become the real ones that it stands for. */
typedef struct {
    const tc_form *form; /* NULL: data, which cannot run */
    /* A register's number (ipu/registers.h; the first of a pair or quad), or a number as the
     * instruction uses it, extended to a word. */
    uint32_t operands[TC_OPERANDS_MAX];
    tc_broadcast broadcasts[TC_OPERANDS_MAX];
    bool starts_bundle;    /* the next instruction is the bundle's aux half */
    bool is_padding;       /* between sections; it has no form */
    const char *undefined; /* a symbol that it needs and that no file defines; or NULL */
    const char *text;      /* as the listing prints it: "ld32step $a0, $mzero, $m1+=, 1" */
    tc_code_place place;
    const tc_action *action; /* if it was compiled from C or C++; otherwise NULL */
    /* If it is inline assembly: where its statement starts, and its line in that, from 1. */
    const tc_loc *statement;
    uint32_t line_in_statement;
} tc_linked_instruction;

/* A section of data, or a stretch of data among the code. */
typedef struct {
    const char *name; /* ".rodata.table" */
    uint32_t address, size_bytes;
    const uint8_t *bytes;
    bool is_writable;
    /* The same in each link of a section, unless that holds addresses, which depend on the link. */
    const void *identity;
} tc_segment;

#define TC_STACK_UNDECLARED UINT32_MAX

/* A label in the code at which a context could start. */
typedef struct {
    const char *name;
    uint32_t address;
    bool is_supervisor; /* by the `.worker` or `.supervisor` in force there */
    /* What DEF_STACK_USAGE gives for it or its section; or DEF_STACK_SIZE_OWN, with the deepest
     * chain of its callees added; or TC_STACK_UNDECLARED. */
    uint32_t stack_bytes;
} tc_code_symbol;

/* Code starts at the device's first address. Data starts in the first memory element that no
 * instruction fetch reaches, and `end_address` follows it. */
typedef struct {
    const tc_device *device;
    uint32_t code_address, n_instructions;
    const tc_linked_instruction *instructions;
    size_t n_segments, n_symbols;
    const tc_segment *segments;    /* by rising address */
    const tc_code_symbol *symbols; /* likewise */
    const tc_code_symbol *entry;   /* NULL if it was linked without one, for a listing */
    uint32_t end_address;
    bool is_compiled; /* in part from C or C++, so its cycles are not the card's */
    /* Worker code that gives static variables their values before each run; may be NULL. */
    const tc_code_symbol *start_up;
} tc_linked;

#endif
