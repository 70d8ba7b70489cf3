/* A class as it is compiled for the device: its layout and its symbol, which its assembly counts
 * on. None of its code is compiled. */
#ifndef TC_COMPILE_POPLAR_DEVICE_H
#define TC_COMPILE_POPLAR_DEVICE_H

#include "engine/compile/poplar_class.h"
#include "engine/support/value.h"

/* Before preprocessing: adds the device's macros, and empty stand-ins for the SDK's headers that
 * only the device's code needs. */
bool tc_poplar_device_flags(tc_recipe *recipe, const tc_device *device, tc_arena *arena,
                            tc_error *err);
/* After preprocessing: measures the class. It lives as long as `lasting` and `library`, which the
 * caller closes. NULL on error. */
tc_poplar_class *tc_poplar_device_class(const tc_recipe *recipe, const tc_value *name,
                                        tc_arena *scratch, tc_arena *lasting, tc_library *library,
                                        tc_error *err);

#endif
