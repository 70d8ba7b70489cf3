/* Parses the output of `readelf --debug-dump=info`, which has a line for each entry and each of its
 * attributes:
 *
 *      <2><52>: Abbrev Number: 7 (DW_TAG_member)
 *         <53>   DW_AT_name        : (indirect string, offset: 0x74): count
 *         <58>   DW_AT_type        : <0x5e>
 */
#include "engine/host/debug_data.h"

#include "engine/support/process.h"

#include <stdlib.h>
#include <string.h>

#define TAG_MARK " (DW_TAG_"

static const struct {
    const char *tag;
    tc_debug_kind kind;
} kinds[] = {
    {"base_type)", TC_DEBUG_INTEGER},
    {"enumeration_type)", TC_DEBUG_INTEGER},
    {"pointer_type)", TC_DEBUG_POINTER},
    {"reference_type)", TC_DEBUG_POINTER},
    {"rvalue_reference_type)", TC_DEBUG_POINTER},
    {"array_type)", TC_DEBUG_ARRAY},
    {"subrange_type)", TC_DEBUG_DIMENSION},
    {"structure_type)", TC_DEBUG_STRUCT},
    {"class_type)", TC_DEBUG_STRUCT},
    {"union_type)", TC_DEBUG_UNION},
    {"member)", TC_DEBUG_MEMBER},
    {"inheritance)", TC_DEBUG_MEMBER},
    {"typedef)", TC_DEBUG_TYPEDEF},
    {"const_type)", TC_DEBUG_QUALIFIER},
    {"volatile_type)", TC_DEBUG_QUALIFIER},
    {"restrict_type)", TC_DEBUG_QUALIFIER},
    {"atomic_type)", TC_DEBUG_QUALIFIER},
    {"subprogram)", TC_DEBUG_FUNCTION},
    {"formal_parameter)", TC_DEBUG_PARAMETER},
    {"inlined_subroutine)", TC_DEBUG_INLINED},
};

/* How the listing numbers an entry and those that it refers to. */
typedef struct {
    uint64_t own, type, origin;
    uint64_t depth;
} numbers;

typedef struct {
    tc_arena *arena;
    size_t n_entries;
    tc_debug_entry *entries;
    numbers *numbers;
} reader;

static void start_entry(reader *r, const char *line, const char *tag)
{
    const size_t index = r->n_entries++;
    numbers *its = &r->numbers[index];
    char *end;
    its->depth = strtoull(line + strlen(" <"), &end, 10);
    its->own = strtoull(end + strspn(end, "><"), NULL, 16);
    tc_debug_entry *entry = &r->entries[index];
    for (size_t i = 0; i < TC_COUNT(kinds); i++)
        if (strcmp(tag, kinds[i].tag) == 0)
            entry->kind = kinds[i].kind;
    /* clang gives pointers no size. */
    if (entry->kind == TC_DEBUG_POINTER)
        entry->size_bytes = sizeof(void *);
}

static void read_attribute(reader *r, const char *name, const char *value)
{
    enum { DW_ATE_COMPLEX_FLOAT = 3, DW_ATE_FLOAT = 4 };
    tc_debug_entry *entry = &r->entries[r->n_entries - 1];
    numbers *its = &r->numbers[r->n_entries - 1];
    const uint64_t number = strtoull(value + (value[0] == '<'), NULL, 0);
    if (strcmp(name, "name") == 0) {
        const char *direct = value[0] == '(' ? strstr(value, "): ") : NULL;
        value = direct ? direct + strlen("): ") : value;
        entry->name = tc_arena_string(r->arena, value, strlen(value));
    } else if (strcmp(name, "type") == 0) {
        its->type = number;
    } else if (strcmp(name, "abstract_origin") == 0 || strcmp(name, "specification") == 0) {
        its->origin = number;
    } else if (strcmp(name, "byte_size") == 0) {
        entry->size_bytes = number;
    } else if (strcmp(name, "data_member_location") == 0) {
        entry->offset_bits += 8 * number;
    } else if (strcmp(name, "data_bit_offset") == 0) {
        entry->offset_bits += number;
    } else if (strcmp(name, "bit_size") == 0) {
        entry->width_bits = number;
    } else if (strcmp(name, "bit_offset") == 0) {
        /* It counts from the top bit of the storage unit, whose size has come before it. */
        entry->offset_bits += 8 * entry->size_bytes - number - entry->width_bits;
    } else if (strcmp(name, "count") == 0 || strcmp(name, "upper_bound") == 0) {
        entry->n_elems = value[0] == '<' ? 0 : number + (name[0] == 'u');
    } else if (strcmp(name, "low_pc") == 0) {
        entry->address = number;
    } else if (strcmp(name, "declaration") == 0) {
        entry->is_declaration = true;
    } else if (strcmp(name, "encoding") == 0) {
        entry->kind = number == DW_ATE_FLOAT           ? TC_DEBUG_FLOAT
                      : number == DW_ATE_COMPLEX_FLOAT ? TC_DEBUG_COMPLEX
                                                       : entry->kind;
    }
}

