/* The ways in which a vertex's state can point to data. docs/vertex-state.md gives their bits. */
#ifndef TC_ISA_STATE_LAYOUT_H
#define TC_ISA_STATE_LAYOUT_H

#include "engine/ipu/device.h"
#include "engine/ipu/vertex.h"

/* compact-ptr stands for another: see tc_layout_resolve. The columns are those of tc_layout.
 *
 *    id                name                bytes, unit, reach, most items, is a list */
#define TC_LAYOUTS(X)                                                     \
    X(ONE_PTR, "one-ptr", 4, 1, 0x200000, UINT32_MAX, false)              \
    X(SPAN, "span", 8, 1, 0x200000, UINT32_MAX, false)                    \
    X(SHORT_SPAN, "short-span", 4, 1, 0x100000, 4095, false)              \
    X(SCALED_PTR32, "scaled-ptr32", 2, 4, 0x80000, UINT32_MAX, false)     \
    X(SCALED_PTR64, "scaled-ptr64", 2, 8, 0x80000, UINT32_MAX, false)     \
    X(SCALED_PTR128, "scaled-ptr128", 2, 16, 0x100000, UINT32_MAX, false) \
    X(COMPACT_PTR, "compact-ptr", 0, 1, 0x200000, UINT32_MAX, false)      \
    X(DELTA_N, "delta-n", 6, 1, 0x80000, 4095, true)                      \
    X(DELTA_N_ELEMENTS, "delta-n-elements", 8, 1, 0x200000, 65535, true)

#define TC_LAYOUT_AS_ENUM(id, ...) TC_LAYOUT_##id,
typedef enum { TC_LAYOUTS(TC_LAYOUT_AS_ENUM) TC_LAYOUT_COUNT } tc_layout_id;

struct tc_layout {
    const char *name; /* as a spec writes it */
    tc_layout_id id;
    uint32_t size_bytes; /* in the state */
    uint32_t unit_bytes; /* what it points to must have this alignment */
    /* It holds addresses below this one. A device whose memory goes further lacks the layout. */
    uint32_t reach;
    uint32_t most_items; /* the elements, or rows, that it can count */
    bool is_list;        /* it describes all the rows of a field, with no inner layout */
};
extern const tc_layout tc_layouts[TC_LAYOUT_COUNT];
extern const char *const tc_layout_names[]; /* by tc_layout_id, then NULL */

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
