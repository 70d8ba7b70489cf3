/* A hash table from names to pointers, in an arena. A zeroed one is empty. */
#ifndef TC_ISA_ASSEMBLER_NAMES_H
#define TC_ISA_ASSEMBLER_NAMES_H

#include "engine/support/arena.h"

/* A piece of a longer text. */
typedef struct {
    const char *start;
    size_t length;
} tc_asm_word;

/* For "%.*s". A long word is cut, so that the rest of a message fits. */
#define TC_ASM_SHOW(word) (int)TC_MIN((word).length, 200), (word).start

tc_asm_word tc_asm_word_of(const char *string);
bool tc_asm_word_is(tc_asm_word word, const char *string);

typedef struct {
    tc_asm_word name; /* its start is NULL in a free slot */
    void *value;
} tc_asm_name;

typedef struct {
    size_t n_slots, n_used;
    tc_asm_name *slots;
} tc_asm_names;

void *tc_asm_names_get(const tc_asm_names *names, tc_asm_word name); /* NULL if it is not there */
/* Adds or replaces. The name's text must outlive the table. False: out of memory. */
bool tc_asm_names_put(tc_asm_names *names, tc_asm_word name, void *value, tc_arena *arena);

#endif
