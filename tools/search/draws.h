/* Draws the numbers and the data that `explore` tries. They favour the ends of a span, the edges of
 * a type, and the numbers that the sources themselves mention. */
#ifndef TC_SEARCH_DRAWS_H
#define TC_SEARCH_DRAWS_H

#include "engine/coverage/coverage.h"
#include "tools/search/dials.h"

typedef struct {
    uint64_t whole; /* if it is an integer, which may be meant as bits */
    double real;
    bool is_integer;
} tc_literal;

typedef struct {
    size_t n_items;
    tc_literal *items;
} tc_literals;

/* Each distinct number in the covered sources. Failure shows in the arena. */
tc_literals tc_literals_find(const tc_coverage_map *map, tc_arena *arena);

typedef struct {
    tc_random random;
    tc_literals literals;
} tc_drawer;

static inline bool tc_draw_chance(tc_drawer *d, uint32_t one_in)
{
    return tc_random_below(&d->random, one_in) == 0;
}

/* A value within the dial's span. */
double tc_draw_for_dial(tc_drawer *d, const tc_dial *dial);
/* Changes some of an input's values to others that its fill could stand for. With `is_wide`, an
 * input without a range gets any of its type's; it then returns whether it may have got such. */
bool tc_draw_into_input(tc_drawer *d, tc_tensor *input, bool is_wide, tc_arena *arena);

#endif
