/* Each draw first picks one of a few ways of drawing, and tries again if the value is out of
 * bounds.
 */
#include "tools/search/draws.h"

#include "engine/numeric/element.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { DRAWS_PER_VALUE = 8, ELEMENTS_CHANGED_MAX = 4 };
/* Random floats are never nearer to 0 than this, and products of nearer ones can underflow. */
#define LEAST_RANDOM_FLOAT 0x1p-20

static void add_literal(tc_literals *literals, tc_map *seen, tc_literal it, tc_arena *arena)
{
    void **known = tc_map_place(seen, (tc_map_key){NULL, &it.real, sizeof it.real}, arena);
    if (!known || *known)
        return;
    tc_literal *items = tc_arena_grow(arena, literals->items, literals->n_items, sizeof it);
    if (!items)
        return;
    *known = literals->items = items;
    items[literals->n_items++] = it;
}

tc_literals tc_literals_find(const tc_coverage_map *map, tc_arena *arena)
{
    tc_literals literals = {0};
    tc_map seen = {0};
    for (size_t i = 0; i < map->n_files; i++) {
        for (const char *at = map->files[i].text; *at; at++) {
            const bool is_in_word =
                at > map->files[i].text && (isalnum((uint8_t)at[-1]) || at[-1] == '_');
            if (is_in_word || !isdigit((uint8_t)*at))
                continue;
            char *whole_end, *real_end;
            const uint64_t whole =
                strtoull(at, &whole_end, strncasecmp(at, "0x", 2) == 0 ? 16 : 10);
            const double real = strtod(at, &real_end);
            add_literal(&literals, &seen, (tc_literal){whole, real, whole_end == real_end}, arena);
            at = real_end - 1;
        }
    }
    return literals;
}

static double draw_fraction(tc_drawer *d)
{
    return (double)(tc_random_next(&d->random) >> 11) * 0x1p-53;
}

static tc_literal draw_literal(tc_drawer *d)
{
    const size_t n_items = d->literals.n_items;
    return n_items ? d->literals.items[tc_random_below(&d->random, (uint32_t)n_items)]
                   : (tc_literal){.is_integer = true};
}

/* Mostly 0, and otherwise -1 or 1. */
static int draw_nudge(tc_drawer *d)
{
    return tc_draw_chance(d, 2) ? 0 : tc_draw_chance(d, 2) ? -1 : 1;
}

/* C leaves the order of a sum's terms open, so each draw has a statement of its own. */
static double draw_integer(tc_drawer *d, double low, double high)
{
    const double anywhere = low + floor(draw_fraction(d) * (high - low + 1));
    const double nudge = draw_nudge(d), literal = draw_literal(d).real;
    const double inset = tc_random_below(&d->random, 4);
    const double workers = tc_draw_chance(d, 2) ? TC_WORKERS_MAX : 1;
    const double grain = ldexp(workers, (int)tc_random_below(&d->random, 13));
    switch (tc_random_below(&d->random, 8)) {
    case 0:
        return tc_draw_chance(d, 2) ? low + inset : high - inset;
    case 1:
        return low + floor(exp2(draw_fraction(d) * log2(high - low + 2))) - 1;
    case 2:
        return round(anywhere / grain) * grain + nudge;
    case 3:
        return round(literal) + nudge;
    case 4:
        return literal >= 2 ? round(anywhere / round(literal)) * round(literal) + nudge : anywhere;
    default:
        return anywhere;
    }
}

static double draw_real(tc_drawer *d, double low, double high)
{
    const double special[] = {low, high, 0, draw_literal(d).real};
    return tc_draw_chance(d, 4) ? special[tc_random_below(&d->random, TC_COUNT(special))]
                                : low + draw_fraction(d) * (high - low);
}

double tc_draw_for_dial(tc_drawer *d, const tc_dial *dial)
{
    for (int i = 0; i < DRAWS_PER_VALUE; i++) {
        const double value = (dial->is_real ? draw_real : draw_integer)(d, dial->low, dial->high);
        if (value >= dial->low && value <= dial->high && fabs(value) >= dial->least)
            return value;
    }
    return dial->value;
}

