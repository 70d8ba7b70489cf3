/* Prints linked code: each instruction's address, its text, and the line that it came from. */
#ifndef TC_ASM_LISTING_H
#define TC_ASM_LISTING_H

#include "engine/compile/files.h"
#include "engine/isa/code/linked.h"

/* Lines are quoted from `files`. Undefined symbols are noted on standard error. */
bool tc_listing_print(const tc_linked *linked, const tc_loaded_files *files, tc_arena *arena,
                      tc_error *err);

#endif
