/* Follows line markers, and pairs each statement with its spelling before preprocessing, because a
 * preprocessor keeps lines but not columns. */
#include "engine/isa/assembler/source.h"

#include <stdlib.h>
#include <string.h>

enum { PAIRED_LINE_BYTES_MAX = 1024 };

/* A file that a marker names. Its lines have their comments blanked. */
typedef struct {
    const char *path;
    size_t n_lines;
    const char **lines;
} original;

static char *copy_text(tc_assembler *as, const tc_asm_file *file)
{
    const size_t skipped = file->size_bytes >= 3 && !memcmp(file->text, "\xef\xbb\xbf", 3) ? 3 : 0;
    return tc_arena_string(&as->scratch, file->text + skipped, file->size_bytes - skipped);
}

static const char *next_line(const char *line)
{
    line = strchrnul(line, '\n');
    return line + (*line != '\0');
}

static void index_lines(tc_assembler *as, original *made)
{
    tc_asm_file file;
    if (!as->reader || !as->reader->original(as->reader->context, made->path, &file))
        return;
    char *text = copy_text(as, &file);
    if (!text)
        return;
    tc_asm_blank_comments(text);
    size_t n_lines = 0;
    for (const char *line = text; *line; line = next_line(line))
        n_lines++;
    made->lines = TC_NEW(&as->scratch, const char *, n_lines);
    for (const char *line = text; made->lines && *line; line = next_line(line))
        made->lines[made->n_lines++] = line;
}

static const original *find_original(tc_assembler *as, const char *marker)
{
    const char *path = tc_asm_marker_path(marker, &as->scratch);
    original *found = path ? tc_asm_names_get(&as->originals, tc_asm_word_of(path)) : NULL;
    if (found || !path || !(found = TC_NEW(&as->scratch, original, 1)))
        return found;
    if (!(found->path = tc_arena_string(as->arena, path, strlen(path))))
        return NULL;
    index_lines(as, found);
    return tc_asm_names_put(&as->originals, tc_asm_word_of(path), found, &as->scratch) ? found
                                                                                       : NULL;
}

char *tc_asm_block_add(tc_assembler *as, tc_asm_block *block, tc_asm_statement statement,
                       tc_asm_word text)
{
    char *copy = tc_arena_string(&as->scratch, text.start, text.length);
    block->items = tc_arena_grow(&as->scratch, block->items, block->n_items, sizeof statement);
    if (!copy || !block->items) {
        tc_fail_memory(as->err);
        return NULL;
    }
    statement.text = copy;
    block->items[block->n_items++] = statement;
    return copy;
}

static size_t count_statements(const char *line)
{
    size_t count = 0;
    for (tc_asm_word statement; tc_asm_statement_cut(&line, &statement);)
        count++;
    return count;
}

static const char *written_line(const original *file, unsigned number, const char *line)
{
    if (number == 0 || number > file->n_lines)
        return line;
    const char *written = file->lines[number - 1];
    const size_t length = strnlen(written, PAIRED_LINE_BYTES_MAX);
    const bool is_short = length < PAIRED_LINE_BYTES_MAX || memchr(written, '\n', length);
    return is_short && count_statements(written) ? written : line;
}

/* gcc's preprocessor adds blanks that clang's, and so Graphcore's, does not: after the backslash of
 * \NAME when NAME is a C macro, and before it when ## pastes it to a word such as `half_`. */
static void drop_added_blanks(tc_asm_word written, char *text)
{
    const bool may_be_pasted = !memmem(written.start, written.length, "_ \\", 3);
    const bool may_be_expanded = !memmem(written.start, written.length, "\\ ", 2);
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        const int before = length ? text[length - 1] : 0;
        if (*at != ' ' || !((may_be_expanded && before == '\\') ||
                            (may_be_pasted && before == '_' && at[1] == '\\')))
            text[length++] = *at;
    }
    text[length] = '\0';
}

