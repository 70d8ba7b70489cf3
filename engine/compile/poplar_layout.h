/* What the layouts of a class's members are on a device, and what they ask of a vertex's fields. */
#ifndef TC_COMPILE_POPLAR_LAYOUT_H
#define TC_COMPILE_POPLAR_LAYOUT_H

#include "engine/compile/poplar_class.h"
#include "engine/isa/state/layout.h"

/* For data that is declared with `align`. NULL for TC_MEMBER_NO_LAYOUT. */
const tc_layout *tc_poplar_layout(tc_member_layout declared, const tc_device *device,
                                  uint32_t align);

/* Gives a vertex of a class with assembly its state. */
tc_case_state tc_poplar_device_state(tc_vertex *vertex, tc_program *program, tc_error *err);
/* For a class that the host runs, where all layouts have one form: refuses counts that the device's
 * cannot hold, and keeps tensors within their reach. */
bool tc_poplar_portable_layouts(const tc_vertex *vertex, tc_program *program, tc_error *err);

#endif
