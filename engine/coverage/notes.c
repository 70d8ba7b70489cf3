/* The file is a header and a series of records, each with a tag and a length. */
#include "engine/coverage/notes.h"

#include <string.h>

enum {
    MAGIC = 0x67636e6f,
    TAG_FUNCTION = 0x01000000,
    TAG_BLOCKS = 0x01410000,
    TAG_ARCS = 0x01430000,
    TAG_LINES = 0x01450000,
    ARC_IS_ON_TREE = 1,
    ARC_IS_FAKE = 2,
    OLDEST_GCC = 9,
    FIRST_GCC_THAT_COUNTS_BYTES = 12,
};

typedef struct {
    const char *next, *end;
    size_t unit_bytes; /* of lengths */
    bool failed;
} reader;

static reader take(reader *in, size_t size_bytes)
{
    in->failed |= size_bytes > (size_t)(in->end - in->next);
    const char *start = in->next;
    in->next = in->failed ? in->end : start + size_bytes;
    return (reader){in->failed ? in->end : start, in->next, in->unit_bytes, in->failed};
}

static uint32_t get_word(reader *in)
{
    uint32_t word = 0;
    const reader bytes = take(in, sizeof word);
    if (!in->failed)
        memcpy(&word, bytes.next, sizeof word);
    return word;
}

static reader get_counted(reader *in)
{
    const size_t length = get_word(in);
    return take(in, length * in->unit_bytes);
}

static const char *get_string(reader *in)
{
    const reader text = get_counted(in);
    if (text.next == text.end)
        return "";
    in->failed |= text.end[-1] != '\0';
    return in->failed ? "" : text.next;
}

static uint32_t get_block(reader *in, const tc_noted_function *function)
{
    const uint32_t block = get_word(in);
    in->failed |= block >= function->n_blocks;
    return block;
}

static void read_arcs(reader *in, tc_noted_function *function, tc_arena *arena)
{
    const uint32_t from = get_block(in, function);
    while (in->next < in->end && !in->failed) {
        const uint32_t to = get_block(in, function), flags = get_word(in);
        tc_arc *arcs = tc_arena_grow(arena, function->arcs, function->n_arcs, sizeof *arcs);
        if (!arcs)
            return;
        function->arcs = arcs;
        arcs[function->n_arcs++] =
            (tc_arc){from, to, !(flags & ARC_IS_ON_TREE), (flags & ARC_IS_FAKE) != 0};
        function->n_counters += !(flags & ARC_IS_ON_TREE);
    }
}

/* A line number of 0 brings in a file's name. */
static void read_lines(reader *in, tc_noted_function *function, tc_arena *arena)
{
    tc_block_line it = {.block = get_block(in, function)};
    while (in->next < in->end && !in->failed) {
        if (!(it.line = get_word(in))) {
            it.file = get_string(in);
            continue;
        }
        tc_block_line *lines = tc_arena_grow(arena, function->lines, function->n_lines, sizeof it);
        if (!lines)
            return;
        function->lines = lines;
        lines[function->n_lines++] = it;
    }
}

static void read_function(reader *in, tc_flow_notes *notes, tc_arena *arena)
{
    tc_noted_function *functions =
        tc_arena_grow(arena, notes->functions, notes->n_functions, sizeof *functions);
    if (!functions)
        return;
    take(in, 3 * sizeof(uint32_t)); /* its number, and two checksums */
    const char *name = get_string(in);
    notes->functions = functions;
    functions[notes->n_functions++] =
        (tc_noted_function){.name = name, .is_artificial = get_word(in) != 0};
}

/* The version of gcc 12.2 is "B22*". */
static bool read_header(reader *in)
{
    const uint32_t magic = get_word(in), version = get_word(in);
    const int release = ((int)(version >> 24) - 'A') * 10 + (int)(version >> 16 & 0xff) - '0';
    const bool is_newer = release >= FIRST_GCC_THAT_COUNTS_BYTES;
    in->unit_bytes = is_newer ? 1 : sizeof(uint32_t);
    take(in, (is_newer ? 2 : 1) * sizeof(uint32_t)); /* a stamp, and a checksum */
    get_string(in);                                  /* the compiler's folder */
    get_word(in);
    return magic == MAGIC && release >= OLDEST_GCC && !in->failed;
}

bool tc_flow_notes_read(const void *bytes, size_t size_bytes, tc_arena *arena, tc_flow_notes *notes)
{
    reader in = {.next = bytes, .end = (const char *)bytes + size_bytes};
    *notes = (tc_flow_notes){0};
    if (!read_header(&in))
        return false;
    while (in.next < in.end && !in.failed && !arena->failed) {
        const uint32_t tag = get_word(&in);
        reader record = get_counted(&in);
        tc_noted_function *last =
            notes->n_functions ? &notes->functions[notes->n_functions - 1] : NULL;
        if (tag == TAG_FUNCTION) {
            read_function(&record, notes, arena);
        } else if (last && tag == TAG_BLOCKS && !last->n_blocks) {
            last->n_blocks = get_word(&record);
            record.failed |= last->n_blocks <= TC_EXIT_BLOCK || last->n_blocks > size_bytes;
        } else if (last && tag == TAG_ARCS) {
            read_arcs(&record, last, arena);
        } else if (last && tag == TAG_LINES) {
            read_lines(&record, last, arena);
        }
        in.failed |= record.failed;
    }
    return !in.failed && !arena->failed;
}
