/* An answer has an array for each result, or for each of its rows. An array is a byte for its form,
 * a byte that says whether a mask follows, its values, and then any mask. */
#include "engine/python/answer.h"

#include "engine/numeric/element.h"
#include "engine/numeric/real.h"

#include <inttypes.h>

/* The values have the tensor's own type, or else 64 bits. */
enum { OWN_TYPE = '=', FLOATS = 'f', SIGNED = 'i' };

typedef struct {
    tc_program *program;
    const uint8_t *next;
    size_t n_left;
    tc_phrase *why;
} reader;

static const uint8_t *take(reader *r, size_t size_bytes)
{
    if (size_bytes > r->n_left) {
        *r->why = (tc_phrase){"its answer was cut short"};
        return NULL;
    }
    r->n_left -= size_bytes;
    r->next += size_bytes;
    return r->next - size_bytes;
}

/* Only a float has an infinity on the IPU. */
static uint64_t round_once(tc_real real, const tc_tensor *tensor, bool nanoo)
{
    const tc_format format = tc_format_of(tensor->type, tensor->metadata);
    const uint64_t beyond = format.largest_code + 1;
    const uint64_t code = real.kind == TC_REAL_FINITE ? tc_real_nearest_code(real, format) : beyond;
    if (real.kind > TC_REAL_INFINITE)
        return format.nan;
    if (code < beyond || tensor->type == TC_FLOAT)
        return tc_format_pack(format, real.is_negative, TC_MIN(code, beyond));
    return nanoo || real.kind == TC_REAL_INFINITE
               ? format.nan
               : tc_format_pack(format, real.is_negative, format.largest_code);
}

static bool fit_integer(tc_real real, tc_type type, uint64_t *bits)
{
    const uint64_t limit = real.is_negative ? tc_element_lowest(type) : tc_element_highest(type);
    *bits = real.is_negative ? -real.significand : real.significand;
    return real.significand <= limit;
}

static bool convert(const reader *r, tc_tensor *tensor, uint8_t form, uint64_t index,
                    uint64_t *bits)
{
    const uint64_t given = *bits;
    const tc_type wide = form == SIGNED ? TC_LONGLONG : TC_ULONGLONG;
    const tc_real real = form == FLOATS ? tc_real_from_double(tc_f64_value(given))
                                        : tc_real_from_integer(wide, given);
    if (tc_types[tensor->type].type_class == TC_FLOATING) {
        *bits = round_once(real, tensor, r->program->fp_mode.nanoo);
        tensor->has_lost_infinity |= real.kind == TC_REAL_INFINITE && tensor->type == TC_HALF;
        return true;
    }
    if (form == FLOATS ? tc_element_from_double(tensor->type, 0, tc_f64_value(given), bits)
                       : fit_integer(real, tensor->type, bits))
        return true;
    tc_element_text value = tc_element_value(wide, 0, given);
    if (form == FLOATS)
        snprintf(value.text, sizeof value.text, "%.17g", tc_f64_value(given));
    tc_phrase_add(r->why,
                  "it returned %s for %s, which the type %s cannot hold; if the kernel rounds or "
                  "wraps it, do the same in the reference, as with np.rint or astype",
                  value.text, tc_tensor_name_element(tensor, index).text,
                  tc_types[tensor->type].name);
    return false;
}

/* A masked element is one that the reference does not write. */
static void apply_mask(const reader *r, tc_tensor *tensor, uint64_t index)
{
    if (tensor->initial)
        tc_element_set(tensor->type, tensor->expected, index,
                       tc_element_get(tensor->type, tensor->initial, index));
    else
        tc_tensor_want(tensor, r->program->arena, index, 1, TC_WANT_UNWRITTEN);
}

static bool take_array(reader *r, tc_tensor *tensor, uint64_t first, uint64_t n_elems)
{
    const uint8_t *head = take(r, 2);
    const uint32_t size = tc_type_size(tensor->type);
    const uint8_t *values = head ? take(r, n_elems * (head[0] == OWN_TYPE ? size : 8)) : NULL;
    const uint8_t *mask = values ? take(r, head[1] ? n_elems : 0) : NULL;
    if (!mask)
        return false;
    if (head[0] == OWN_TYPE)
        memcpy(tensor->expected + first * size, values, n_elems * size);
    for (uint64_t i = 0; head[0] != OWN_TYPE && i < n_elems; i++) {
        uint64_t bits = tc_element_get(TC_ULONGLONG, values, i);
        if (!convert(r, tensor, head[0], first + i, &bits))
            return false;
        tc_element_set(tensor->type, tensor->expected, first + i, bits);
    }
    for (uint64_t i = 0; head[1] && i < n_elems; i++)
        if (mask[i])
            apply_mask(r, tensor, first + i);
    return true;
}

static bool take_tensor(reader *r, tc_tensor *tensor)
{
    if (!tc_tensor_expect(tensor, r->program->arena))
        return false;
    if (!tensor->has_rows)
        return take_array(r, tensor, 0, tensor->n_elems);
    for (uint64_t row = 0, first = 0; row < tensor->n_rows; first += tensor->row_lengths[row++])
        if (!take_array(r, tensor, first, tensor->row_lengths[row]))
            return false;
    return true;
}

bool tc_python_take_answer(tc_program *program, const void *bytes, size_t size_bytes,
                           tc_phrase *why)
{
    reader r = {program, bytes, size_bytes, why};
    for (size_t i = 0; i < program->n_tensors; i++)
        if (tc_role_has_result(program->tensors[i]->role) && !take_tensor(&r, program->tensors[i]))
            return false;
    return true;
}
