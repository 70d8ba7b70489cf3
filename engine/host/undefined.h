/* C leaves some operations undefined, and x86-64, AArch64 and the IPU each do something else with
 * them. The compiler's undefined-behaviour sanitizer calls this module just before one. */
#ifndef TC_HOST_UNDEFINED_H
#define TC_HOST_UNDEFINED_H

/* The sanitizer's functions that it stands in for; the list ends with NULL. */
extern const char *const tc_undefined_names[];

#endif
