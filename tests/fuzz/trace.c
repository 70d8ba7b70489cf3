/* The input is an entry and its body, inflated, as a damaged one would be if its hashes were right.
 */
#include "engine/support/file.h"
#include "engine/trace/codec.h"
#include "engine/trace/writer.h"
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

static bool store(const tc_record *record, tc_error *err)
{
    fuzz_enter_folder();
    unlink("lane-0.index.gz");
    unlink("lane-0.trace.gz");
    if (access(TC_MANIFEST_FILE, F_OK) != 0 && !tc_manifest_write(&(tc_manifest){0}, ".", err))
        return false;
    tc_trace_writer *writer = tc_trace_writer_open(".", 0, err);
    const bool ok = writer && tc_trace_writer_add(writer, 0, record, err) &&
                    tc_trace_writer_commit(writer, err);
    tc_trace_writer_close(writer);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_wire in = {.next = data, .end = data + size};
    tc_entry_summary entry;
    tc_record record;
    tc_arena arena = {0};
    tc_error err;
    if (tc_decode_entry(&in, &entry)) {
        entry.body_bytes = (uint64_t)(in.end - in.next);
        if (tc_decode_body(&entry, in.next, &arena, &record) && store(&record, &err))
            fuzz_read_run(".");
    }
    tc_arena_free(&arena);
    return 0;
}
