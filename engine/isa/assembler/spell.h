/* Writes forms and instructions as text, for listings, messages and the manual. */
#ifndef TC_ISA_ASSEMBLER_SPELL_H
#define TC_ISA_ASSEMBLER_SPELL_H

#include "engine/isa/assembler/object.h"
#include "engine/support/phrase.h"

/* "$a[2], $m, $m+=, simm8" */
tc_phrase tc_asm_spell_form(const tc_form *form);
/* "$a0:1" or "$m3+=" */
tc_phrase tc_asm_spell_register(const tc_asm_operand *operand);
/* "ld64step $a0:1, $mzero, $m1+=, 1". An address is spelt by its label, so that the text does not
 * change when code moves. */
tc_phrase tc_asm_spell_instruction(const tc_asm_instruction *instruction);

#endif
