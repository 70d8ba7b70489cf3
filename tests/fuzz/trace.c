/* The input is an entry and its body, inflated, as a damaged one would be if its hashes were right.
 * The reader of each format gets a turn at it, and so does that of patches. */
#include "engine/support/file.h"
#include "engine/trace/format1.h"
#include "engine/trace/patches.h"
#include "engine/trace/sections.h"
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

static void try_format(bool (*read_record)(tc_wire *, tc_arena *, tc_record *), tc_wire in)
{
    tc_record record;
    tc_arena arena = {0};
    tc_error err;
    if (read_record(&in, &arena, &record) && store(&record, &err))
        fuzz_read_run(".");
    tc_arena_free(&arena);
}

static void try_patches(const uint8_t *data, size_t size)
{
    tc_text patched = {0}, lists = {0};
    tc_text_append(&patched, data, size);
    tc_patches_apply(&patched, 4, &lists);
    tc_text_free(&patched);
    tc_text_free(&lists);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_format(tc_format1_read_record, tc_wire_over(data, size));
    try_format(tc_sections_read_record, tc_wire_over(data, size));
    try_patches(data, size);
    return 0;
}
