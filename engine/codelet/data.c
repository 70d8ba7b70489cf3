/* Encodes a spec's values as elements of a tensor's type. */
#include "engine/codelet/data.h"

#include "engine/codelet/expression.h"
#include "engine/codelet/param.h"
#include "engine/numeric/element.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* A number exactly: doubles cannot hold every 64-bit integer. */
typedef struct {
    bool is_integer, is_negative;
    uint64_t magnitude;
    double real;
} number;

static number from_integer(int64_t value)
{
    return (number){true, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, (double)value};
}

static bool parse_number(const char *text, number *out)
{
    const bool is_negative = *text == '-';
    const char *rest = text + (is_negative || *text == '+'), *end = rest;
    uint64_t magnitude;
    int64_t whole;
    if (tc_expression_literal(&end, &magnitude) && !*end) {
        *out = (number){true, is_negative, magnitude,
                        is_negative ? -(double)magnitude : (double)magnitude};
    } else if (!tc_expression_evaluate(text, &whole)) {
        *out = from_integer(whole);
    } else if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        *out = from_integer(tolower((uint8_t)*text) == 't');
    } else {
        rest += rest[0] == '.' && isalpha((uint8_t)rest[1]); /* YAML's .inf and .nan */
        char *real_end;
        const double real = strtod(rest, &real_end);
        *out = (number){.real = is_negative ? -real : real};
        const bool overflowed = isinf(real) && !isalpha((uint8_t)*rest);
        return real_end != rest && !*real_end && !signbit(real) && !overflowed;
    }
    return true;
}

bool tc_data_is_number(const char *text, bool *is_integer)
{
    number value;
    const bool is_number = parse_number(text, &value);
    *is_integer = value.is_integer;
    return is_number;
}

static bool encode_number(number value, tc_type type, uint8_t metadata, uint64_t *bits)
{
    if (!value.is_integer || tc_type_size(type) < 8)
        return tc_element_from_double(type, metadata, value.real, bits);
    *bits = value.is_negative ? -value.magnitude : value.magnitude;
    if (type == TC_ULONGLONG)
        return !value.is_negative || !value.magnitude;
    return value.magnitude <= (uint64_t)INT64_MAX + value.is_negative;
}

static const char *advice_for(tc_type type)
{
    return tc_types[type].type_class == TC_FLOATING
               ? "give a number within its range, or {bits: [...]}"
               : "give a whole number within its range, or {bits: [...]}";
}

bool tc_data_encode_scalar(const tc_node *scalar, tc_type type, uint8_t metadata, uint64_t *bits,
                           tc_error *err)
{
    number value;
    if (scalar->kind != TC_NODE_SCALAR)
        return tc_fail(err, scalar->at, "expected one %s value, not a list or mapping",
                       tc_types[type].name);
    if (!parse_number(scalar->text, &value))
        return tc_fail(err, scalar->at,
                       "'%.80s' is not a number; write one such as 3, -1.5, 1e-3, inf or nan",
                       scalar->text);
    if (!encode_number(value, type, metadata, bits))
        return tc_fail(err, scalar->at, "%s cannot hold %.80s; %s", tc_types[type].name,
                       scalar->text, advice_for(type));
    return true;
}

static bool encode_bits(const tc_node *scalar, tc_type type, uint64_t *bits, tc_error *err)
{
    const uint64_t most = UINT64_MAX >> (64 - 8 * tc_type_size(type));
    number value;
    if (!parse_number(scalar->text, &value) || !value.is_integer || value.is_negative ||
        value.magnitude > most)
        return tc_fail(err, scalar->at, "'%.80s' is not a bit pattern of %s; give 0 to 0x%" PRIx64,
                       scalar->text, tc_types[type].name, most);
    *bits = value.magnitude;
    return true;
}

static bool encode_element(const tc_data *data, const tc_node *scalar, tc_type type,
                           uint8_t metadata, uint64_t *bits, tc_want *want, tc_error *err)
{
    const char *text = scalar->text;
    if (strcasecmp(text, "null") == 0 || strcmp(text, "~") == 0) {
        *want = TC_WANT_UNWRITTEN;
        return true;
    }
    if (strcasecmp(text + (*text == '.'), "nan") == 0 && tc_types[type].type_class == TC_FLOATING) {
        *want = TC_WANT_ANY_NAN;
        *bits = tc_element_nan(type);
        return true;
    }
    return data->is_bits ? encode_bits(scalar, type, bits, err)
                         : tc_data_encode_scalar(scalar, type, metadata, bits, err);
}

