/* The common compute state: the weights that the supervisor loads, and that every worker's AMP and
 * SLIC instructions multiply by. Unit u has the registers from 4u on, and an instruction uses one
 * column of them. All zeros is the state in which nothing has been loaded. */
#ifndef TC_ISA_CORE_COMMON_STATE_H
#define TC_ISA_CORE_COMMON_STATE_H

#include "engine/isa/core/core.h"

enum {
    TC_UNITS = TC_ACCUMULATORS / 2,
    TC_SET_UNITS = TC_UNITS / 2,
    TC_WEIGHT_COLUMNS = 4,
    TC_WEIGHTS = TC_UNITS * TC_WEIGHT_COLUMNS,
    TC_DOT_LANES_MAX = 8,
};

typedef enum { TC_UNDECODED, TC_AS_HALVES, TC_AS_F152, TC_AS_F143 } tc_dot_format;

/* A column as numbers, kept until one of its registers changes. A unit with a NaN or unknown bits
 * has zeros here, and its bit in the masks. */
typedef struct {
    tc_dot_format format;
    uint16_t unknown_units, nan_units, invalid_units;
    uint64_t digits; /* the bits that are set in any magnitude, counted from 2^-24 */
    double values[TC_DOT_LANES_MAX][TC_UNITS];
} tc_decoded_column;

typedef struct {
    tc_word weights[TC_WEIGHTS][2];
    tc_unknown_origin origins[TC_WEIGHTS];
    tc_unknown_origin address_origin; /* for $CCCSLOAD */
    /* These have a bit for each register. */
    uint64_t loaded;
    uint64_t in_use; /* by workers that have started since the last `sync` */
    struct {
        uint32_t worker, place;
    } last_uses[TC_WEIGHT_COLUMNS];
    tc_decoded_column columns[TC_WEIGHT_COLUMNS];
} tc_common_state;

/* Another vertex may have left anything in a register that this one has not loaded. */
static inline tc_word tc_weight_word(const tc_common_state *common, size_t number, size_t part)
{
    return common->loaded >> number & 1 ? common->weights[number][part] : (tc_word){0, UINT32_MAX};
}

static inline tc_unknown_origin tc_weight_origin(const tc_common_state *common, uint32_t number)
{
    return common->loaded >> number & 1 ? common->origins[number]
                                        : (tc_unknown_origin){TC_FROM_WEIGHT, number, 0};
}

/* As the manual names it, and as the instructions that load it number it. */
static inline tc_phrase tc_weight_name(uint32_t number)
{
    tc_phrase name = {""};
    tc_phrase_add(&name, "$CWEI_%u_%u (number %u)", (unsigned)number / TC_WEIGHT_COLUMNS,
                  (unsigned)number % TC_WEIGHT_COLUMNS, (unsigned)number);
    return name;
}

#endif
