/* Each axis is summed up by a few values, its bounds and its remainders, so that a set of any size
 * takes the same memory. */
#include "tools/report/common_axes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MODULUS = 24 };

static bool spells(const char *whole, const char *part, size_t length)
{
    size_t i = 0; /* they are too short to repay a call */
    while (i < length && whole[i] == part[i])
        i++;
    return i == length && !whole[i];
}

static size_t find_axis(const tc_common_axes *axes, const char *axis, size_t length)
{
    size_t i = 0;
    while (i < axes->n_items && !spells(axes->items[i].axis, axis, length))
        i++;
    return i;
}

static uint32_t residue_bit(int64_t number)
{
    return UINT32_C(1) << (number % MODULUS + MODULUS) % MODULUS;
}

static void add_value(tc_axis_summary *summary, const char *value, size_t length, tc_arena *arena)
{
    summary->n_cases++;
    char *end;
    const int64_t number = summary->is_numeric ? strtoll(value, &end, 10) : 0;
    summary->is_numeric = summary->is_numeric && length && end == value + length;
    summary->least = TC_MIN(summary->least, number);
    summary->most = TC_MAX(summary->most, number);
    summary->residues |= residue_bit(number);
    if (summary->n_values > TC_AXIS_VALUES_KEPT)
        return;
    for (size_t i = 0; i < summary->n_values; i++)
        if (spells(summary->values[i], value, length))
            return;
    if (summary->n_values == TC_AXIS_VALUES_KEPT ||
        (summary->values[summary->n_values] = tc_arena_string(arena, value, length)))
        summary->n_values++;
}

void tc_common_axes_add(tc_common_axes *axes, const char *id, tc_arena *arena)
{
    axes->n_cases++;
    for (const char *at = id + tc_id_test_length(id); *at;) {
        const char *axis = at + 1, *equals = axis;
        while (*equals && *equals != '=' && *equals != ',')
            equals++;
        for (at = equals; *at && *at != ',';)
            at++;
        const size_t length = (size_t)(equals - axis), i = find_axis(axes, axis, length);
        if (*equals != '=' || i == TC_COMMON_AXES_MAX)
            continue;
        if (i == axes->n_items) {
            const char *name = tc_arena_string(arena, axis, length);
            if (!name)
                return;
            axes->items[axes->n_items++] = (tc_axis_summary){
                .axis = name, .is_numeric = true, .least = INT64_MAX, .most = INT64_MIN};
        }
        add_value(&axes->items[i], equals + 1, (size_t)(at - equals - 1), arena);
    }
}

static uint32_t multiples_of(unsigned divisor)
{
    uint32_t residues = 0;
    for (unsigned residue = 0; residue < MODULUS; residue += divisor)
        residues |= UINT32_C(1) << residue;
    return residues;
}

static bool describe_remainder(const tc_axis_summary *own, const tc_axis_summary *peer,
                               tc_text *out)
{
    static const struct {
        unsigned divisor;
        bool divides;
        const char *words;
    } patterns[] = {
        {2, false, "odd"},
        {8, true, "a multiple of 8"},
        {6, true, "a multiple of 6"},
        {4, true, "a multiple of 4"},
        {2, true, "even"},
        {4, false, "not a multiple of 4"},
        {6, false, "not a multiple of 6"},
        {8, false, "not a multiple of 8"},
    };
    for (size_t i = 0; i < TC_COUNT(patterns); i++) {
        const uint32_t multiples = multiples_of(patterns[i].divisor);
        const uint32_t others = patterns[i].divides ? ~multiples : multiples;
        /* A few numbers may well miss every multiple of 8 by chance. */
        const bool is_telling =
            patterns[i].divides
                ? patterns[i].divisor == 2 || own->n_values > TC_AXIS_VALUES_KEPT
                : (unsigned)__builtin_popcount(own->residues) >= patterns[i].divisor;
        if (is_telling && !(own->residues & others) && peer->residues & others) {
            tc_text_printf(out, "%s %s", own->axis, patterns[i].words);
            return true;
        }
    }
    return false;
}

static int compare_texts(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static void describe(tc_axis_summary own, const tc_axis_summary *peer, tc_text *out)
{
    const bool is_numeric = own.is_numeric && peer->is_numeric;
    /* If only the least value stands apart, as a size of 0 often does, a remainder would mislead.
     */
    const bool lacks_only_least =
        own.least > peer->least && (own.residues | residue_bit(peer->least)) == peer->residues;
    if (is_numeric && own.n_values > 1 && !lacks_only_least && describe_remainder(&own, peer, out))
        return;
    if (own.n_values <= TC_AXIS_VALUES_KEPT && own.n_values < peer->n_values) {
        qsort(own.values, own.n_values, sizeof *own.values, compare_texts);
        tc_text_printf(out, "%s=%s", own.axis, own.values[0]);
        for (size_t i = 1; i < own.n_values; i++)
            tc_text_printf(out, "|%s", own.values[i]);
    } else if (is_numeric && own.least > peer->least && own.most < peer->most) {
        tc_text_printf(out, "%s in %" PRId64 "..%" PRId64, own.axis, own.least, own.most);
    } else if (is_numeric && own.least > peer->least) {
        tc_text_printf(out, "%s >= %" PRId64, own.axis, own.least);
    } else if (is_numeric && own.most < peer->most) {
        tc_text_printf(out, "%s <= %" PRId64, own.axis, own.most);
    }
}

void tc_common_axes_describe(const tc_common_axes *own, const tc_common_axes *peers, tc_text *out)
{
    const size_t start = out->length;
    /* Single values first: they say the most. */
    for (size_t i = 0; i < 2 * own->n_items; i++) {
        const tc_axis_summary *summary = &own->items[i < own->n_items ? i : i - own->n_items];
        const size_t peer = find_axis(peers, summary->axis, strlen(summary->axis));
        if ((summary->n_values == 1) != (i < own->n_items) || summary->n_cases != own->n_cases ||
            peer == peers->n_items)
            continue;
        const size_t before = out->length;
        tc_text_puts(out, before > start ? " and " : "");
        const size_t after_and = out->length;
        describe(*summary, &peers->items[peer], out);
        if (out->length == after_and)
            tc_text_truncate(out, before);
    }
}
