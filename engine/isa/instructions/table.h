/* The instruction table. Each file of this folder ends with its rows, beside the functions that
 * give them their meaning. */
#ifndef TC_ISA_INSTRUCTIONS_TABLE_H
#define TC_ISA_INSTRUCTIONS_TABLE_H

#include "engine/isa/instructions/family.h"

/* In the manual's order, and closed by NULL. The forms of one name stand together in one family,
 * and the assembler takes the first that fits. */
extern const tc_form_family *const tc_form_families[];

/* An instruction of the IPU that tilecheck cannot run. The assembler refuses it by name. */
typedef struct {
    const char *name;
    const char *unit; /* follows "it belongs to", as in "the AMP unit" */
} tc_unmodelled;
extern const tc_unmodelled tc_unmodelled_instructions[]; /* closed by a NULL name */

#endif