static number file_element(const tc_data *data, size_t index)
{
    const size_t size = (size_t)(data->file_descr[2] - '0');
    uint64_t bits = 0;
    memcpy(&bits, data->file_bytes + index * size, size);
    if (data->file_descr[1] == 'i')
        return from_integer((int64_t)(bits << (64 - 8 * size)) >> (64 - 8 * size));
    if (data->file_descr[1] != 'f')
        return (number){true, false, bits, (double)bits};
    number value = {
        .real = tc_element_to_double(size == 2 ? TC_HALF : TC_FLOAT, 0, size == 8 ? 0 : bits)};
    if (size == 8)
        memcpy(&value.real, &bits, sizeof bits);
    return value;
}

/* A file of the tensor's own type gives its bits; any other gives values. */
static bool encode_file(const tc_data *data, tc_type type, uint8_t metadata, uint8_t *values,
                        tc_error *err)
{
    const bool is_opaque = tc_data_is_opaque(data);
    if (strcmp(data->file_descr + 1, tc_types[type].npy_descr + 1) == 0 ||
        (is_opaque && type == TC_QUARTER)) {
        memcpy(values, data->file_bytes, data->n_elems * tc_type_size(type));
        return true;
    }
    if (is_opaque)
        return tc_fail(err, data->at, "the file holds raw bytes, but '%s' is %s; save it as '%s'",
                       data->tensor, tc_types[type].name, tc_types[type].npy_descr);
    for (size_t i = 0; i < data->n_elems; i++) {
        uint64_t bits;
        if (!encode_number(file_element(data, i), type, metadata, &bits))
            return tc_fail(err, data->at,
                           "element %zu of the file is %.17g, which %s cannot hold; change the "
                           "value or the type",
                           i, file_element(data, i).real, tc_types[type].name);
        tc_element_set(type, values, i, bits);
    }
    return true;
}

bool tc_data_encode(const tc_data *data, tc_type type, uint8_t metadata, uint8_t *values,
                    uint8_t *wants, tc_error *err)
{
    if (wants)
        memset(wants, TC_WANT_VALUE, data->n_elems);
    if (data->file_bytes)
        return encode_file(data, type, metadata, values, err);
    for (size_t i = 0; i < data->n_elems; i++) {
        uint64_t bits = 0;
        tc_want want = TC_WANT_VALUE;
        if (!encode_element(data, data->scalars[i], type, metadata, &bits, &want, err))
            return false;
        if (wants)
            wants[i] = (uint8_t)want;
        else if (want == TC_WANT_UNWRITTEN)
            return tc_fail(err, data->scalars[i]->at,
                           "an input needs a value here; null is for 'expect'");
        tc_element_set(type, values, i, bits);
    }
    return true;
}

const tc_param tc_tolerance_keys[TC_TOLERANCE_KEY_COUNT] = {
    {.name = "ulp", .kind = TC_PARAM_INT, .fallback = "0", .help = "units in the last place"},
    {.name = "rel",
     .kind = TC_PARAM_REAL,
     .fallback = "0",
     .help = "a fraction of the expected value"},
    {.name = "abs", .kind = TC_PARAM_REAL, .fallback = "0", .help = "an absolute difference"},
};

bool tc_tolerance_parse(const tc_node *map, tc_arena *arena, tc_tolerance *tolerance, tc_error *err)
{
    tc_value values[TC_TOLERANCE_KEY_COUNT];
    if (!tc_params_parse_map(tc_tolerance_keys, TC_TOLERANCE_KEY_COUNT, map, "'tolerance'", arena,
                             values, err))
        return false;
    for (size_t i = 0; i < TC_TOLERANCE_KEY_COUNT; i++)
        if (values[i].real < 0)
            return tc_fail(err, values[i].at, "'%s' cannot be negative; give 0 or more",
                           tc_tolerance_keys[i].name);
    *tolerance = (tc_tolerance){true, (uint64_t)values[0].number, values[1].real, values[2].real};
    return true;
}
