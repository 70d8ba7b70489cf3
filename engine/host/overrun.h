/* Reports a replay's accesses to red zones: overruns of local and static arrays, and strays from a
 * field. It is all the runtime that the kernel address sanitizer has there. */
#ifndef TC_HOST_OVERRUN_H
#define TC_HOST_OVERRUN_H

#include "engine/host/image.h"

/* The sanitizer's functions that this module stands in for; the list ends with NULL. */
extern const char *const tc_overrun_names[];

/* Puts zones around a library's static variables, or takes them away so that they can be copied. */
void tc_overrun_guard_statics(const tc_image *image, bool is_on);
/* Forgets the variables that its constructors announced, before they run again or it is closed. */
void tc_overrun_forget(const tc_image *image);
/* For an access to covered memory. False if it strays from a field, which leaves the replay's
 * outputs meaningless. Any other access to a zone stops the replay. */
bool tc_overrun_check(uintptr_t start, size_t size_bytes, bool is_store, const void *caller);

#endif
