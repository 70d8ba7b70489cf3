/* Walks an archive's central directory, with its 64-bit extensions, and has zlib inflate. */
#include "engine/support/zip.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum { END_BYTES = 22, LOCATOR_BYTES = 20, ENTRY_BYTES = 46, HEADER_BYTES = 30 };
enum { STORED = 0, DEFLATED = 8, WIDE_FIELDS = 1, BEST_RATIO = 1032 };

static bool holds(const tc_zip *zip, uint64_t offset, uint64_t size_bytes)
{
    return offset <= zip->size_bytes && size_bytes <= zip->size_bytes - offset;
}

/* 0 outside the archive. */
static uint64_t number_at(const tc_zip *zip, uint64_t offset, size_t size_bytes)
{
    uint64_t number = 0;
    if (holds(zip, offset, size_bytes))
        memcpy(&number, zip->bytes + offset, size_bytes);
    return number;
}

static bool has_mark(const tc_zip *zip, uint64_t offset, const char *mark)
{
    return holds(zip, offset, 4) && memcmp(zip->bytes + offset, mark, 4) == 0;
}

/* Each number that its 32 bits could not hold follows in an extra field, in this order. */
static void widen(const tc_zip *zip, uint64_t extra, uint64_t end, tc_zip_member *member)
{
    uint64_t *const numbers[] = {&member->size_bytes, &member->packed_bytes,
                                 &member->header_offset};
    while (extra < end && number_at(zip, extra, 2) != WIDE_FIELDS)
        extra += 4 + number_at(zip, extra + 2, 2);
    for (size_t i = 0, n_read = 0; extra < end && i < TC_COUNT(numbers); i++)
        if (*numbers[i] == UINT32_MAX)
            *numbers[i] = number_at(zip, extra + 4 + 8 * n_read++, 8);
}

/* Moves *at to the next entry. */
static bool read_entry(const tc_zip *zip, uint64_t *at, tc_zip_member *member)
{
    const uint64_t name = *at + ENTRY_BYTES, extra = name + number_at(zip, *at + 28, 2);
    const uint64_t comment = extra + number_at(zip, *at + 30, 2);
    if (!has_mark(zip, *at, "PK\1\2") || comment > zip->size_bytes)
        return false;
    *member = (tc_zip_member){
        .name = tc_arena_string(zip->arena, (const char *)zip->bytes + name, extra - name),
        .is_encrypted = number_at(zip, *at + 8, 2) & 1,
        .method = (uint32_t)number_at(zip, *at + 10, 2),
        .crc = (uint32_t)number_at(zip, *at + 16, 4),
        .packed_bytes = number_at(zip, *at + 20, 4),
        .size_bytes = number_at(zip, *at + 24, 4),
        .header_offset = number_at(zip, *at + 42, 4)};
    widen(zip, extra, comment, member);
    *at = comment + number_at(zip, *at + 32, 2);
    return member->name != NULL;
}

bool tc_zip_open(tc_zip *zip)
{
    if (zip->size_bytes < END_BYTES)
        return false;
    /* Only a comment can follow the end record. */
    const uint64_t last = zip->size_bytes - END_BYTES;
    uint64_t end = last;
    for (; !has_mark(zip, end, "PK\5\6"); end--)
        if (end == 0 || last - end == UINT16_MAX)
            return false;
    uint64_t count = number_at(zip, end + 10, 2), at = number_at(zip, end + 16, 4);
    if (has_mark(zip, end - LOCATOR_BYTES, "PK\6\7")) {
        const uint64_t wide_end = number_at(zip, end - LOCATOR_BYTES + 8, 8);
        count = number_at(zip, wide_end + 32, 8);
        at = number_at(zip, wide_end + 48, 8);
    }
    if (count > zip->size_bytes / ENTRY_BYTES ||
        !(zip->members = TC_NEW(zip->arena, tc_zip_member, count)))
        return false;
    for (zip->n_members = 0; zip->n_members < count; zip->n_members++)
        if (!read_entry(zip, &at, &zip->members[zip->n_members]))
            return false;
    return true;
}

/* NULL unless they give exactly the member's size. */
static const uint8_t *inflate_member(const uint8_t *packed, const tc_zip_member *member,
                                     tc_arena *arena)
{
    if (member->size_bytes / BEST_RATIO > member->packed_bytes ||
        (member->size_bytes | member->packed_bytes) > UINT32_MAX)
        return NULL;
    uint8_t *plain = tc_arena_bytes(arena, member->size_bytes);
    z_stream stream = {.next_in = packed,
                       .avail_in = (uInt)member->packed_bytes,
                       .next_out = plain,
                       .avail_out = (uInt)member->size_bytes};
    int status = plain ? inflateInit2(&stream, -MAX_WBITS) : Z_MEM_ERROR;
    if (status == Z_OK) {
        status = inflate(&stream, Z_FINISH);
        inflateEnd(&stream);
    }
    arena->failed |= status == Z_MEM_ERROR;
    return status == Z_STREAM_END && stream.avail_out == 0 ? plain : NULL;
}

const char *tc_zip_unpack(const tc_zip *zip, tc_zip_member *member)
{
    if (member->bytes)
        return NULL;
    if (member->is_encrypted)
        return "is encrypted";
    if (member->method != STORED && member->method != DEFLATED)
        return "is compressed by another method than deflate";
    const uint64_t header = member->header_offset;
    const uint64_t start =
        header + HEADER_BYTES + number_at(zip, header + 26, 2) + number_at(zip, header + 28, 2);
    const uint8_t *bytes = NULL;
    if (has_mark(zip, header, "PK\3\4") && holds(zip, start, member->packed_bytes))
        bytes = member->method == DEFLATED ? inflate_member(zip->bytes + start, member, zip->arena)
                : member->size_bytes == member->packed_bytes ? zip->bytes + start
                                                             : NULL;
    if (!bytes || crc32_z(0, bytes, member->size_bytes) != member->crc)
        return "is damaged";
    member->bytes = bytes;
    return NULL;
}
