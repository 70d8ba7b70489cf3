/* Packs and unpacks single gzip members in memory. */
#ifndef TC_TRACE_GZIP_H
#define TC_TRACE_GZIP_H

#include "engine/support/text.h"

typedef enum { TC_GZIP_OK, TC_GZIP_DAMAGED, TC_GZIP_NO_MEMORY } tc_gzip_result;

/* Both replace what `out` held. Dense bytes, which would hardly shrink, are stored as they are.
 * False: out of memory. */
bool tc_gzip_pack(const tc_text *plain, bool is_dense, tc_text *out);
/* The member must fill `packed_bytes` and hold `plain_bytes`, both exactly. Its CRC is not
 * checked, as a lane has checked the hash of the packed bytes already. */
tc_gzip_result tc_gzip_unpack(const void *packed, size_t packed_bytes, uint64_t plain_bytes,
                              tc_text *out);

#endif