static void read_line(reader *r, char *line)
{
    const char *tag = strncmp(line, " <", 2) == 0 ? strstr(line, TAG_MARK) : NULL;
    if (tag) {
        start_entry(r, line, tag + strlen(TAG_MARK));
        return;
    }
    char *name = strstr(line, "   DW_AT_");
    const char *colon = name ? strstr(name, ": ") : NULL;
    if (!colon || r->n_entries == 0 || r->entries[r->n_entries - 1].kind == TC_DEBUG_OTHER)
        return;
    name += strlen("   DW_AT_");
    name[strcspn(name, " :")] = '\0';
    read_attribute(r, name, colon + strlen(": "));
}

static int compare_numbers(const void *wanted, const void *candidate)
{
    const uint64_t a = *(const uint64_t *)wanted, b = ((const numbers *)candidate)->own;
    return (a > b) - (a < b);
}

static const tc_debug_entry *find_entry(const reader *r, uint64_t number)
{
    const numbers *found =
        number ? bsearch(&number, r->numbers, r->n_entries, sizeof *found, compare_numbers) : NULL;
    return found ? &r->entries[found - r->numbers] : NULL;
}

/* From the last entry back, so that the siblings of each child are already known. */
static void link_entries(const reader *r)
{
    for (size_t i = r->n_entries; i-- > 0;) {
        tc_debug_entry *entry = &r->entries[i];
        entry->type = find_entry(r, r->numbers[i].type);
        entry->origin = find_entry(r, r->numbers[i].origin);
        const uint64_t depth = r->numbers[i].depth;
        size_t next = i + 1;
        if (next < r->n_entries && r->numbers[next].depth > depth)
            entry->child = &r->entries[next];
        while (next < r->n_entries && r->numbers[next].depth > depth)
            next = r->entries[next].sibling ? (size_t)(r->entries[next].sibling - r->entries)
                                            : next + 1;
        if (next < r->n_entries && r->numbers[next].depth == depth)
            entry->sibling = &r->entries[next];
    }
}

static bool parse(char *listing, tc_arena *arena, tc_debug_data *data, tc_error *err)
{
    size_t n_tags = 0;
    for (const char *at = listing; at && (at = strstr(at, TAG_MARK)); at++)
        n_tags++;
    reader r = {arena, 0, TC_NEW(arena, tc_debug_entry, n_tags), TC_NEW(arena, numbers, n_tags)};
    if (!r.entries || !r.numbers)
        return tc_fail_memory(err);
    for (char *line; (line = strsep(&listing, "\n"));)
        read_line(&r, line);
    link_entries(&r);
    *data = (tc_debug_data){r.n_entries, r.entries};
    return !arena->failed || tc_fail_memory(err);
}

bool tc_debug_data_read(const char *path, tc_arena *arena, tc_debug_data *data, tc_error *err)
{
    /* readelf translates its listing. */
    const char *const argv[] = {"env", "LC_ALL=C", "readelf", "--debug-dump=info",
                                "--",  path,       NULL};
    tc_text listing = {0};
    int status = 0;
    const bool ok =
        tc_process_run(argv, &listing, &status, err) &&
        (status == 0 ||
         tc_fail(err, TC_NOWHERE, "'readelf', of binutils, failed to read %s: %.*s", path,
                 (int)strcspn(tc_text_string(&listing), "\n"), tc_text_string(&listing))) &&
        parse(listing.bytes, arena, data, err);
    tc_text_free(&listing);
    return ok;
}

const tc_debug_entry *tc_debug_plain(const tc_debug_entry *type)
{
    while (type && (type->kind == TC_DEBUG_TYPEDEF || type->kind == TC_DEBUG_QUALIFIER))
        type = type->type;
    return type;
}

uint64_t tc_debug_size_bytes(const tc_debug_entry *type)
{
    type = tc_debug_plain(type);
    if (!type || type->kind != TC_DEBUG_ARRAY || type->size_bytes)
        return type ? type->size_bytes : 0;
    uint64_t size_bytes = tc_debug_size_bytes(type->type);
    for (const tc_debug_entry *it = type->child; it; it = it->sibling)
        size_bytes *= it->kind == TC_DEBUG_DIMENSION ? it->n_elems : 1;
    return size_bytes;
}
