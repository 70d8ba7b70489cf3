/* Parses the output of `readelf --debug-dump=info`, which has a line for each entry and each of its
 * attributes:
 *
 *      <2><52>: Abbrev Number: 7 (DW_TAG_member)
 *         <53>   DW_AT_name        : (indirect string, offset: 0x74): count
 *         <58>   DW_AT_type        : <0x5e>
 *
 * An entry gives its file as a number, and `--debug-dump=rawline` adds each unit's table of files.
 */
#include "engine/host/debug_data.h"

#include "engine/host/binutils.h"

#include <stdlib.h>
#include <string.h>

#define TAG_MARK " (DW_TAG_"

static const struct {
    const char *tag;
    tc_debug_kind kind;
} kinds[] = {
    {"base_type)", TC_DEBUG_UNSIGNED},
    {"enumeration_type)", TC_DEBUG_ENUM},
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
    {"inlined_subroutine)", TC_DEBUG_CALL},
    {"GNU_call_site)", TC_DEBUG_CALL},
    {"enumerator)", TC_DEBUG_ENUMERATOR},
    {"template_type_param)", TC_DEBUG_TYPE_ARGUMENT},
};

/* By DW_AT_encoding. The rest are unsigned. */
static const tc_debug_kind base_kinds[] = {
    [2] = TC_DEBUG_BOOL, TC_DEBUG_COMPLEX, TC_DEBUG_FLOAT, TC_DEBUG_SIGNED, TC_DEBUG_SIGNED};

/* How the listing numbers an entry and those that it refers to. */
typedef struct {
    uint64_t own, type, origin;
    uint64_t file; /* see file_number */
    uint64_t depth;
} numbers;

typedef struct {
    uint64_t number;
    const char *path;
} numbered_file;

typedef struct {
    tc_arena *arena;
    size_t n_entries;
    tc_debug_entry *entries;
    numbers *numbers;
    bool is_in_line_tables;
    uint64_t line_table; /* of the unit that is being read */
    size_t n_folders, n_files;
    const char **folders;
    numbered_file *files;
} reader;

static uint64_t file_number(const reader *r, uint64_t index)
{
    return r->line_table << 32 | index;
}

/* A string may follow a remark on how it is stored. */
static const char *keep_string(const reader *r, const char *value)
{
    const char *remark_end = value[0] == '(' ? strstr(value, "): ") : NULL;
    value = remark_end ? remark_end + strlen("): ") : value;
    return tc_arena_string(r->arena, value, strlen(value));
}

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
    entry->is_const = strcmp(tag, "const_type)") == 0;
    /* clang gives pointers no size. */
    if (entry->kind == TC_DEBUG_POINTER)
        entry->size_bytes = sizeof(void *);
}

static void read_attribute(reader *r, const char *name, const char *value)
{
    tc_debug_entry *entry = &r->entries[r->n_entries - 1];
    numbers *its = &r->numbers[r->n_entries - 1];
    const uint64_t number = strtoull(value + (value[0] == '<'), NULL, 0);
    if (strcmp(name, "stmt_list") == 0)
        r->line_table = number;
    if (entry->kind == TC_DEBUG_OTHER)
        return;
    if (strcmp(name, "name") == 0) {
        entry->name = keep_string(r, value);
    } else if (strcmp(name, "linkage_name") == 0) {
        entry->symbol = keep_string(r, value);
    } else if (strcmp(name, "decl_file") == 0) {
        its->file = file_number(r, number);
    } else if (strcmp(name, "decl_line") == 0) {
        entry->line = (uint32_t)number;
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
    } else if (strcmp(name, "const_value") == 0) {
        entry->value = number;
    } else if (strcmp(name, "low_pc") == 0) {
        entry->address = number;
    } else if (strcmp(name, "declaration") == 0) {
        entry->is_declaration = true;
    } else if (strcmp(name, "encoding") == 0 && entry->kind == TC_DEBUG_UNSIGNED &&
               number < TC_COUNT(base_kinds)) {
        entry->kind = base_kinds[number];
    }
}

/* Tabs part the columns. A folder has its number and name. A file has its number, its folder's, a
 * time, a size and its name. */
