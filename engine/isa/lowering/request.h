/* What the lowering is given, and what it gives. */
#ifndef TC_ISA_LOWERING_REQUEST_H
#define TC_ISA_LOWERING_REQUEST_H

#include "engine/isa/assembler/assembler.h"

/* This ends the text of each asm statement that a unit lists, and the statement's index follows. */
#define TC_STATEMENT_MARK "#tilecheck "

/* What the source says of an asm statement, and its IR does not. */
typedef struct {
    tc_loc at;
    size_t n_lines;
    unsigned *lines;   /* in the file, for each line of its text */
    uint32_t clobbers; /* a bit for each register */
} tc_inline_statement;

typedef struct {
    const char *path, *ir;
    size_t n_statements;
    tc_inline_statement *statements;
} tc_lowering_unit;

/* A symbol at which a context starts, and the function of a kernel's form that it then runs. */
typedef struct {
    const char *symbol, *function;
    bool is_supervisor;
} tc_lowering_entry;

typedef struct {
    const tc_device *device;
    size_t n_units, n_objects, n_entries, n_library_folders;
    const tc_lowering_unit *units;
    const tc_object *const *objects; /* of assembly; what they define is not taken from the units */
    const char *imports; /* the symbols that those use but do not define, parted by blanks */
    /* The first is the kernel's. The others are made if assembly names them. */
    const tc_lowering_entry *entries;
    const char *const *library_folders; /* code from these is blamed on its caller */
    const char *current_folder;         /* places give paths inside it as relative ones */
    tc_loc named_at;                    /* where a spec names the kernel */
} tc_lowering_request;

typedef struct {
    const tc_linked *linked;
    bool uses_maths;
    /* After an error: the name that nothing defines, if that was the fault. */
    const char *undefined;
} tc_lowered;

#endif
