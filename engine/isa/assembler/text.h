/* The characters of assembly: blanks, names, strings and comments. Texts here end with a NUL. */
#ifndef TC_ISA_ASSEMBLER_TEXT_H
#define TC_ISA_ASSEMBLER_TEXT_H

#include "engine/isa/assembler/names.h"

static inline bool tc_asm_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v';
}

static inline bool tc_asm_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool tc_asm_is_in_name(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || tc_asm_is_digit(c) || c == '_' ||
           c == '.' || c == '$';
}

const char *tc_asm_skip_blanks(const char *text);
/* The characters of a name that stand at `text`; there may be none. */
tc_asm_word tc_asm_name_at(const char *text);
/* Past the string or character constant at `text`, or else past one character. A string that is
 * not closed ends with its line. */
const char *tc_asm_skip_item(const char *text);
/* Without blanks at either end. */
tc_asm_word tc_asm_trim(const char *start, const char *end);
/* Reads one character of a string, which may be an escape. False if the escape is unknown. */
bool tc_asm_read_character(const char **text, char *character);

/* Turns comments into blanks, so that all else keeps its line and column. Line markers stay.
 * Returns the start of a comment that is never closed, or NULL. */
const char *tc_asm_blank_comments(char *text);
/* Whether a line is a preprocessor's marker, such as: # 12 "loop.S" */
bool tc_asm_is_line_marker(const char *line);
/* The file that a marker names. NULL: out of memory. */
const char *tc_asm_marker_path(const char *line, tc_arena *arena);
/* The next marker, after the line at `text`, at which an included file starts; or NULL. */
const char *tc_asm_next_include(const char *text, bool takes_system_headers);

#endif
