/* A place in a module's text, and the words, names, types and values that stand there. No function
 * here moves past the end of a line. Only engine/ir uses it. */
#ifndef TC_IR_SCANNER_H
#define TC_IR_SCANNER_H

#include "engine/ir/ir.h"

typedef struct {
    tc_ir_module *module;
    const char *at;
} tc_ir_scanner;

/* The next character, after any blanks. */
char tc_ir_peek(tc_ir_scanner *s);
/* Moves past a sign, or past a whole word, if it comes next. */
bool tc_ir_accept(tc_ir_scanner *s, const char *text);
void tc_ir_expect(tc_ir_scanner *s, const char *text);
/* `words` has a space on each side of every word. */
bool tc_ir_is_among(tc_ir_scanner *s, const char *words);
__attribute__((noreturn)) void tc_ir_refuse(const tc_ir_scanner *s);

/* A bare word, or a quoted one with its escapes undone. It may hold NULs, so `length` gets its
 * length unless it is NULL. */
const char *tc_ir_read_word(tc_ir_scanner *s, size_t *length);
uint64_t tc_ir_read_integer(tc_ir_scanner *s);
/* The text after `key` on the rest of the line, or NULL. */
const char *tc_ir_find_on_line(const tc_ir_scanner *s, const char *key);

/* The keys of a module's `names`, whose values are the text that follows "NAME = ". */
extern const char tc_ir_named_types, tc_ir_metadata;

bool tc_ir_starts_type(tc_ir_scanner *s);
const tc_ir_type *tc_ir_read_type(tc_ir_scanner *s);

/* Passes over flags and attributes, and keeps those that matter in `value`. */
void tc_ir_read_attributes(tc_ir_scanner *s, tc_ir_value *value);
tc_ir_value tc_ir_read_value(tc_ir_scanner *s, const tc_ir_type *type);
/* A type and then a value, each after any attributes. */
tc_ir_value tc_ir_read_typed(tc_ir_scanner *s);

#endif
