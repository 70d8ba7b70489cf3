/* Drives zlib at its fastest levels, with buffers of any size. */
#include "engine/trace/gzip.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WRAPPER = 16,
    GZIP_WINDOW = MAX_WBITS + GZIP_WRAPPER,
    MEMORY_LEVEL = 8,
    STORING_WINDOW = 12 + GZIP_WRAPPER, /* storing searches nothing, so it needs little memory */
    STORING_MEMORY_LEVEL = 4,
    BEST_RATIO = 1032, /* no deflate stream expands further */
};

/* zlib counts in 32 bits, so it is given the buffers a piece at a time. */
static void refill(z_stream *stream, size_t in_bytes, size_t out_bytes)
{
    stream->avail_in = (uInt)TC_MIN(in_bytes - stream->total_in, UINT_MAX);
    stream->avail_out = (uInt)TC_MIN(out_bytes - stream->total_out, UINT_MAX);
}

bool tc_gzip_pack(const tc_text *plain, bool is_dense, tc_text *out)
{
    z_stream stream = {.next_in = (const Bytef *)tc_text_string(plain)};
    if (deflateInit2(&stream, is_dense ? Z_NO_COMPRESSION : Z_BEST_SPEED, Z_DEFLATED,
                     is_dense ? STORING_WINDOW : GZIP_WINDOW,
                     is_dense ? STORING_MEMORY_LEVEL : MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    size_t room = deflateBound(&stream, plain->length);
    tc_text_truncate(out, 0);
    stream.next_out = (Bytef *)tc_text_extend(out, room);
    int status = stream.next_out ? Z_OK : Z_MEM_ERROR;
    while (status == Z_OK) {
        refill(&stream, plain->length, room);
        bool is_last = stream.total_in + stream.avail_in == plain->length;
        status = deflate(&stream, is_last ? Z_FINISH : Z_NO_FLUSH);
    }
    tc_text_truncate(out, stream.total_out);
    deflateEnd(&stream);
    return status == Z_STREAM_END;
}

tc_gzip_result tc_gzip_unpack(const void *packed, size_t packed_bytes, uint64_t plain_bytes,
                              tc_text *out)
{
    if (plain_bytes == 0 || plain_bytes / BEST_RATIO > packed_bytes)
        return TC_GZIP_DAMAGED;
    tc_text_truncate(out, 0);
    z_stream stream = {.next_in = packed, .next_out = (Bytef *)tc_text_extend(out, plain_bytes)};
    if (!stream.next_out || inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return TC_GZIP_NO_MEMORY;
    int status = inflateValidate(&stream, 0);
    while (status == Z_OK) {
        refill(&stream, packed_bytes, plain_bytes);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    bool is_exact = stream.total_in == packed_bytes && stream.total_out == plain_bytes;
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR)
        return TC_GZIP_NO_MEMORY;
    return status == Z_STREAM_END && is_exact ? TC_GZIP_OK : TC_GZIP_DAMAGED;
}
