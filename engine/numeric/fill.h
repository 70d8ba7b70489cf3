/* Generates tensors' data, which depends on the recipe and the generator alone, never on the host's
 * libm. */
#ifndef TC_NUMERIC_FILL_H
#define TC_NUMERIC_FILL_H

#include "engine/numeric/type.h"
#include "engine/support/random.h"

typedef enum { TC_FILL_RANDOM, TC_FILL_IOTA, TC_FILL_EDGES, TC_FILL_EXHAUSTIVE } tc_fill_kind;
extern const char *const tc_fill_names[]; /* by tc_fill_kind, then NULL */

typedef struct {
    tc_fill_kind kind;
    bool has_range; /* values stay within low..high, both included */
    double low, high;
    bool is_sorted; /* ascending */
    uint64_t first; /* iota's first value, or exhaustive's first bit pattern */
} tc_fill;

/* The generator for a tensor, or for the piece of one that starts at element `piece_start`. */
tc_random tc_fill_random_of(const char *name, uint64_t seed, tc_type type, uint64_t n_elems,
                            uint64_t piece_start);

/* Without a range, random values lie in -128..127, or 0..255 if unsigned; a quarter's lie there
 * before its scale. Iota wraps where the type stops holding every whole number. Edges repeat
 * tc_fill_edges, and end in a negative value if there is one. */
void tc_fill_array(void *array, size_t n_elems, tc_type type, uint8_t metadata, const tc_fill *fill,
                   tc_random *random);

/* Whether any value of the type lies in the fill's range. If none does, the nearest is used. */
bool tc_fill_has_values(tc_type type, uint8_t metadata, const tc_fill *fill);

/* The ends of the values that `random` gives without a range. */
void tc_fill_random_bounds(tc_type type, uint8_t metadata, double *low, double *high);
/* The value in the fill's range that is nearest to 0. */
uint64_t tc_fill_nearest_zero(tc_type type, uint8_t metadata, const tc_fill *fill);

/* A type's limits, zeros, subnormals, ties, infinities and NaNs, the most telling first. Returns
 * how many. */
enum { TC_FILL_EDGES_MAX = 48 };
size_t tc_fill_edges(tc_type type, uint8_t metadata, uint64_t edges[TC_FILL_EDGES_MAX]);

#endif
