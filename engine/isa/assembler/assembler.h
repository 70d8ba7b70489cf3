/* Turns assembly text into objects, and links objects into code that the simulator can run. All
 * that they return lives in the arena. */
#ifndef TC_ISA_ASSEMBLER_ASSEMBLER_H
#define TC_ISA_ASSEMBLER_ASSEMBLER_H

#include "engine/isa/assembler/reader.h"
#include "engine/isa/code/linked.h"
#include "engine/support/arena.h"

typedef struct tc_object tc_object;

/* `text` has been through the C preprocessor, if it needs that. Its line markers say where each
 * line came from, and lines before the first marker are those of `path`. NULL: an error. */
const tc_object *tc_assemble(const char *text, size_t size_bytes, const char *path,
                             const tc_device *device, tc_arena *arena, tc_error *err);
/* The same with a way to read other files, which `.include` and true columns need. */
const tc_object *tc_assemble_file(const tc_asm_file *file, const tc_asm_reader *reader,
                                  const tc_device *device, tc_arena *arena, tc_error *err);

/* Keeps the sections that `entry` refers to, directly or not, or all of them if it is NULL. An
 * entry that no object defines is an error at `named_at`, which names the nearest symbols.
 *
 * An undefined symbol is an error if the entry can reach it. The objects must outlive the result.
 */
const tc_linked *tc_link(const tc_object *const *objects, size_t n_objects, const char *entry,
                         tc_loc named_at, tc_arena *arena, tc_error *err);

#endif
