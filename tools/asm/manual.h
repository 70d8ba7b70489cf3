/* Prints the manual's list of instructions, in Markdown, from the tables. */
#ifndef TC_ASM_MANUAL_H
#define TC_ASM_MANUAL_H

void tc_manual_print_instructions(void);

#endif
