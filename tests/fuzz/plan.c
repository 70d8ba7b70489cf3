#include "engine/exchange/explain.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char spec[] =
        "tests: [{name: t, codelet: exchange, iterations: 1, plan: plan.txt}]";
    tc_arena arena = {0};
    tc_error err;
    const char *text = tc_arena_string(&arena, (const char *)data, size);
    tc_explain_plan(tc_plan_file_scan("plan.txt", text, size, &arena), fuzz_sink(), &err);
    tc_arena_free(&arena);
    fuzz_write("plan.txt", data, size);
    fuzz_write("s.yaml", spec, strlen(spec));
    fuzz_run_spec("s.yaml");
    return 0;
}
