/* The input is a run folder: the sizes of the manifest and the index as two u16, and then manifest,
 * index and trace. Their checksums are made right, or no change would get past them. */
#include "engine/trace/writer.h"
#include "tests/fuzz/fuzz.h"

enum { VERSION_LETTER_AT = 13, CHECK_AT = 16, BLOCK_HASH_AT = 72 };

static void write_manifest(const uint8_t *bytes, size_t size)
{
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(tc_hash_bytes(bytes, size), digits);
    tc_text text = {0};
    tc_text_append(&text, bytes, size);
    tc_text_printf(&text, "checksum %s\n", digits);
    fuzz_write(TC_MANIFEST_FILE, text.bytes, text.length);
    tc_text_free(&text);
}

static void write_index(const uint8_t *bytes, size_t size, uint64_t block_hash)
{
    static uint8_t index[UINT16_MAX];
    memcpy(index, bytes, size);
    memcpy(index + BLOCK_HASH_AT, &block_hash, sizeof block_hash);
    const size_t skipped = TC_MIN(size, CHECK_AT + sizeof(uint64_t));
    const uint64_t seed = index[VERSION_LETTER_AT] == '2';
    const uint64_t check = tc_hash_short(index + skipped, size - skipped, seed);
    memcpy(index + CHECK_AT, &check, sizeof check);
    fuzz_write("lane-0.index.gz", index, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint16_t sizes[2];
    if (size < sizeof sizes)
        return 0;
    memcpy(sizes, data, sizeof sizes);
    if (sizeof sizes + sizes[0] + sizes[1] > size)
        return 0;
    const uint8_t *manifest = data + sizeof sizes, *index = manifest + sizes[0],
                  *trace = index + sizes[1];
    const size_t trace_bytes = (size_t)(data + size - trace);
    write_manifest(manifest, sizes[0]);
    write_index(index, sizes[1], tc_hash_short(trace, trace_bytes, 0));
    fuzz_write("lane-0.trace.gz", trace, trace_bytes);
    fuzz_read_run(".");
    /* As --resume does. */
    tc_error err;
    tc_trace_writer_close(tc_trace_writer_open(".", 0, &err));
    return 0;
}
