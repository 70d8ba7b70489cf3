/* From a return address in a kernel to its file and line. */
#ifndef TC_IPU_SOURCE_LINE_H
#define TC_IPU_SOURCE_LINE_H

#include "engine/support/finding.h"

/* The file is NULL if the line is unknown, and otherwise stays valid for ever. */
tc_source tc_source_find(const void *site);

#endif
