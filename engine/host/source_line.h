/* From a return address in a kernel to its file and line. */
#ifndef TC_HOST_SOURCE_LINE_H
#define TC_HOST_SOURCE_LINE_H

#include "engine/support/finding.h"

/* The file is NULL if the line is unknown, and otherwise stays valid for ever. */
tc_source tc_source_find(const void *site);
/* clang gives no line to an access that it made out of several, as from the arms of an `if`. This
 * is the line of the nearest code before it. */
tc_source tc_source_find_near(const void *site);

#endif
