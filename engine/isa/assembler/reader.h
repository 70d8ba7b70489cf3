/* How the assembler reads files, since it opens none itself. */
#ifndef TC_ISA_ASSEMBLER_READER_H
#define TC_ISA_ASSEMBLER_READER_H

#include "engine/support/error.h"

typedef struct {
    const char *path, *text;
    size_t size_bytes;
} tc_asm_file;

/* What these give must last until the assembler returns. */
typedef struct {
    void *context;
    /* Finds the file that an `.include` in the file `from` names. */
    bool (*include)(void *context, const char *name, const char *from, tc_asm_file *file,
                    tc_error *err);
    /* A file that a line marker names, as it was before preprocessing. False if there is none. */
    bool (*original)(void *context, const char *path, tc_asm_file *file);
} tc_asm_reader;

#endif
