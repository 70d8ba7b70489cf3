#include "engine/spec/npz.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_arena arena = {0};
    tc_error err;
    tc_zip zip = {data, size, .arena = &arena};
    const bool is_archive = tc_zip_open(&zip);
    for (size_t i = 0; is_archive && i < zip.n_members; i++)
        tc_npz_parse("x.npz", &zip, &zip.members[i], &arena, &(tc_data){.tensor = "x"}, &err);
    if (is_archive)
        tc_npz_find("x.npz", &zip, &(tc_value){0}, &(tc_data){.tensor = "x"}, &arena, &err);
    tc_arena_free(&arena);
    return 0;
}
