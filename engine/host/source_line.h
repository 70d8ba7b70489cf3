/* From a return address in a kernel to its file and line. */
#ifndef TC_HOST_SOURCE_LINE_H
#define TC_HOST_SOURCE_LINE_H

#include "engine/host/image.h"
#include "engine/support/finding.h"

/* `offset` counts from the start of the image. The file is NULL if the line is unknown, and
 * otherwise stays valid for ever. With `may_guess`, an address that has no line of the kernel's
 * gets the line that called it, if that is still on the stack, or else one nearby. */
tc_source tc_source_line_find(const tc_image *image, uint32_t offset, bool may_guess);

#endif
