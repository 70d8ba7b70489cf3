/* Tells the padding of a user's structs from memory that a kernel forgot to write. */
#ifndef TC_HOST_PADDING_H
#define TC_HOST_PADDING_H

#include "engine/host/image.h"
#include "engine/ipu/memory.h"

/* Whether the library of `image` defines a struct or class with no pointer in it, such that
 * `size_bytes` is a whole number of them and each byte of a part of those with `is_hole` set is
 * padding. So is a byte of a union that one of its members leaves out. False for built-in kernels,
 * and if the library's debug data cannot be read. The first call for a library runs readelf. */
bool tc_padding_explains(const tc_image *image, const uint8_t *is_hole, tc_interval part,
                         size_t size_bytes);
/* Then its answers are wrong from that call on, and no case of this process may get a verdict. */
bool tc_padding_ran_out_of_memory(void);

#endif
