/* The instruction table. Each file of this folder ends with its rows, beside the functions that
 * give them their meaning. */
#ifndef TC_ISA_INSTRUCTIONS_TABLE_H
#define TC_ISA_INSTRUCTIONS_TABLE_H

#include "engine/isa/instructions/family.h"

/* In the manual's order, and closed by NULL. The forms of one name stand together in one family,
 * and the assembler takes the first that fits. */
extern const tc_form_family *const tc_form_families[];

#endif
