/* Lists the inputs on which a cast is most likely to be wrong. Golden files depend on their
 * order. */
#include "codelets/cast/cast.h"

#include "engine/numeric/element.h"
#include "engine/numeric/real.h"

typedef struct {
    tc_conversion how;
    uint64_t *bits;
    size_t count;
} edge_list;

static void add_bits(edge_list *list, uint64_t bits)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->bits[i] == bits)
            return;
    if (list->count < TC_CAST_EDGES_MAX)
        list->bits[list->count++] = bits;
}

/* Adds the source element nearest to the value and to its negative, each with its neighbours. */
static void add_around(edge_list *list, double value)
{
    const tc_type from = list->how.from;
    const uint64_t lowest = tc_element_rank(from, tc_element_lowest(from));
    const uint64_t highest = tc_element_rank(from, tc_element_highest(from));
    if (tc_types[from].type_class != TC_FLOATING)
        value = (double)(int64_t)value;
    for (int sign = 1; sign >= -1; sign -= 2) {
        uint64_t bits;
        if (!tc_element_from_double(from, list->how.from_metadata, sign * value, &bits))
            continue;
        const uint64_t rank = tc_element_rank(from, bits);
        add_bits(list, bits);
        add_bits(list, tc_element_at_rank(from, rank - (rank > lowest)));
        add_bits(list, tc_element_at_rank(from, rank + (rank < highest)));
    }
}

static double destination_value(const edge_list *list, uint64_t code)
{
    return tc_element_to_double(list->how.to, list->how.to_metadata, code);
}

static void add_tie_above(edge_list *list, uint64_t code)
{
    add_around(list, (destination_value(list, code) + destination_value(list, code + 1)) / 2);
}

static void add_floating_destination(edge_list *list)
{
    const tc_format format = tc_format_of(list->how.to, list->how.to_metadata);
    const uint64_t top = format.largest_code, normal = UINT64_C(1) << format.mantissa_bits;
    if (list->how.to != TC_FLOAT) {
        const double largest = destination_value(list, top);
        add_around(list, largest + (largest - destination_value(list, top - 1)) / 2);
        add_around(list, largest);
        /* Ties to zero, between subnormals, into the normals, and below the largest value. */
        const uint64_t codes[] = {0, 1, normal - 1, top - 1};
        for (size_t i = 0; i < TC_COUNT(codes); i++)
            add_tie_above(list, codes[i]);
        add_around(list, destination_value(list, 1));
        add_around(list, destination_value(list, normal));
    }
    /* Ties that round down, up, and up into the next power of two: where whole numbers first
     * have to round, and just above 1. */
    const double starts[] = {2 * (double)normal, 1};
    for (size_t i = 0; i < TC_COUNT(starts); i++) {
        uint64_t code;
        if (!tc_element_from_double(list->how.to, list->how.to_metadata, starts[i], &code) ||
            code + normal > top)
            continue;
        add_tie_above(list, code);
        add_tie_above(list, code + 1);
        add_tie_above(list, code + normal - 1);
    }
}

static void add_integer_destination(edge_list *list)
{
    const double highest = destination_value(list, tc_element_highest(list->how.to));
    add_around(list, 1);
    if (tc_type_size(list->how.to) < 8) {
        add_around(list, highest);
        add_around(list, highest + 1);
        add_around(list, highest + 2);
    }
    add_around(list, 0x1p31);
    add_around(list, 0x1p32);
}

size_t tc_cast_edges(tc_conversion how, uint64_t edges[TC_CAST_EDGES_MAX])
{
    edge_list list = {how, edges, tc_fill_edges(how.from, how.from_metadata, edges)};
    if (tc_types[how.to].type_class == TC_FLOATING)
        add_floating_destination(&list);
    else
        add_integer_destination(&list);
    return list.count;
}
