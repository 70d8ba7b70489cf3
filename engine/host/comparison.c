/* Finds a difference that matters: NaNs are alike, as are zeros and subnormals, and neither padding
 * nor a byte that both runs put back counts. */
#include "engine/host/comparison.h"

#include "engine/host/padding.h"
#include "engine/ipu/guard.h"
#include "engine/numeric/element.h"

/* Nearly every bit changes, and neighbours differ, so that a byte that has moved is noticed. */
static uint8_t inverse(uint8_t byte, uint32_t address)
{
    return (uint8_t)(~(unsigned)byte ^ (1u << address % 8 & ~1u));
}

/* Byte `index` of all the merged words, and whether it had to be kept. */
static bool find_kept(tc_merged_words merges, size_t index, uint32_t *address)
{
    *address = merges.items[index / 4].address + index % 4;
    return merges.items[index / 4].to_keep >> index % 4 & 1;
}

void tc_comparison_invert(tc_comparison *comparison, tc_merged_words merges)
{
    uint8_t *were = comparison->were = TC_NEW(comparison->arena, uint8_t, 4 * merges.n_items);
    if (!were)
        return;
    comparison->inverted = merges;
    /* Two workers may merge into one word, so all the bytes are read before any is changed. */
    uint32_t address;
    for (size_t i = 0; i < 4 * merges.n_items; i++)
        if (find_kept(merges, i, &address))
            were[i] = *tc_views_byte(address);
    for (size_t i = 0; i < 4 * merges.n_items; i++)
        if (find_kept(merges, i, &address))
            *tc_views_byte(address) = inverse(were[i], address);
}

/* Returns whether any of them is padding, which the kernel may also have copied. */
static bool restore_kept_bytes(const tc_comparison *c)
{
    bool has_padding = false;
    for (size_t i = 0; i < 4 * c->inverted.n_items; i++) {
        uint32_t address;
        if (find_kept(c->inverted, i, &address) && c->tile[address] == c->were[i] &&
            *tc_views_byte(address) == inverse(c->were[i], address))
            *tc_views_byte(address) = c->were[i];
        has_padding |= c->inverted.items[i / 4].is_padding;
    }
    return has_padding;
}

/* Builds may choose other instructions, and only some of those flush a subnormal that they move. */
static bool are_alike(tc_type type, const uint8_t *left, const uint8_t *right, uint32_t offset)
{
    enum { FLOAT_EXPONENT = 0x7f800000 };
    const uint64_t a = tc_element_get(type, left, offset / tc_type_size(type));
    const uint64_t b = tc_element_get(type, right, offset / tc_type_size(type));
    return (tc_element_is_nan(type, a) && tc_element_is_nan(type, b)) ||
           (type == TC_FLOAT && !((a | b) & FLOAT_EXPONENT));
}

static int64_t find_difference(const tc_comparison *c, tc_span span, bool forgives_poison)
{
    const tc_type type = span.tensor->type;
    const uint32_t start = tc_span_address(span), size_bytes = tc_span_bytes(span);
    const uint8_t *checked = c->tile + start, *replayed = tc_views_byte(start);
    if (memcmp(checked, replayed, size_bytes) == 0)
        return TC_NO_ADDRESS;
    uint8_t *differs = TC_NEW(c->arena, uint8_t, size_bytes);
    for (uint32_t i = 0; differs && i < size_bytes; i++)
        differs[i] = checked[i] != replayed[i] &&
                     !(forgives_poison && checked[i] == tc_poison_bits(TC_UCHAR)) &&
                     !are_alike(type, checked, replayed, i);
    const uint8_t *first = differs ? memchr(differs, true, size_bytes) : NULL;
    if (!first || tc_padding_explains(c->image, differs, (tc_interval){0, size_bytes}, size_bytes))
        return TC_NO_ADDRESS;
    return start + (first - differs);
}

int64_t tc_comparison_finish(const tc_comparison *comparison)
{
    const bool has_copied_padding = restore_kept_bytes(comparison);
    const tc_views views = comparison->views;
    int64_t address = TC_NO_ADDRESS;
    for (size_t i = 0; i < views.n_spans && address == TC_NO_ADDRESS; i++)
        if (views.spans[i].is_result)
            address = find_difference(comparison, views.spans[i].span, has_copied_padding);
    return address;
}
