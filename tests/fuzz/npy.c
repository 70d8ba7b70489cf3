#include "engine/spec/npy.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_arena arena = {0};
    tc_error err;
    tc_data array = {.tensor = "x"};
    const bool is_array = tc_npy_parse("x.npy", data, size, &arena, &array, &err);
    for (tc_type type = 0; is_array && type < TC_TYPE_COUNT; type++)
        tc_data_encode(&array, type, TC_F143,
                       tc_arena_array(&arena, array.n_elems, tc_type_size(type)), NULL, &err);
    tc_arena_free(&arena);
    return 0;
}
