/* The table of layouts, and their bits. They are deduced from how poplibs' assembly reads them. */
#include "engine/isa/state/layout.h"

enum {
    SHORT_ADDRESS_BITS = 20,
    LIST_ADDRESS_BITS = 24,
    FULL_ADDRESS_BITS = 21,
    DELTA_N_DISTANCE_BITS = 18,
};

#define AS_ROW(id, name, ...) {name, TC_LAYOUT_##id, __VA_ARGS__},
const tc_layout tc_layouts[TC_LAYOUT_COUNT] = {TC_LAYOUTS(AS_ROW)};
#define AS_NAME(id, name, ...) name,
const char *const tc_layout_names[] = {TC_LAYOUTS(AS_NAME) NULL};

bool tc_layout_is_on(const tc_layout *layout, const tc_device *device)
{
    return device->end_address <= layout->reach;
}

const tc_layout *tc_layout_resolve(const tc_layout *layout, const tc_device *device, uint32_t align)
{
    if (!layout || layout->id != TC_LAYOUT_COMPACT_PTR)
        return layout;
    if (align < 4 || !tc_layout_is_on(&tc_layouts[TC_LAYOUT_SCALED_PTR32], device))
        return &tc_layouts[TC_LAYOUT_ONE_PTR];
    return &tc_layouts[align == 4   ? TC_LAYOUT_SCALED_PTR32
                       : align == 8 ? TC_LAYOUT_SCALED_PTR64
                                    : TC_LAYOUT_SCALED_PTR128];
}

uint32_t tc_layout_align(const tc_layout *layout)
{
    return TC_MIN(layout->size_bytes, 4);
}

uint64_t tc_layout_pack(const tc_layout *layout, const tc_device *device, uint32_t address,
                        uint32_t count)
{
    switch (layout->id) {
    case TC_LAYOUT_SPAN:
        return address | (uint64_t)count << 32;
    case TC_LAYOUT_SHORT_SPAN:
        return address | count << SHORT_ADDRESS_BITS;
    case TC_LAYOUT_SCALED_PTR32:
        return address ? (address - device->first_address) / layout->unit_bytes : 0;
    default:
        return address / layout->unit_bytes;
    }
}

static uint32_t distance_unit(const tc_layout *list, uint32_t align)
{
    return list->id == TC_LAYOUT_DELTA_N ? 1 : align;
}

static uint32_t distance_bits(const tc_layout *list, uint32_t align)
{
    return list->id == TC_LAYOUT_DELTA_N ? DELTA_N_DISTANCE_BITS
                                         : FULL_ADDRESS_BITS - (uint32_t)__builtin_ctz(align);
}

uint32_t tc_layout_most_in_row(const tc_layout *list, uint32_t align)
{
    return UINT32_MAX >> distance_bits(list, align);
}

uint32_t tc_layout_pack_row(const tc_layout *list, uint32_t align, uint32_t distance,
                            uint32_t n_elems)
{
    return distance / distance_unit(list, align) | n_elems << distance_bits(list, align);
}

uint64_t tc_layout_pack_list(const tc_layout *list, const tc_device *device, uint32_t base,
                             uint32_t table, uint32_t n_rows)
{
    if (list->id == TC_LAYOUT_DELTA_N)
        return tc_layout_pack(&tc_layouts[TC_LAYOUT_SHORT_SPAN], device, base, n_rows) |
               tc_layout_pack(&tc_layouts[TC_LAYOUT_SCALED_PTR32], device, table, 0) << 32;
    return (base | n_rows / 256 << LIST_ADDRESS_BITS) |
           (uint64_t)(table | n_rows % 256 << LIST_ADDRESS_BITS) << 32;
}
