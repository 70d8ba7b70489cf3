#include "engine/exchange/explain.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char spec[] =
        "tests: [{name: t, codelet: exchange, iterations: 1, plan: plan.txt}]";
    tc_arena arena = {0};
    tc_error err;
    const char *text = tc_arena_string(&arena, (const char *)data, size);
    const tc_plan_file *plan = tc_plan_file_scan("plan.txt", text, size, &arena, &err);
    if (!plan || !tc_explain_plan(plan, fuzz_sink(), &err))
        tc_error_print(&err, fuzz_sink());
    tc_arena_free(&arena);
    fuzz_write("plan.txt", data, size);
    fuzz_write("s.yaml", spec, strlen(spec));
    fuzz_run_spec("s.yaml");
    return 0;
}
