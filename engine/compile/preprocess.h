/* Puts a .S file through the preprocessor of the user's C compiler. */
#ifndef TC_COMPILE_PREPROCESS_H
#define TC_COMPILE_PREPROCESS_H

#include "engine/compile/files.h"
#include "engine/compile/toolchain.h"
#include "engine/isa/assembler/reader.h"

/* A zeroed one finds the compiler at its first use. Freeing its arena frees it. */
typedef struct {
    tc_arena arena;
    tc_cache cache;
    tc_toolchain toolchain;
    bool is_ready;
} tc_preprocessor;

/* Replaces the file's text with one in `arena`, and loads each header that it read into `files`. A
 * failing preprocessor's messages are printed whole, on standard error. */
bool tc_preprocess_assembly(tc_preprocessor *preprocessor, tc_loaded_files *files, tc_words flags,
                            tc_loc named_at, tc_arena *arena, tc_asm_file *file, tc_error *err);

#endif
