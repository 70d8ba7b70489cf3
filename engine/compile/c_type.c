/* Classifies and spells types by their entries and their names. */
#include "engine/compile/c_type.h"

bool tc_c_type_is_called(const tc_debug_entry *type, const char *name)
{
    return type->name && strcmp(type->name, name) == 0;
}

bool tc_c_type_has_in_name(const tc_debug_entry *type, const char *part)
{
    for (const tc_debug_entry *plain = tc_debug_plain(type); type;
         type = type == plain ? NULL : type->type)
        if (type->name && strstr(type->name, part))
            return true;
    return false;
}

uint64_t tc_c_type_narrow_float_bytes(const tc_debug_entry *type)
{
    const uint64_t size_bytes = tc_debug_size_bytes(type);
    for (const tc_debug_entry *plain = tc_debug_plain(type); type;
         type = type == plain ? NULL : type->type)
        if ((size_bytes == 2 &&
             (tc_c_type_is_called(type, "half") || tc_c_type_is_called(type, "IeeeHalf"))) ||
            (size_bytes == 1 && tc_c_type_is_called(type, "quarter")))
            return size_bytes;
    return 0;
}

tc_c_type tc_c_type_classify(const tc_debug_entry *type)
{
    const tc_debug_entry *plain = tc_debug_plain(type);
    if (!plain)
        return (tc_c_type){0};
    if (tc_c_type_narrow_float_bytes(type))
        return (tc_c_type){.kind = TC_DEBUG_FLOAT,
                           .size_bytes = tc_c_type_narrow_float_bytes(type)};
    if (plain->kind == TC_DEBUG_ARRAY) {
        tc_c_type element = tc_c_type_classify(plain->type);
        element.is_in_array = true;
        return element;
    }
    if (plain->kind == TC_DEBUG_COMPLEX)
        return (tc_c_type){TC_DEBUG_FLOAT, plain->size_bytes / 2, .is_in_array = true};
    const bool is_integer = tc_debug_is_integer(plain->kind);
    return (tc_c_type){
        .kind = plain->kind,
        .size_bytes = plain->size_bytes,
        .is_long = is_integer && plain->size_bytes == 8 && tc_c_type_has_in_name(plain, "long") &&
                   !tc_c_type_has_in_name(plain, "long long") && !tc_c_type_has_in_name(type, "64"),
        .is_address = is_integer && tc_c_type_has_in_name(type, "intptr_t"),
        .is_byte = tc_c_type_is_called(plain, "char") ||
                   tc_c_type_is_called(plain, "unsigned char") ||
                   tc_c_type_is_called(plain, "byte")};
}

tc_type tc_c_type_number(const tc_debug_entry *type)
{
    static const tc_type by_size[][9] = {
        [TC_DEBUG_BOOL] = {[1] = TC_BOOL},
        [TC_DEBUG_SIGNED] = {[1] = TC_SCHAR, [2] = TC_SHORT, [4] = TC_INT, [8] = TC_LONGLONG},
        [TC_DEBUG_UNSIGNED] = {[1] = TC_UCHAR, [2] = TC_USHORT, [4] = TC_UINT, [8] = TC_ULONGLONG},
        [TC_DEBUG_FLOAT] = {[1] = TC_QUARTER, [2] = TC_HALF, [4] = TC_FLOAT}};
    const tc_debug_entry *plain = tc_debug_plain(type);
    if (plain && (plain->kind == TC_DEBUG_ENUM || plain->kind == TC_DEBUG_ARRAY))
        return tc_c_type_number(plain->type);
    const tc_c_type its = tc_c_type_classify(type);
    const uint64_t size_bytes = its.is_long && !its.is_address ? 4 : its.size_bytes;
    const bool is_number = its.kind == TC_DEBUG_FLOAT
                               ? size_bytes <= 4 && !its.is_in_array
                               : tc_debug_is_integer(its.kind) && size_bytes <= 8;
    return !plain || !is_number                 ? TC_TYPE_COUNT
           : tc_c_type_is_called(plain, "char") ? TC_CHAR
                                                : by_size[its.kind][size_bytes];
}

const char *tc_c_type_spell(const tc_debug_entry *type, tc_arena *arena)
{
    if (!type)
        return "void";
    if (type->name)
        return type->kind == TC_DEBUG_STRUCT && !tc_c_type_narrow_float_bytes(type)
                   ? tc_arena_printf(arena, "struct %s", type->name)
                   : tc_arena_printf(arena, "%s",
                                     tc_c_type_is_called(type, "IeeeHalf") ? "half" : type->name);
    if (type->kind == TC_DEBUG_QUALIFIER)
        return tc_c_type_spell(type->type, arena);
    if (type->kind != TC_DEBUG_POINTER && type->kind != TC_DEBUG_ARRAY)
        return type->kind == TC_DEBUG_ENUM     ? "enum"
               : type->kind == TC_DEBUG_UNION  ? "union"
               : type->kind == TC_DEBUG_STRUCT ? "struct"
                                               : "function";
    const char *inner = tc_c_type_spell(type->type, arena);
    return inner ? tc_arena_printf(arena, type->kind == TC_DEBUG_ARRAY ? "%s[]" : "%s *", inner)
                 : NULL;
}
