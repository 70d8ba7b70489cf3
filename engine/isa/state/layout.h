/* The ways in which a vertex's state can point to data. docs/vertex-state.md gives their bits. */
#ifndef TC_ISA_STATE_LAYOUT_H
#define TC_ISA_STATE_LAYOUT_H

#include "engine/ipu/device.h"
#include "engine/ipu/vertex.h"

typedef enum {
    TC_LAYOUT_ONE_PTR,
    TC_LAYOUT_SPAN,
    TC_LAYOUT_SHORT_SPAN,
    TC_LAYOUT_SCALED_PTR32,
    TC_LAYOUT_SCALED_PTR64,
    TC_LAYOUT_SCALED_PTR128,
    TC_LAYOUT_COMPACT_PTR, /* stands for another: see tc_layout_resolve */
    TC_LAYOUT_DELTA_N,
    TC_LAYOUT_DELTA_N_ELEMENTS,
    TC_LAYOUT_COUNT
} tc_layout_id;

struct tc_layout {
    tc_layout_id id;
    const char *name;    /* as a spec writes it */
    uint32_t size_bytes; /* in the state */
    uint32_t unit_bytes; /* what it points to must have this alignment */
    /* It holds addresses below this one. A device whose memory goes further lacks the layout. */
    uint32_t reach;
    uint32_t most_items; /* the elements, or rows, that it can count */
    bool is_list;        /* it describes all the rows of a field, with no inner layout */
};
extern const tc_layout tc_layouts[TC_LAYOUT_COUNT];

bool tc_layout_is_on(const tc_layout *layout, const tc_device *device);
/* What compact-ptr is on a device, for data that is declared with `align`. Any other layout, and
 * NULL, is returned as it is. */
const tc_layout *tc_layout_resolve(const tc_layout *layout, const tc_device *device,
                                   uint32_t align);
/* The alignment of the layout itself, as a member of a state or an entry of a table. */
uint32_t tc_layout_align(const tc_layout *layout);

/* The bits of a resolved layout that is no list. Address 0 is a null pointer. */
uint64_t tc_layout_pack(const tc_layout *layout, const tc_device *device, uint32_t address,
                        uint32_t count);

/* A list is a header in the state, and a table that has a word for each row. `align` is that of
 * the rows, and `distance` is in bytes from `base`. */
uint32_t tc_layout_most_in_row(const tc_layout *list, uint32_t align);
uint32_t tc_layout_pack_row(const tc_layout *list, uint32_t align, uint32_t distance,
                            uint32_t n_elems);
uint64_t tc_layout_pack_list(const tc_layout *list, const tc_device *device, uint32_t base,
                             uint32_t table, uint32_t n_rows);

#endif
