/* The 13 element types. This list is the only place that defines them. */
#ifndef TILECHECK_TYPES_H
#define TILECHECK_TYPES_H

#include <stdint.h>

/* Traces store the row number, so rows are only ever appended.
 *  id  spec name  alias  bytes  class  .npy descr  C++ name */
#define TC_TYPES(X)                                                           \
    X(BOOL, "bool", NULL, 1, BOOLEAN, "|b1", "bool")                          \
    X(CHAR, "char", NULL, 1, SIGNED, "|i1", "char")                           \
    X(SCHAR, "schar", NULL, 1, SIGNED, "|i1", "signed char")                  \
    X(UCHAR, "uchar", NULL, 1, UNSIGNED, "|u1", "unsigned char")              \
    X(SHORT, "short", NULL, 2, SIGNED, "<i2", "short")                        \
    X(USHORT, "ushort", NULL, 2, UNSIGNED, "<u2", "unsigned short")           \
    X(INT, "int", NULL, 4, SIGNED, "<i4", "int")                              \
    X(UINT, "uint", "unsigned", 4, UNSIGNED, "<u4", "unsigned int")           \
    X(LONGLONG, "longlong", NULL, 8, SIGNED, "<i8", "long long")              \
    X(ULONGLONG, "ulonglong", NULL, 8, UNSIGNED, "<u8", "unsigned long long") \
    X(QUARTER, "quarter", NULL, 1, FLOATING, "|u1", "quarter")                \
    X(HALF, "half", "float16", 2, FLOATING, "<f2", "half")                    \
    X(FLOAT, "float", "float32", 4, FLOATING, "<f4", "float")

#define TC_TYPE_AS_ENUM(id, name, alias, bytes, class_, npy, cxx) TC_##id,
typedef enum { TC_TYPES(TC_TYPE_AS_ENUM) TC_TYPE_COUNT } tc_type;

#define TC_TYPE_AS_SIZE(id, name, alias, bytes, class_, npy, cxx) | (uint64_t)(bytes) << 4 * TC_##id
static inline uint32_t tc_type_size(tc_type type)
{
    /* A nibble a type, not an array, so that a kernel makes no load to ask. */
    return (uint32_t)((0 TC_TYPES(TC_TYPE_AS_SIZE)) >> 4 * (unsigned)type) & 15;
}

/* A quarter tensor's metadata byte: bit 7 is the format, bits 5..0 the scale (-32..31). */
enum { TC_F152 = 0x00, TC_F143 = 0x80 };
#define TC_METADATA(format, scale) ((uint8_t)((format) | ((scale)&0x3f)))

/* A conversion between element types. Metadata matters only on a quarter side. */
typedef struct {
    uint8_t from, to; /* tc_type */
    uint8_t from_metadata, to_metadata;
} tc_conversion;

#endif
