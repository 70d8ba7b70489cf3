/* Parses and writes the header of a .npy file, and puts a column-major array into row-major order.
 */
#include "engine/spec/npy.h"

#include "engine/codelet/expression.h"
#include "engine/support/phrase.h"

#include <inttypes.h>

enum { MAGIC_BYTES = 6, HEADER_BYTES_MAX = 65535, DATA_ALIGN = 64 };

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

/* Where the value of a key of the header's dict starts; "" if the key is not there. */
static const char *find_value(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    if (!at || !at[strlen(key)])
        return "";
    at = skip_spaces(at + strlen(key) + 1);
    return *at == ':' ? skip_spaces(at + 1) : "";
}

static bool parse_descr(const char *at, char descr[4])
{
    static const char known[] = " b1 i1 u1 V1 i2 u2 f2 i4 u4 f4 i8 u8 f8 ";
    if (strnlen(at, 5) < 5 || !strchr("'\"", at[0]) || at[4] != at[0] || !strchr("<>|=", at[1]))
        return false;
    memcpy(descr, at + 1, 3);
    descr[3] = '\0';
    return strstr(known, (const char[]){' ', at[2], at[3], ' ', '\0'}) != NULL;
}

static bool parse_shape(const char *at, tc_data *data)
{
    if (*at != '(')
        return false;
    data->n_elems = 1;
    for (at = skip_spaces(at + 1); *at != ')'; at = skip_spaces(at + (*at == ','))) {
        if (data->rank == TC_RANK_MAX || !tc_expression_literal(&at, &data->shape[data->rank]) ||
            data->shape[data->rank] > UINT32_MAX ||
            __builtin_mul_overflow(data->n_elems, data->shape[data->rank++], &data->n_elems))
            return false;
        at = skip_spaces(at);
    }
    return true;
}

static uint64_t column_major_index(const tc_data *data, uint64_t index)
{
    uint64_t result = 0;
    for (uint32_t dim = data->rank; dim-- > 0; index /= data->shape[dim])
        result = result * data->shape[dim] + index % data->shape[dim];
    return result;
}

static const uint8_t *reorder(const tc_data *data, size_t size, bool is_column_major,
                              bool is_big_endian, tc_arena *arena)
{
    uint8_t *ordered = tc_arena_bytes(arena, data->n_elems * size);
    for (uint64_t i = 0; ordered && i < data->n_elems; i++) {
        const uint8_t *element =
            data->file_bytes + size * (is_column_major ? column_major_index(data, i) : i);
        for (size_t byte = 0; byte < size; byte++)
            ordered[i * size + byte] = element[is_big_endian ? size - 1 - byte : byte];
    }
    return ordered;
}

bool tc_npy_parse(const char *path, const uint8_t *bytes, size_t size_bytes, tc_arena *arena,
                  tc_data *data, tc_error *err)
{
    if (size_bytes < 12 || memcmp(bytes, TC_NPY_MAGIC, MAGIC_BYTES) != 0)
        return tc_fail(err, data->at, "'%s' is not a .npy file; write it with numpy.save", path);
    const uint8_t version = bytes[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return tc_fail(err, data->at, "'%s' has .npy version %u; versions 1 to 3 can be read", path,
                       version);
    const size_t header_start = version == 1 ? 10 : 12;
    const size_t header_bytes = tc_element_get(version == 1 ? TC_USHORT : TC_UINT, bytes + 8, 0);
    if (header_bytes > TC_MIN(size_bytes - header_start, HEADER_BYTES_MAX))
        return tc_fail(err, data->at,
                       "the header of '%s' is cut short or damaged; save the file again", path);
    const char *header = tc_arena_string(arena, (const char *)bytes + header_start, header_bytes);
    if (!header)
        return tc_fail_memory(err);
    const char *descr = find_value(header, "descr");
    if (!parse_descr(descr, data->file_descr))
        return tc_fail(
            err, data->at,
            "'%s' has the dtype %.*s; save plain integers, floats or bools, and FP8 as uint8", path,
            (int)TC_MIN(strcspn(descr, ","), 16), descr);
    const char *order = find_value(header, "fortran_order");
    if (!parse_shape(find_value(header, "shape"), data) || (*order != 'T' && *order != 'F'))
        return tc_fail(err, data->at,
                       "the header of '%s' is damaged, or its shape has more than %d dimensions",
                       path, TC_RANK_MAX);
    const size_t size = (size_t)(data->file_descr[2] - '0'),
                 data_bytes = size_bytes - header_start - header_bytes;
    if (data_bytes % size != 0 || data_bytes / size != data->n_elems)
        return tc_fail(err, data->at,
                       "'%s' should hold %" PRIu64
                       " elements of %zu bytes, but has %zu bytes of data; save it again",
                       path, data->n_elems, size, data_bytes);
    data->file_bytes = bytes + header_start + header_bytes;
    if (*order == 'T' || data->file_descr[0] == '>')
        data->file_bytes = reorder(data, size, *order == 'T', data->file_descr[0] == '>', arena);
    return data->file_bytes || tc_fail_memory(err);
}

void tc_npy_put_header(tc_text *out, tc_type type, uint32_t rank, const uint64_t *shape)
{
    const uint8_t version[] = {1, 0};
    tc_phrase dict = {""};
    tc_phrase_add(&dict, "{'descr': '%s', 'fortran_order': False, 'shape': (",
                  tc_types[type].npy_descr);
    for (uint32_t dim = 0; dim < rank; dim++)
        tc_phrase_add(&dict, "%" PRIu64 ",", shape[dim]);
    tc_phrase_add(&dict, "), }");
    const size_t start = MAGIC_BYTES + sizeof version + sizeof(uint16_t);
    const uint16_t length =
        (uint16_t)(tc_round_up(start + strlen(dict.text) + 1, DATA_ALIGN) - start);
    tc_text_puts(out, TC_NPY_MAGIC);
    tc_text_append(out, version, sizeof version);
    tc_text_append(out, &length, sizeof length);
    tc_text_printf(out, "%-*s\n", length - 1, dict.text);
}