static void read_line_table(reader *r, char *line)
{
    if (strncmp(line, "  Offset:", strlen("  Offset:")) == 0) {
        r->line_table = strtoull(line + strlen("  Offset:"), NULL, 0);
        r->n_folders = 0;
        r->folders = NULL;
    }
    const char *columns[5] = {""};
    size_t n_columns = 0;
    while (line && n_columns < TC_COUNT(columns))
        columns[n_columns++] = strsep(&line, "\t");
    const uint64_t index = strtoull(columns[0], NULL, 10);
    if (index && n_columns == 2 &&
        (r->folders = tc_arena_grow(r->arena, r->folders, r->n_folders, sizeof *r->folders)))
        r->folders[r->n_folders++] = columns[1];
    if (!index || n_columns != TC_COUNT(columns) || r->arena->failed ||
        !(r->files = tc_arena_grow(r->arena, r->files, r->n_files, sizeof *r->files)))
        return;
    const uint64_t folder = strtoull(columns[1], NULL, 10) - 1;
    const bool has_folder = folder < r->n_folders && columns[4][0] != '/';
    r->files[r->n_files++] =
        (numbered_file){file_number(r, index),
                        tc_arena_printf(r->arena, "%s%s%s", has_folder ? r->folders[folder] : "",
                                        has_folder ? "/" : "", columns[4])};
}

static void read_line(reader *r, char *line)
{
    r->is_in_line_tables =
        strncmp(line, "Raw dump", strlen("Raw dump")) == 0 ||
        (r->is_in_line_tables && strncmp(line, "Contents", strlen("Contents")) != 0);
    if (r->is_in_line_tables) {
        read_line_table(r, line);
        return;
    }
    const char *tag = strncmp(line, " <", 2) == 0 ? strstr(line, TAG_MARK) : NULL;
    if (tag) {
        start_entry(r, line, tag + strlen(TAG_MARK));
        return;
    }
    char *name = strstr(line, "   DW_AT_");
    const char *colon = name ? strstr(name, ": ") : NULL;
    if (!colon || r->n_entries == 0)
        return;
    name += strlen("   DW_AT_");
    name[strcspn(name, " :")] = '\0';
    read_attribute(r, name, colon + strlen(": "));
}

/* Of a struct that starts with its number. */
static int compare_numbers(const void *wanted, const void *candidate)
{
    const uint64_t a = *(const uint64_t *)wanted, b = *(const uint64_t *)candidate;
    return (a > b) - (a < b);
}

static const tc_debug_entry *find_entry(const reader *r, uint64_t number)
{
    const numbers *found =
        number ? bsearch(&number, r->numbers, r->n_entries, sizeof *found, compare_numbers) : NULL;
    return found ? &r->entries[found - r->numbers] : NULL;
}

static const char *find_file(const reader *r, uint64_t number)
{
    const numbered_file *found =
        r->files ? bsearch(&number, r->files, r->n_files, sizeof *found, compare_numbers) : NULL;
    return found ? found->path : NULL;
}

/* From the last entry back, so that the siblings of each child are already known. */
static void link_entries(const reader *r)
{
    for (size_t i = r->n_entries; i-- > 0;) {
        tc_debug_entry *entry = &r->entries[i];
        entry->type = find_entry(r, r->numbers[i].type);
        entry->origin = find_entry(r, r->numbers[i].origin);
        entry->file = find_file(r, r->numbers[i].file);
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

bool tc_debug_data_parse(char *listing, tc_arena *arena, tc_debug_data *data, tc_error *err)
{
    size_t n_tags = 0;
    for (const char *at = listing; at && (at = strstr(at, TAG_MARK)); at++)
        n_tags++;
    reader r = {.arena = arena,
                .entries = TC_NEW(arena, tc_debug_entry, n_tags),
                .numbers = TC_NEW(arena, numbers, n_tags)};
    if (!r.entries || !r.numbers)
        return tc_fail_memory(err);
    for (char *line; !arena->failed && (line = strsep(&listing, "\n"));)
        read_line(&r, line);
    link_entries(&r);
    *data = (tc_debug_data){r.n_entries, r.entries};
    return !arena->failed || tc_fail_memory(err);
}

bool tc_debug_data_list(const char *path, tc_text *listing, tc_error *err)
{
    return tc_binutils_list("readelf", "--debug-dump=info,rawline", path, listing, err);
}

bool tc_debug_data_read(const char *path, tc_arena *arena, tc_debug_data *data, tc_error *err)
{
    tc_text listing = {0};
    const bool ok = tc_debug_data_list(path, &listing, err) &&
                    tc_debug_data_parse(listing.bytes, arena, data, err);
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
