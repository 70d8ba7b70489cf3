/* Cuts lines into statements, and traces a character of one back to the user's text. */
#include "engine/isa/assembler/statement.h"

#include "engine/isa/assembler/text.h"

#include <string.h>

enum { MATCHED_BYTES_MAX = 512 };

bool tc_asm_statement_cut(const char **text, tc_asm_word *statement)
{
    const char *start = *text;
    while (tc_asm_is_blank(*start) || *start == ';')
        start++;
    const char *end = start;
    if (*end == '{' || *end == '}')
        end++;
    else
        while (*end && *end != '\n' && *end != ';' && *end != '{' && *end != '}')
            end = tc_asm_skip_item(end);
    *text = end;
    *statement = tc_asm_trim(start, end);
    return end != start;
}

static size_t count_commas(const char *start, const char *end)
{
    size_t count = 0;
    for (; start < end; start++)
        count += *start == ',';
    return count;
}

static const char *skip_commas(const char *text, size_t count)
{
    for (; count; text++)
        count -= *text == ',';
    return text;
}

static const char *word_end(const char *text, const char *end)
{
    while (text < end && !tc_asm_is_blank(*text))
        text++;
    return text;
}

/* Operands are paired by their commas, and then words by their blanks. */
unsigned tc_asm_statement_column(const tc_asm_statement *statement, const char *character)
{
    const char *text = statement->text, *written = statement->written.start;
    const char *text_end = text + strnlen(text, MATCHED_BYTES_MAX);
    const char *written_end = written + statement->written.length;
    if (*text_end || statement->written.length > MATCHED_BYTES_MAX)
        return statement->at.col +
               (unsigned)TC_MIN((size_t)(character - text), statement->written.length);
    if (count_commas(text, text_end) == count_commas(written, written_end)) {
        const size_t n_before = count_commas(text, character);
        text = skip_commas(text, n_before);
        written = skip_commas(written, n_before);
    }
    for (;;) {
        text = tc_asm_skip_blanks(text);
        written = tc_asm_trim(written, written_end).start;
        const char *next = word_end(text, text_end), *next_written = word_end(written, written_end);
        if (character < next || next == text_end || next_written == written_end)
            break;
        text = next;
        written = next_written;
    }
    const size_t into = character > text ? (size_t)(character - text) : 0;
    if (into <= (size_t)(written_end - written) && memcmp(text, written, into) == 0)
        written += into;
    return statement->at.col + (unsigned)(written - statement->written.start);
}
