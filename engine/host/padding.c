/* Works out which bytes of a library's structs are padding, and remembers the structs that have
 * some. */
#include "engine/host/padding.h"

#include "engine/host/debug_data.h"

#include <dlfcn.h>
#include <string.h>

/* No tile holds a larger one. */
enum { STRUCT_BYTES_MAX = 1 << 20 };

typedef struct padded_struct {
    const struct padded_struct *next;
    size_t size_bytes;
    const uint8_t *is_data;
} padded_struct;

typedef struct known_library {
    const struct known_library *next;
    const char *path;
    const padded_struct *structs;
} known_library;

static tc_arena lasting;
static const known_library *known_libraries;

static bool mark_data(const tc_debug_entry *type, uint8_t *is_data, tc_arena *scratch);

static bool mark_member(const tc_debug_entry *member, uint8_t *is_data, size_t size_bytes,
                        tc_arena *scratch)
{
    const uint64_t first = member->offset_bits / 8;
    const uint64_t end = member->width_bits
                             ? tc_ceil_div(member->offset_bits + member->width_bits, 8)
                             : first + tc_debug_size_bytes(member->type);
    if (first > end || end > size_bytes)
        return false;
    if (!member->width_bits)
        return mark_data(member->type, is_data + first, scratch);
    memset(is_data + first, true, end - first);
    return true;
}

static bool mark_union(const tc_debug_entry *type, uint8_t *is_data, tc_arena *scratch)
{
    memset(is_data, true, type->size_bytes);
    for (const tc_debug_entry *it = type->child; it; it = it->sibling) {
        if (!tc_debug_is_stored_member(it))
            continue;
        uint8_t *is_in_member = TC_NEW(scratch, uint8_t, type->size_bytes);
        if (!is_in_member || !mark_member(it, is_in_member, type->size_bytes, scratch))
            return false;
        for (size_t i = 0; i < type->size_bytes; i++)
            is_data[i] &= is_in_member[i];
    }
    return true;
}

static bool mark_array(const tc_debug_entry *type, uint8_t *is_data, tc_arena *scratch)
{
    const uint64_t size_bytes = tc_debug_size_bytes(type), step = tc_debug_size_bytes(type->type);
    for (uint64_t at = 0; step && at + step <= size_bytes; at += step)
        if (!mark_data(type->type, is_data + at, scratch))
            return false;
    return true;
}

/* False if the type holds a pointer, or something that the debug data does not describe. */
static bool mark_data(const tc_debug_entry *type, uint8_t *is_data, tc_arena *scratch)
{
    type = tc_debug_plain(type);
    switch (type && !type->is_declaration ? type->kind : TC_DEBUG_OTHER) {
    case TC_DEBUG_BOOL:
    case TC_DEBUG_SIGNED:
    case TC_DEBUG_UNSIGNED:
    case TC_DEBUG_ENUM:
    case TC_DEBUG_FLOAT:
    case TC_DEBUG_COMPLEX:
        memset(is_data, true, type->size_bytes);
        /* No tile has the host's long double. This leaves out max_align_t, which C++ brings in. */
        return type->kind != TC_DEBUG_FLOAT || type->size_bytes <= sizeof(double);
    case TC_DEBUG_ARRAY:
        return mark_array(type, is_data, scratch);
    case TC_DEBUG_UNION:
        return mark_union(type, is_data, scratch);
    case TC_DEBUG_STRUCT:
        for (const tc_debug_entry *it = type->child; it; it = it->sibling)
            if (tc_debug_is_stored_member(it) &&
                !mark_member(it, is_data, type->size_bytes, scratch))
                return false;
        return true;
    default:
        return false;
    }
}

static const padded_struct *add_if_padded(const padded_struct *structs, const tc_debug_entry *type)
{
    const size_t size_bytes = type->size_bytes;
    tc_arena scratch = {0};
    uint8_t *is_data = TC_NEW(&scratch, uint8_t, size_bytes);
    /* An empty class is all padding, and would explain any hole. */
    if (is_data && mark_data(type, is_data, &scratch) && memchr(is_data, true, size_bytes) &&
        memchr(is_data, false, size_bytes)) {
        const padded_struct found = {structs, size_bytes,
                                     tc_arena_copy(&lasting, is_data, size_bytes)};
        const padded_struct *kept = tc_arena_copy(&lasting, &found, sizeof found);
        structs = kept && found.is_data ? kept : structs;
    }
    lasting.failed |= scratch.failed;
    tc_arena_free(&scratch);
    return structs;
}

static const padded_struct *structs_of(const char *path)
{
    for (const known_library *known = known_libraries; known; known = known->next)
        if (strcmp(known->path, path) == 0)
            return known->structs;
    known_library found = {known_libraries, tc_arena_string(&lasting, path, strlen(path)), NULL};
    tc_arena scratch = {0};
    tc_debug_data data = {0};
    tc_error err;
    const bool is_read = tc_debug_data_read(path, &scratch, &data, &err);
    lasting.failed |= !is_read && err.is_out_of_memory;
    for (size_t i = 0; is_read && i < data.n_entries; i++)
        if (data.entries[i].kind == TC_DEBUG_STRUCT &&
            data.entries[i].size_bytes <= STRUCT_BYTES_MAX)
            found.structs = add_if_padded(found.structs, &data.entries[i]);
    tc_arena_free(&scratch);
    const known_library *kept = tc_arena_copy(&lasting, &found, sizeof found);
    known_libraries = kept && found.path ? kept : known_libraries;
    return found.structs;
}

static bool explains(const padded_struct *candidate, const uint8_t *is_hole, tc_interval part,
                     size_t size_bytes)
{
    if (size_bytes % candidate->size_bytes != 0)
        return false;
    for (size_t i = part.start; i < part.end; i++)
        if (is_hole[i - part.start] && candidate->is_data[i % candidate->size_bytes])
            return false;
    return true;
}

bool tc_padding_explains(const tc_image *image, const uint8_t *is_hole, tc_interval part,
                         size_t size_bytes)
{
    Dl_info library;
    if (!image || image == tc_image_of_built_ins() ||
        !dladdr(tc_extent_pointer(image->whole), &library))
        return false;
    for (const padded_struct *it = structs_of(library.dli_fname); it; it = it->next)
        if (explains(it, is_hole, part, size_bytes))
            return true;
    return false;
}

bool tc_padding_ran_out_of_memory(void)
{
    return lasting.failed;
}
