/* Lists the code under its labels, and then the data. */
#include "tools/asm/listing.h"

#include "engine/isa/assembler/text.h"
#include "engine/support/escape.h"

#include <inttypes.h>

enum { TEXT_WIDTH = 48, QUOTED_BYTES_MAX = 120, ROW_BYTES = 16 };

typedef struct {
    size_t n_lines;
    tc_asm_word *lines;
} quoted_file;

typedef struct {
    const tc_loaded_files *files;
    tc_arena *arena;
    tc_asm_names quoted_files, noted_symbols;
} lister;

static const quoted_file *find_lines(lister *l, const char *path)
{
    quoted_file *file = tc_asm_names_get(&l->quoted_files, tc_asm_word_of(path));
    if (file || !(file = TC_NEW(l->arena, quoted_file, 1)))
        return file;
    tc_asm_names_put(&l->quoted_files, tc_asm_word_of(path), file, l->arena);
    const tc_loaded_file *loaded = tc_files_find(l->files, path);
    const char *line = loaded ? loaded->bytes : "";
    for (line += strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; *line; line += *line != '\0') {
        const char *end = strchrnul(line, '\n');
        if (!(file->lines =
                  tc_arena_grow(l->arena, file->lines, file->n_lines, sizeof *file->lines)))
            return NULL;
        file->lines[file->n_lines++] = tc_asm_trim(line, end);
        line = end;
    }
    return file;
}

static void print_source(lister *l, tc_code_place place)
{
    tc_print(stdout, "%s:%u", place.at.file, place.at.line);
    const tc_code_place *outermost = &place;
    while (outermost->caller)
        outermost = outermost->caller;
    if (place.caller)
        tc_print(stdout, " (from %s:%u)", outermost->at.file, outermost->at.line);
    const quoted_file *file = find_lines(l, place.at.file);
    if (file && place.at.line - 1 < file->n_lines) {
        const tc_asm_word line = file->lines[place.at.line - 1];
        tc_print(stdout, "  %.*s", (int)TC_MIN(line.length, QUOTED_BYTES_MAX), line.start);
    }
}

static void note_undefined(lister *l, const tc_linked_instruction *it)
{
    if (!it->undefined || tc_asm_names_get(&l->noted_symbols, tc_asm_word_of(it->undefined)))
        return;
    tc_asm_names_put(&l->noted_symbols, tc_asm_word_of(it->undefined), l, l->arena);
    tc_print(stderr,
             "%s:%u:%u: note: none of these files defines '%s', so code that can reach this "
             "line needs another file\n",
             it->place.at.file, it->place.at.line, it->place.at.col, it->undefined);
}

static void print_code(lister *l, const tc_linked *linked)
{
    const tc_code_symbol *symbol = linked->symbols;
    size_t n_symbols_left = linked->n_symbols;
    for (uint32_t i = 0; i < linked->n_instructions; i++) {
        const tc_linked_instruction *it = &linked->instructions[i];
        const uint32_t address = linked->code_address + 4 * i;
        for (; n_symbols_left && symbol->address == address; n_symbols_left--)
            tc_print(stdout, "%s:\n", symbol++->name);
        const char *closing = i && it[-1].starts_bundle ? " }" : "";
        const int width = (int)TC_MIN(strlen(it->text), TEXT_WIDTH);
        tc_print(stdout, "0x%05" PRIx32 "  %s %s%-*s  ", address, it->starts_bundle ? "{" : " ",
                 it->text, TEXT_WIDTH - width, closing);
        print_source(l, it->place);
        putchar('\n');
        note_undefined(l, it);
    }
}

/* Rows of zeros at the end are left out. */
static void print_segment(const tc_segment *segment)
{
    tc_print(stdout, "%s: %" PRIu32 " byte%s of %s data\n", segment->name, segment->size_bytes,
             tc_plural(segment->size_bytes), segment->is_writable ? "writable" : "constant");
    uint32_t end = segment->size_bytes;
    while (end > 1 && segment->bytes[end - 1] == 0)
        end--;
    for (uint32_t row = 0; row < end; row += ROW_BYTES) {
        printf("0x%05" PRIx32 "   ", segment->address + row);
        for (uint32_t i = row; i < TC_MIN(row + ROW_BYTES, segment->size_bytes); i++)
            printf(" %02x", segment->bytes[i]);
        putchar('\n');
    }
}

bool tc_listing_print(const tc_linked *linked, const tc_loaded_files *files, tc_arena *arena,
                      tc_error *err)
{
    lister l = {.files = files, .arena = arena};
    print_code(&l, linked);
    for (size_t i = 0; i < linked->n_segments; i++)
        print_segment(&linked->segments[i]);
    return !arena->failed || tc_fail_memory(err);
}
