/* Reads the operands that the sanitizer passes, and words the finding. */
#include "engine/host/undefined.h"

#include "engine/host/launch.h"
#include "engine/host/running.h"
#include "engine/host/stand_in.h"

#include <inttypes.h>

/* The sanitizer's layouts. An operand of up to 64 bits comes as its bit pattern. */
typedef struct {
    uint16_t kind,
        info; /* an integer's info is log2 of its bits, times 2, plus 1 if it is signed */
    char name[];
} type;

typedef struct {
    const char *file;
    uint32_t line, column;
    const type *first, *second;
} operation;

static uint32_t integer_bits(const type *of)
{
    return 1u << (of->info >> 1);
}

static int64_t integer_value(const type *of, uint64_t bits)
{
    const uint32_t spare = of->info & 1 ? 64 - TC_MIN(integer_bits(of), 64) : 0;
    return (int64_t)(bits << spare) >> spare;
}

static double float_value(const type *of, uint64_t bits)
{
    const union {
        uint64_t bits;
        float narrow;
        double wide;
    } number = {bits};
    return of->info == 32 ? number.narrow : number.wide;
}

TC_RUNTIME(void, __ubsan_handle_float_cast_overflow, (const operation *cast, uint64_t bits))
{
    if (tc_host_repeats(TC_UNDEFINED_BEHAVIOUR, TC_CALLER))
        return;
    tc_phrase value = {"a value"};
    if (cast->first->info == 32 || cast->first->info == 64) {
        value = (tc_phrase){""};
        tc_phrase_add(&value, "%.9g", float_value(cast->first, bits));
    }
    tc_host_report(TC_UNDEFINED_BEHAVIOUR, TC_CALLER,
                   "converts %s to %s, which cannot hold it; each processor gives another result, "
                   "so clamp the value first, or use tc_convert_value for the IPU's own",
                   value.text, cast->second->name);
}

TC_RUNTIME(void, __ubsan_handle_shift_out_of_bounds,
           (const operation *shift, uint64_t shifted, uint64_t count))
{
    (void)shifted;
    if (!tc_host_repeats(TC_UNDEFINED_BEHAVIOUR, TC_CALLER))
        tc_host_report(
            TC_UNDEFINED_BEHAVIOUR, TC_CALLER,
            "shifts a value of %" PRIu32 " bits by %" PRId64
            "; each processor gives another result, so keep the count from 0 to %" PRIu32,
            integer_bits(shift->first), integer_value(shift->second, count),
            integer_bits(shift->first) - 1);
}

TC_RUNTIME(void, __ubsan_handle_invalid_builtin, (void))
{
    if (!tc_host_repeats(TC_UNDEFINED_BEHAVIOUR, TC_CALLER))
        tc_host_report(TC_UNDEFINED_BEHAVIOUR, TC_CALLER,
                       "counts the leading or trailing zeros of 0; each processor gives another "
                       "result, so test for 0 first");
}

/* x86-64 cannot go on from here, so no host does. */
TC_RUNTIME(void, __ubsan_handle_divrem_overflow,
           (const operation *division, uint64_t dividend, uint64_t divisor))
{
    tc_phrase why = {""};
    tc_phrase_add(&why, "it divides the integer %" PRId64 " by %s",
                  integer_value(division->first, dividend),
                  divisor ? "-1, which overflows" : "zero");
    tc_launch_fail(why.text, TC_CALLER);
}

TC_RUNTIME(void, __ubsan_handle_out_of_bounds, (const operation *indexing, uint64_t index))
{
    tc_phrase why = {""};
    tc_phrase_add(&why, "it uses the index %" PRId64 ", which is outside an array of type %s",
                  integer_value(indexing->second, index), indexing->first->name);
    tc_launch_fail(why.text, TC_CALLER);
}

/* Only C++ has this check. */
TC_RUNTIME(void, __ubsan_handle_missing_return, (void))
{
    tc_launch_fail("a function that returns a value reaches its end without one", TC_CALLER);
}

/* Signed overflow is watched only for its division. The rest of it wraps, as on the IPU. */
#define WRAPS(name)                                            \
    TC_RUNTIME(void, __ubsan_handle_##name##_overflow, (void)) \
    {                                                          \
    }
WRAPS(add)
WRAPS(sub)
WRAPS(mul)
WRAPS(negate)

const char *const tc_undefined_names[] = {
    "__ubsan_handle_float_cast_overflow",
    "__ubsan_handle_shift_out_of_bounds",
    "__ubsan_handle_invalid_builtin",
    "__ubsan_handle_divrem_overflow",
    "__ubsan_handle_out_of_bounds",
    "__ubsan_handle_missing_return",
    "__ubsan_handle_add_overflow",
    "__ubsan_handle_sub_overflow",
    "__ubsan_handle_mul_overflow",
    "__ubsan_handle_negate_overflow",
    NULL,
};
