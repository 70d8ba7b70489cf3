/* Which types of C suit which element types. */
#include "engine/compile/c_struct.h"

static bool is_floating(tc_type type)
{
    return tc_types[type].type_class == TC_FLOATING;
}

/* Of one size. half and quarter match the integers that store them. */
static tc_fit fit_number(tc_c_type declared, tc_type type)
{
    const bool is_float = declared.kind == TC_DEBUG_FLOAT;
    if (is_float == is_floating(type))
        return TC_FIT_RIGHT;
    if (declared.size_bytes <= 2)
        return declared.kind == TC_DEBUG_BOOL || type == TC_BOOL ? TC_FIT_WRONG : TC_FIT_RIGHT;
    /* No element type is a double, so its bits are the only way to give one. */
    return declared.size_bytes == sizeof(double) ? TC_FIT_DOUBTFUL : TC_FIT_WRONG;
}

static bool has_other_sign(tc_c_type declared, tc_type type)
{
    const tc_type_class its = tc_types[type].type_class;
    return (declared.kind == TC_DEBUG_SIGNED && its == TC_UNSIGNED) ||
           (declared.kind == TC_DEBUG_UNSIGNED && its == TC_SIGNED);
}

tc_fit tc_c_member_fit_value(const tc_c_member *member, const tc_field *field)
{
    const tc_c_type declared = member->type;
    const uint32_t size_bytes = tc_type_size(field->type);
    const bool has_top_bit = field->bits >> (8 * size_bytes - 1) & 1;
    if (declared.kind == TC_DEBUG_POINTER)
        return size_bytes == declared.size_bytes && field->bits == 0 ? TC_FIT_RIGHT : TC_FIT_WRONG;
    /* The device's 32 bits will do, as the padding behind them is zero. */
    if (declared.is_long && (field->type == TC_UINT || (field->type == TC_INT && !has_top_bit)))
        return TC_FIT_RIGHT;
    if (size_bytes != declared.size_bytes || (declared.kind == TC_DEBUG_BOOL && field->bits > 1) ||
        (declared.kind != TC_DEBUG_FLOAT && !tc_debug_is_integer(declared.kind)))
        return TC_FIT_WRONG;
    return has_other_sign(declared, field->type) && has_top_bit ? TC_FIT_DOUBTFUL
                                                                : fit_number(declared, field->type);
}

tc_fit tc_c_type_fit_elements(tc_c_type pointee, tc_type type)
{
    const uint32_t size_bytes = tc_type_size(type);
    const bool is_integer = tc_debug_is_integer(pointee.kind);
    if (pointee.kind == TC_DEBUG_POINTER)
        return TC_FIT_WRONG;
    if (pointee.is_byte || (!is_integer && pointee.kind != TC_DEBUG_FLOAT))
        return TC_FIT_RIGHT;
    /* Kernels move several elements in a word. A long is one only on this host. */
    if (pointee.size_bytes > size_bytes)
        return pointee.is_long && !pointee.is_in_array && pointee.size_bytes == 2 * size_bytes &&
                       !is_floating(type)
                   ? TC_FIT_DOUBTFUL
               : is_integer || pointee.is_in_array ? TC_FIT_RIGHT
                                                   : TC_FIT_WRONG;
    /* Kernels also work on the bits of floats. */
    if (pointee.kind == TC_DEBUG_UNSIGNED && type == TC_FLOAT)
        return TC_FIT_DOUBTFUL;
    if (pointee.size_bytes < size_bytes)
        return TC_FIT_WRONG;
    return has_other_sign(pointee, type) ? TC_FIT_DOUBTFUL : fit_number(pointee, type);
}
