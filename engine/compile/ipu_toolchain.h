/* The clang that compiles the IPU path. It only writes IR, for a target that has the card's sizes
 * and its way of passing structs, so it needs no back end and no 32-bit libraries. */
#ifndef TC_COMPILE_IPU_TOOLCHAIN_H
#define TC_COMPILE_IPU_TOOLCHAIN_H

#include "engine/compile/toolchain.h"

typedef struct {
    tc_toolchain languages[TC_LANGUAGE_COUNT]; /* each has only its first set of flags */
    tc_words library_folders;                  /* of the headers that are not the user's */
} tc_ipu_toolchain;

bool tc_ipu_toolchain_find(const tc_cache *cache, tc_arena *arena, tc_ipu_toolchain *toolchain,
                           tc_error *err);

#endif
