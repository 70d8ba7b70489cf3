/* Assembles texts for the assembler's tests. In a text, a line "====" starts another file; the
 * files are a.s, b.s and c.s. */
#ifndef TC_TESTS_ASSEMBLER_RIG_H
#define TC_TESTS_ASSEMBLER_RIG_H

#include "engine/isa/assembler/assembler.h"
#include "tests/unit/test.h"

/* The result lasts until the next call. */
const tc_linked *tc_asm_rig_link(const char *text, const char *device, const char *entry,
                                 tc_error *err);

typedef struct {
    const char *text;
    /* The instructions, parted by "; ", and then each section of data as " | " and hex digits. */
    const char *listing;
} tc_asm_accepted;

typedef struct {
    const char *text;
    const char *error; /* "a.s:LINE:COLUMN: " and then any part of the message */
} tc_asm_refused;

/* Both assemble for ipu2, and link without an entry if `entry` is NULL. */
void tc_asm_rig_accept(const tc_asm_accepted *rows, size_t count, const char *entry);
void tc_asm_rig_refuse(const tc_asm_refused *rows, size_t count, const char *entry);

#endif
