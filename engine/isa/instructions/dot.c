/* A product of halves or quarters is exact as a double, and so is a sum of them unless their
 * magnitudes lie very far apart. Such a sum is made in two parts. */
#include "engine/isa/instructions/dot.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/instructions/lanes.h"
#include "engine/isa/instructions/narrow.h"

#include <float.h>
#include <math.h>

/* 64 bits as numbers. If any is a NaN or unknown, they are all zeros. */
typedef struct {
    double values[TC_DOT_LANES_MAX];
    bool is_unknown, is_nan, is_invalid;
} vector;

TC_ALWAYS_INLINE unsigned count_lanes(tc_dot_format format)
{
    return format == TC_AS_HALVES ? 4 : 8;
}

TC_ALWAYS_INLINE vector decode(tc_dot_format format, tc_word lower, tc_word upper)
{
    if (lower.unknown | upper.unknown)
        return (vector){.is_unknown = true};
    const uint64_t bits = (uint64_t)upper.bits << 32 | lower.bits;
    const tc_narrow_format *quarter = &tc_narrow_quarters[format == TC_AS_F143];
    tc_fpu fpu = {0};
    vector decoded = {0};
    TC_EACH_LANE (i, count_lanes(format)) {
        decoded.values[i] = format == TC_AS_HALVES
                                ? tc_f16_operand(&fpu, bits >> 16 * i & 0xffff)
                                : tc_narrow_read_quarter(&fpu, quarter, bits >> 8 * i & 0xff);
        decoded.is_nan |= isnan(decoded.values[i]) != 0;
    }
    return decoded.is_nan ? (vector){.is_nan = true, .is_invalid = fpu.met != 0} : decoded;
}

/* The magnitude of a half or a quarter, as a whole number of 2^-24. */
TC_ALWAYS_INLINE uint64_t digits_of(double value)
{
    return (uint64_t)(int64_t)(fabs(value) * 0x1p24);
}

/* From the highest bit that is set to the lowest. */
TC_ALWAYS_INLINE int count_places(uint64_t digits)
{
    return digits ? 64 - __builtin_clzll(digits) - __builtin_ctzll(digits) : 0;
}

__attribute__((noinline)) static void decode_column(tc_common_state *common, unsigned number,
                                                    tc_dot_format format)
{
    tc_decoded_column *column = &common->columns[number];
    *column = (tc_decoded_column){.format = format};
    for (unsigned unit = 0; unit < TC_UNITS; unit++) {
        const size_t weight = unit * TC_WEIGHT_COLUMNS + number;
        const vector decoded =
            decode(format, tc_weight_word(common, weight, 0), tc_weight_word(common, weight, 1));
        column->unknown_units |= (uint16_t)(decoded.is_unknown << unit);
        column->nan_units |= (uint16_t)(decoded.is_nan << unit);
        column->invalid_units |= (uint16_t)(decoded.is_invalid << unit);
        for (unsigned lane = 0; lane < count_lanes(format); lane++) {
            column->values[lane][unit] = decoded.values[lane];
            column->digits |= digits_of(decoded.values[lane]);
        }
    }
}

/* No sum of this input's products with a unit's weights has more significant bits than this. */
TC_ALWAYS_INLINE int bound_places(const tc_decoded_column *column, const vector *input,
                                  unsigned n_lanes)
{
    uint64_t digits = 0;
    TC_EACH_LANE (lane, n_lanes)
        digits |= digits_of(input->values[lane]);
    return count_places(digits) + count_places(column->digits) + __builtin_ctz(n_lanes);
}

/* The exact sum, or else whichever of the two doubles around it is odd, since that one rounds to a
 * float as the exact sum does. */
static double sum_in_parts(const tc_decoded_column *column, unsigned unit, const double *inputs)
{
    /* A product is a multiple of 2^-48 below 2^32. Cut at 2^-8, both parts add up exactly. */
    const double cutter = 0x1.8p44;
    double upper = 0, lower = 0, plain = -0.0;
    for (unsigned lane = 0; lane < count_lanes(column->format); lane++) {
        const double product = column->values[lane][unit] * inputs[lane];
        const double whole = product + cutter - cutter;
        upper += whole;
        lower += product - whole;
        plain += product;
    }
    const double sum = upper + lower, from_lower = sum - upper;
    const double lost = (upper - (sum - from_lower)) + (lower - from_lower);
    if (lost != 0 && !(tc_f64_bits(sum) & 1))
        return nextafter(sum, copysign(INFINITY, lost));
    return sum == plain ? plain : sum; /* the plain sum has the right sign for a zero */
}

