/* Reads the members of a zip archive that is in memory. They may be stored or deflated. */
#ifndef TC_SUPPORT_ZIP_H
#define TC_SUPPORT_ZIP_H

#include "engine/support/arena.h"

typedef struct {
    const char *name;
    uint64_t size_bytes;
    const uint8_t *bytes; /* NULL until it is unpacked */

    uint64_t header_offset, packed_bytes;
    uint32_t method, crc;
    bool is_encrypted;
} tc_zip_member;

typedef struct {
    const uint8_t *bytes;
    size_t size_bytes;
    tc_arena *arena; /* holds the list, and what has been unpacked */
    size_t n_members;
    tc_zip_member *members;
} tc_zip;

/* Set the first three members, and this lists the rest. False if the bytes are no sound archive, or
 * if the arena has failed. */
bool tc_zip_open(tc_zip *zip);
/* Sets the member's `bytes`, once. Returns NULL, or words that follow its name and say why it
 * cannot be read. Running out of memory shows in the arena too. */
const char *tc_zip_unpack(const tc_zip *zip, tc_zip_member *member);

#endif
