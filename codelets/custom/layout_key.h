/* A field's `layout`, which says how assembly finds it. C ignores it. */
#ifndef TC_CUSTOM_LAYOUT_KEY_H
#define TC_CUSTOM_LAYOUT_KEY_H

#include "engine/codelet/param.h"
#include "engine/isa/state/layout.h"

/* Gives a field its layouts, once its other keys have been applied. */
bool tc_custom_layout(const tc_value *layout, const tc_value *align, tc_arena *arena,
                      tc_field *field, tc_error *err);

#endif
