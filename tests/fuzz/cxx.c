/* Reduces any text as if it were the C++ of a class that has assembly. */
#include "engine/compile/poplar_prune.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_arena arena = {0};
    const char *text = tc_arena_string(&arena, (const char *)data, size);
    if (text)
        tc_poplar_prune(text, "Mixed", &arena);
    tc_arena_free(&arena);
    return 0;
}
