/* A product of halves or quarters is exact as a double, and so is a sum of them unless their
 * magnitudes lie very far apart. Such a sum is made in two parts. */
#include "engine/isa/instructions/dot.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/instructions/lanes.h"
#include "engine/isa/instructions/narrow.h"

#include <math.h>

enum { WEIGHTS_ARE_F143 = 1, INPUTS_ARE_F143 = 2 }; /* in $FP_NFMT */

/* 64 bits as numbers. If any is a NaN or unknown, they are all zeros. */
typedef struct {
    double values[TC_DOT_LANES_MAX];
    bool is_unknown, is_nan, is_invalid;
} vector;

static const tc_magnitudes no_magnitudes = {0x1p16, 0};

TC_ALWAYS_INLINE unsigned count_lanes(tc_dot_format format)
{
    return format == TC_AS_HALVES ? 4 : 8;
}

TC_ALWAYS_INLINE uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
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

TC_ALWAYS_INLINE void include(tc_magnitudes *magnitudes, double value)
{
    const double size = fabs(value);
    magnitudes->greatest = TC_MAX(magnitudes->greatest, size);
    magnitudes->least = size == 0 ? magnitudes->least : TC_MIN(magnitudes->least, size);
}

__attribute__((noinline)) static void decode_column(tc_common_state *common, unsigned number,
                                                    tc_dot_format format)
{
    tc_decoded_column *column = &common->columns[number];
    *column = (tc_decoded_column){.format = format, .magnitudes = no_magnitudes};
    for (unsigned unit = 0; unit < TC_UNITS; unit++) {
        const size_t weight = unit * TC_WEIGHT_COLUMNS + number;
        const vector decoded =
            decode(format, tc_weight_word(common, weight, 0), tc_weight_word(common, weight, 1));
        column->unknown_units |= (uint16_t)(decoded.is_unknown << unit);
        column->nan_units |= (uint16_t)(decoded.is_nan << unit);
        column->invalid_units |= (uint16_t)(decoded.is_invalid << unit);
        for (unsigned lane = 0; lane < count_lanes(format); lane++) {
            column->values[lane][unit] = decoded.values[lane];
            include(&column->magnitudes, decoded.values[lane]);
        }
    }
}

/* Of a double's 53 bits, a product of halves takes 22 and the carries take 2. Quarters take fewer.
 */
TC_ALWAYS_INLINE bool sums_fit_double(tc_magnitudes x, tc_magnitudes y)
{
    return x.greatest * y.greatest <= 0x1p29 * (x.least * y.least);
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
    if (lost != 0 && !(bits_of(sum) & 1))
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
                             unsigned n_units, double sums[TC_UNITS])
{
    tc_magnitudes magnitudes = no_magnitudes;
    TC_EACH_LANE (lane, n_lanes)
        include(&magnitudes, input->values[lane]);
    if (!TC_LIKELY(sums_fit_double(magnitudes, column->magnitudes))) {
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

static void note_rounding(tc_core *core, const double *sums, unsigned n_units, uint32_t active)
{
    unsigned unit = 0;
    while (unit < n_units && !(active >> unit & 1 && (float)sums[unit] != sums[unit]))
        unit++;
    if (unit < n_units)
        tc_core_note(core, "an AMP or SLIC instruction added its products inexactly; tilecheck "
                           "rounds their sum once, to the nearest float, and an IPU's last bits "
                           "may differ");
}

TC_ALWAYS_INLINE void make_dots(tc_core *core, const tc_op *op, tc_fpu *fpu, unsigned number,
                                uint32_t active, tc_terms *terms, bool is_quarter, unsigned n_units)
{
    const uint32_t formats = core->csrs[TC_CSR_FP_NFMT].bits;
    const tc_dot_format weights_format = !is_quarter                  ? TC_AS_HALVES
                                         : formats & WEIGHTS_ARE_F143 ? TC_AS_F143
                                                                      : TC_AS_F152;
    const tc_dot_format input_format = !is_quarter                 ? TC_AS_HALVES
                                       : formats & INPUTS_ARE_F143 ? TC_AS_F143
                                                                   : TC_AS_F152;
    const tc_decoded_column *column = &core->tile->common.columns[number];
    if (!TC_LIKELY(column->format == weights_format))
        decode_column(&core->tile->common, number, weights_format);
    const vector input =
        decode(input_format, tc_get_part(core, op, 1, 0), tc_get_part(core, op, 1, 1));
    double sums[TC_UNITS];
    add_up(column, &input, count_lanes(input_format), n_units, sums);

    /* No scale takes a sum of quarters out of the range of normal floats. */
    const float scale =
        is_quarter
            ? (float)tc_power_of_two(tc_metadata_scale((uint8_t)core->csrs[TC_CSR_FP_SCL].bits))
            : 1;
    uint64_t lost = 0;
    for (unsigned unit = 0; unit < n_units; unit++) {
        terms->bits[unit] = tc_f32_bits((float)sums[unit] * scale);
        lost |= bits_of((float)sums[unit]) ^ bits_of(sums[unit]);
    }
    if (lost)
        note_rounding(core, sums, n_units, active);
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
