/* The types and functions of a compiled library, as a tree of DWARF 4 entries that readelf lists.
 */
#ifndef TC_HOST_DEBUG_DATA_H
#define TC_HOST_DEBUG_DATA_H

#include "engine/support/arena.h"
#include "engine/support/error.h"
#include "engine/support/text.h"

typedef enum {
    TC_DEBUG_OTHER,
    TC_DEBUG_BOOL,
    TC_DEBUG_SIGNED,
    TC_DEBUG_UNSIGNED,
    TC_DEBUG_ENUM,
    TC_DEBUG_FLOAT,
    TC_DEBUG_COMPLEX,
    TC_DEBUG_POINTER, /* also a reference */
    TC_DEBUG_ARRAY,   /* also a vector */
    TC_DEBUG_DIMENSION,
    TC_DEBUG_STRUCT, /* also a class */
    TC_DEBUG_UNION,
    TC_DEBUG_MEMBER,    /* also a base class, which has no name */
    TC_DEBUG_TYPEDEF,   /* of `type` */
    TC_DEBUG_QUALIFIER, /* const, volatile, restrict or _Atomic, on `type` */
    TC_DEBUG_FUNCTION,
    TC_DEBUG_PARAMETER,
    TC_DEBUG_CALL, /* of `origin`; it may be inlined */
    TC_DEBUG_ENUMERATOR,
    TC_DEBUG_TYPE_ARGUMENT, /* of a template */
} tc_debug_kind;

/* What an entry does not say is 0 or NULL. A type of NULL is void. */
typedef struct tc_debug_entry tc_debug_entry;
struct tc_debug_entry {
    tc_debug_kind kind;
    bool is_declaration; /* an incomplete type, a static member, or a function's prototype */
    bool is_const;       /* of a qualifier */
    const char *name;
    const char *symbol; /* of a C++ function */
    const char *file;   /* where a function is declared, as the compiler was given it */
    uint32_t line;
    const tc_debug_entry *type;
    const tc_debug_entry *origin; /* the entry that this one is an instance or definition of */
    const tc_debug_entry *child, *sibling;
    uint64_t size_bytes;
    uint64_t offset_bits, width_bits; /* of a member; only a bit-field has a width */
    uint64_t n_elems;                 /* of a dimension */
    uint64_t value;                   /* of an enumerator */
    uint64_t address;                 /* of a function's code, in the file */
};

typedef struct {
    size_t n_entries;
    const tc_debug_entry *entries;
} tc_debug_data;

/* The entries live in the arena. A file with no debug data has none. */
bool tc_debug_data_read(const char *path, tc_arena *arena, tc_debug_data *data, tc_error *err);
/* Its two steps. Parsing overwrites the listing. */
bool tc_debug_data_list(const char *path, tc_text *listing, tc_error *err);
bool tc_debug_data_parse(char *listing, tc_arena *arena, tc_debug_data *data, tc_error *err);

/* The type behind typedefs and qualifiers. */
const tc_debug_entry *tc_debug_plain(const tc_debug_entry *type);
/* 0 for void, an incomplete type and a flexible array. */
uint64_t tc_debug_size_bytes(const tc_debug_entry *type);

/* Whether it is a bool, an integer or an enum. */
static inline bool tc_debug_is_integer(tc_debug_kind kind)
{
    return kind >= TC_DEBUG_BOOL && kind <= TC_DEBUG_ENUM;
}

static inline bool tc_debug_is_stored_member(const tc_debug_entry *entry)
{
    return entry->kind == TC_DEBUG_MEMBER && !entry->is_declaration;
}

#endif
