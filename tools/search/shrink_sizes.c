/* Failure is seldom monotonic in a size: it may take an odd one, or one past a block. So this tries
 * the smallest sizes in turn, then steps that keep remainders, and last every size. */
#include "tools/search/shrink_sizes.h"

#include "tools/search/dials.h"

#include <math.h>

enum { QUICK_SCAN = 64, THOROUGH_SCAN = 20000 };
#define REMOVAL NAN

typedef struct {
    tc_shrinker *s;
    bool may_regenerate;
    tc_dials dials; /* of the best */
} sizer;

static tc_variant turn(tc_shrinker *s, const tc_dial *dial, double value)
{
    tc_variant candidate = isnan(value) ? tc_dial_remove(s->best, dial, &s->scratch)
                                        : tc_dial_set(s->best, dial, value, &s->scratch);
    candidate.n_inputs = 0;
    return candidate;
}

static bool offer_with_old_data(tc_shrinker *s, const tc_dial *dial, double value, bool keeps_last)
{
    tc_error ignored; /* a lack of memory shows again at once */
    tc_variant candidate = turn(s, dial, value);
    if (!tc_variant_take_inputs(&candidate, true, &s->scratch, &ignored)) {
        tc_arena_reset(&s->scratch);
        return false;
    }
    tc_variant_carry(&candidate, &s->best, keeps_last, &s->scratch);
    return tc_shrinker_offer(s, &candidate, !dial->may_be_tied);
}

static bool offer(sizer *z, size_t number, double magnitude)
{
    tc_shrinker *s = z->s;
    const tc_dial *dial = &z->dials.items[number];
    const double value = copysign(magnitude, dial->value);
    bool is_taken = s->best.n_inputs && (offer_with_old_data(s, dial, value, true) ||
                                         offer_with_old_data(s, dial, value, false));
    if (!is_taken && (z->may_regenerate || !s->best.n_inputs)) {
        const tc_variant candidate = turn(s, dial, value);
        is_taken = tc_shrinker_offer(s, &candidate, !dial->may_be_tied);
    }
    if (is_taken)
        tc_dials_find(&s->best, false, &z->dials);
    return is_taken;
}

/* An offer that is taken can merge two dials into one. */
static double magnitude_of(const sizer *z, size_t number)
{
    return number < z->dials.n_items && tc_shrinker_may_go_on(z->s)
               ? fabs(z->dials.items[number].value)
               : 0;
}

static bool scan(sizer *z, size_t number, unsigned first, unsigned end)
{
    for (unsigned i = first; i < end && i < magnitude_of(z, number); i++)
        if (i >= z->dials.items[number].least && offer(z, number, i))
            return true;
    return false;
}

/* Six workers share most work, so steps are powers of two, and three times those. */
static bool step_down(sizer *z, size_t number)
{
    bool has_shrunk = false;
    for (int power = ilogb(magnitude_of(z, number) + 1); power >= 0; power--) {
        for (int factor = 3; factor >= 1; factor -= 2) {
            const double step = ldexp(factor, power);
            while (magnitude_of(z, number) - step >= (double)QUICK_SCAN &&
                   offer(z, number, magnitude_of(z, number) - step))
                has_shrunk = true;
        }
    }
    return has_shrunk;
}

static bool shrink_dial(sizer *z, size_t number, bool is_thorough)
{
    if (z->dials.items[number].is_real)
        return !is_thorough && scan(z, number, 0, 2);
    return is_thorough ? scan(z, number, QUICK_SCAN, THOROUGH_SCAN)
                       : scan(z, number, 0, QUICK_SCAN) || step_down(z, number);
}

bool tc_shrink_sizes(tc_shrinker *s, bool may_regenerate, bool is_thorough)
{
    sizer z = {.s = s, .may_regenerate = may_regenerate};
    bool has_shrunk = false;
    tc_dials_find(&s->best, false, &z.dials);
    for (size_t i = 0; !is_thorough && i < z.dials.n_items; i++)
        while (i < z.dials.n_items && z.dials.items[i].may_go && tc_shrinker_may_go_on(s) &&
               offer(&z, i, REMOVAL))
            has_shrunk = true;
    for (size_t i = 0; i < z.dials.n_items; i++)
        has_shrunk |= shrink_dial(&z, i, is_thorough);
    return has_shrunk;
}