/* If a C macro became several statements, they all take the place of the line's first. */
static bool add_line(tc_assembler *as, tc_asm_block *block, const original *file, unsigned number,
                     const char *line)
{
    const size_t count = count_statements(line);
    if (count == 0)
        return true;
    const char *line_start = line;
    const char *written_start = written_line(file, number, line), *written = written_start;
    const bool are_paired = count == count_statements(written);
    tc_asm_statement statement = {.at = {file->path, number, 1}};
    if (block->n_items + count > TC_ASM_STATEMENTS_MAX)
        return tc_asm_spend(as, block->n_items + count, 0, (tc_code_place){.at = statement.at});
    for (tc_asm_word text; tc_asm_statement_cut(&line, &text);) {
        if (are_paired || !statement.written.start)
            tc_asm_statement_cut(&written, &statement.written);
        statement.at.col = (unsigned)(statement.written.start - written_start) + 1;
        char *copy = tc_asm_block_add(as, block, statement, text);
        if (!copy)
            return false;
        if (written_start != line_start && strchr(copy, '\\'))
            drop_added_blanks(statement.written, copy);
    }
    return true;
}

static tc_loc locate(const char *path, const char *text, const char *character)
{
    tc_loc at = {path, 1, 1};
    for (; text < character; text++)
        at = *text == '\n' ? (tc_loc){path, at.line + 1, 1} : (tc_loc){path, at.line, at.col + 1};
    return at;
}

bool tc_asm_source_push(tc_assembler *as, const tc_asm_file *file)
{
    const original own = {.path = tc_arena_string(as->arena, file->path, strlen(file->path))};
    if (!tc_asm_spend(as, 0, file->size_bytes, (tc_code_place){.at = {file->path, 1, 1}}))
        return false;
    const char *nul = memchr(file->text, '\0', file->size_bytes);
    if (nul)
        return tc_fail(as->err, locate(file->path, file->text, nul),
                       "the file holds a NUL byte; save it as plain text, in UTF-8");
    char *text = copy_text(as, file);
    if (!text || !own.path)
        return tc_fail_memory(as->err);
    for (const char *at = text; (at = strchr(at, '\r')); at++)
        if (at[1] && !strchr("\r\n", at[1]))
            return tc_fail(as->err, locate(file->path, text, at),
                           "this line ends with a carriage return alone; save the file with LF or "
                           "CRLF line ends");
    const char *open_comment = tc_asm_blank_comments(text);
    if (open_comment)
        return tc_fail(as->err, locate(file->path, text, open_comment),
                       "this comment is never closed; end it with */");

    tc_asm_frame frame = {.is_file = true};
    const original *current = &own;
    unsigned number = 1;
    for (const char *line = text; *line; line = next_line(line)) {
        if (tc_asm_is_line_marker(line)) {
            number = (unsigned)strtoul(line + 2, NULL, 10);
            if (!(current = find_original(as, line)))
                return tc_fail_memory(as->err);
        } else if (!add_line(as, &frame.block, current, number++, line)) {
            return false;
        }
    }
    return tc_asm_push(as, frame);
}

static bool read_include(tc_assembler *as, int variant)
{
    (void)variant;
    tc_asm_word name;
    if (!tc_asm_read_string(as, &name) || !tc_asm_expect_end(as))
        return false;
    if (!as->reader)
        return tc_asm_fail(as, as->name, "'.include' has no files to read here");
    tc_asm_file file;
    tc_error why;
    if (as->reader->include(as->reader->context, name.start, as->statement->at.file, &file, &why))
        return tc_asm_source_push(as, &file);
    tc_asm_complain(as->err, tc_asm_place(as, as->name), "cannot include '%.*s': %s",
                    TC_ASM_SHOW(name), why.msg);
    as->err->is_system = why.is_system;
    return false;
}

const tc_asm_directive tc_asm_source_directives[] = {
    {".include", read_include, 0},
    {0},
};