/* Whether the input's fill could stand for the value. Without a range, `edges` stands for all. */
static bool is_of_fill(const tc_tensor *input, uint64_t bits)
{
    const tc_fill *fill = &input->fill;
    const double value = tc_element_to_double(input->type, input->metadata, bits);
    if (fill->kind == TC_FILL_EDGES && !fill->has_range)
        return true;
    if (fill->kind != TC_FILL_EDGES && input->type == TC_FLOAT && value != 0 &&
        fabs(value) < LEAST_RANDOM_FLOAT)
        return false;
    if (fill->has_range)
        return value >= fill->low && value <= fill->high;
    if (fill->kind == TC_FILL_IOTA)
        return value >= 0 && value < (double)input->n_elems && value == floor(value) &&
               !signbit(value);
    double low, high;
    tc_fill_random_bounds(input->type, input->metadata, &low, &high);
    return value >= low && value <= high;
}

static uint64_t draw_from_literal(tc_drawer *d, const tc_tensor *input)
{
    const tc_literal literal = draw_literal(d);
    const double sign = tc_draw_chance(d, 4) ? -1 : 1;
    uint64_t bits = literal.whole;
    if (!literal.is_integer || tc_draw_chance(d, 2))
        tc_element_from_double(input->type, input->metadata, sign * literal.real, &bits);
    return bits + (uint64_t)(int64_t)draw_nudge(d);
}

static uint64_t draw_bits(tc_drawer *d, const tc_tensor *input, uint64_t index)
{
    const uint64_t old = tc_element_get(input->type, input->initial, index);
    const uint32_t size = tc_type_size(input->type);
    uint64_t edges[TC_FILL_EDGES_MAX], bits = tc_random_next(&d->random);
    const uint32_t shift = 8 * tc_random_below(&d->random, size);
    switch (tc_random_below(&d->random, 10)) {
    case 0: {
        const size_t n_edges = tc_fill_edges(input->type, input->metadata, edges);
        return edges[tc_random_below(&d->random, (uint32_t)n_edges)];
    }
    case 1:
        tc_element_from_double(input->type, input->metadata,
                               bits & 1 ? input->fill.low : input->fill.high, &bits);
        return bits;
    case 2:
        return bits;
    case 3: /* a tie */
        return tc_element_get(input->type, input->initial, bits % input->n_elems);
    case 4:
    case 5:
        return draw_from_literal(d, input);
    default: /* one byte, so that a value which has got past one test can get past the next */
        return (old & ~(UINT64_C(0xff) << shift)) | (bits & 0xff) << shift;
    }
}

static uint64_t trim(tc_type type, uint64_t bits)
{
    return type == TC_BOOL ? bits & 1 : tc_element_get(type, &bits, 0);
}

bool tc_draw_into_input(tc_drawer *d, tc_tensor *input, bool is_wide, tc_arena *arena)
{
    uint8_t *values = input->fill.is_sorted ? NULL : tc_input_edit(input, arena);
    const bool changes_all = tc_draw_chance(d, 4);
    const uint64_t n_elems = input->n_elems;
    const uint64_t n_changed =
        changes_all ? n_elems : 1 + tc_random_below(&d->random, ELEMENTS_CHANGED_MAX);
    bool has_gone_wide = false;
    for (uint64_t i = 0; values && i < n_changed; i++) {
        const uint64_t ends[] = {0, n_elems - 1, tc_random_below(&d->random, (uint32_t)n_elems)};
        const uint64_t index =
            changes_all ? i : ends[tc_draw_chance(d, 2) ? 2 : tc_draw_chance(d, 2)];
        for (int j = 0; j < DRAWS_PER_VALUE; j++) {
            const uint64_t bits = trim(input->type, draw_bits(d, input, index));
            const bool is_usual = is_of_fill(input, bits);
            if (!is_usual && (!is_wide || input->fill.has_range))
                continue;
            has_gone_wide |= !is_usual;
            tc_element_set(input->type, values, index, bits);
            break;
        }
    }
    return has_gone_wide;
}