TC_COLD static void mark_rare_units(tc_fpu *fpu, const tc_decoded_column *column, vector input,
                                    uint32_t active, tc_terms *terms)
{
    const uint32_t unknown = active & (input.is_unknown ? active : column->unknown_units);
    const uint32_t nan = active & (input.is_nan ? active : column->nan_units);
    fpu->met |= unknown ? TC_MET_UNKNOWN : 0;
    fpu->met |= input.is_invalid || active & column->invalid_units ? TC_FP_INVALID : 0;
    for (unsigned unit = 0; unit < TC_UNITS; unit++)
        if ((unknown | nan) >> unit & 1)
            terms->bits[unit] = TC_FLOAT_NAN;
    terms->unknown_units = unknown;
}

TC_ALWAYS_INLINE void add_up(const tc_decoded_column *column, const vector *input, unsigned n_lanes,
                             unsigned n_units, int n_places, double sums[TC_UNITS])
{
    if (!TC_LIKELY(n_places <= DBL_MANT_DIG)) {
        const vector copy = *input; /* so that the input can otherwise stay in registers */
        for (unsigned unit = 0; unit < n_units; unit++)
            sums[unit] = sum_in_parts(column, unit, copy.values);
        return;
    }
    for (unsigned unit = 0; unit < n_units; unit++) {
        double sum = -0.0;
        TC_EACH_LANE (lane, n_lanes)
            sum += column->values[lane][unit] * input->values[lane];
        sums[unit] = sum;
    }
}

/* Whether a float holds every sum of some of the unit's products, whatever their signs. */
static bool is_exact_in_any_order(const tc_decoded_column *column, unsigned unit,
                                  const double *inputs)
{
    double total = 0, lowest_bit = INFINITY;
    for (unsigned lane = 0; lane < count_lanes(column->format); lane++) {
        const uint64_t x = digits_of(inputs[lane]), y = digits_of(column->values[lane][unit]);
        total += (double)x * (double)y;
        if (x && y)
            lowest_bit = TC_MIN(lowest_bit, (double)(x & -x) * (double)(y & -y));
    }
    return total <= 0x1p24 * lowest_bit;
}

static void note_rounding(tc_core *core, const tc_decoded_column *column, vector input,
                          uint32_t active)
{
    for (unsigned unit = 0; unit < TC_UNITS; unit++) {
        if (active >> unit & 1 && !is_exact_in_any_order(column, unit, input.values)) {
            tc_core_note(core,
                         "an AMP or SLIC instruction added products that have more digits "
                         "than a float; tilecheck rounds their exact sum once, to the nearest "
                         "float, and an IPU may round them differently");
            return;
        }
    }
}

TC_ALWAYS_INLINE void make_dots(tc_core *core, const tc_op *op, tc_fpu *fpu, unsigned number,
                                uint32_t active, tc_terms *terms, bool is_quarter, unsigned n_units)
{
    const uint32_t formats = core->csrs[TC_CSR_FP_NFMT].bits;
    const tc_dot_format weights_format = !is_quarter                   ? TC_AS_HALVES
                                         : formats & TC_WEIGHTS_FORMAT ? TC_AS_F143
                                                                       : TC_AS_F152;
    const tc_dot_format input_format = !is_quarter                     ? TC_AS_HALVES
                                       : formats & TC_REGISTERS_FORMAT ? TC_AS_F143
                                                                       : TC_AS_F152;
    const tc_decoded_column *column = &core->tile->common.columns[number];
    if (!TC_LIKELY(column->format == weights_format))
        decode_column(&core->tile->common, number, weights_format);
    const vector input =
        decode(input_format, tc_get_part(core, op, 1, 0), tc_get_part(core, op, 1, 1));
    double sums[TC_UNITS];
    const int n_places = bound_places(column, &input, count_lanes(input_format));
    add_up(column, &input, count_lanes(input_format), n_units, n_places, sums);
    if (is_quarter)
        tc_core_use_quarter_settings(core,
                                     TC_WEIGHTS_FORMAT | TC_REGISTERS_FORMAT | TC_QUARTER_SCALE);

    /* No scale takes a sum of quarters out of the range of normal floats. */
    const float scale =
        is_quarter
            ? (float)tc_power_of_two(tc_metadata_scale((uint8_t)core->csrs[TC_CSR_FP_SCL].bits))
            : 1;
    for (unsigned unit = 0; unit < n_units; unit++)
        terms->bits[unit] = tc_f32_bits((float)sums[unit] * scale);
    if (n_places > FLT_MANT_DIG)
        note_rounding(core, column, input, active);
    if (input.is_unknown || input.is_nan || active & (column->unknown_units | column->nan_units))
        mark_rare_units(fpu, column, input, active, terms);
}

#define DOTS(name, is_quarter, n_units)                                                      \
    void name(tc_core *core, const tc_op *op, tc_fpu *fpu, unsigned column, uint32_t active, \
              tc_terms *terms)                                                               \
    {                                                                                        \
        make_dots(core, op, fpu, column, active, terms, is_quarter, n_units);                \
    }

DOTS(tc_dots_of_halves, false, TC_SET_UNITS)
DOTS(tc_dots_of_halves_twice, false, TC_UNITS)
DOTS(tc_dots_of_quarters_twice, true, TC_UNITS)
