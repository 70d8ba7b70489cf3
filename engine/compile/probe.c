/* Compiles a known kernel and runs it, to prove that the checker sees each of its accesses. */
#include "engine/compile/probe.h"

#include "engine/compile/library.h"
#include "engine/host/kernel.h"
#include "engine/ipu/placement.h"
#include "engine/model/model.h"

enum { PROBED_BYTES = 64 };

static bool saw_every_access(const tc_outcome *outcome)
{
    /* x read; y read; y written. */
    bool saw_all = !outcome->was_stopped && outcome->n_steps == 1 && outcome->steps->n_ranges == 3;
    for (size_t i = 0; saw_all && i < 3; i++)
        saw_all = outcome->steps->ranges[i].length == PROBED_BYTES;
    return saw_all;
}

static bool run_probe(const tc_library *library, tc_arena *arena)
{
    static const uint8_t zeros[PROBED_BYTES];
    const tc_host_code code = {.entry = (tc_entry)tc_library_function(library, "tc_probe"),
                               .image = &library->image};
    const tc_kernel kernel = {
        .name = "probe", .executor = &tc_host_executor, .code = &code, .is_users = true};
    tc_findings findings;
    tc_findings_start(&findings, arena);
    tc_program program = {
        .arena = arena, .findings = &findings, .device = tc_devices, .n_tiles = 1};
    tc_field fields[2];
    for (size_t i = 0; i < TC_COUNT(fields); i++) {
        const tc_tensor tensor = {.name = i ? "y" : "x",
                                  .type = TC_UINT,
                                  .role = i ? TC_ROLE_INOUT : TC_ROLE_IN,
                                  .rank = 1,
                                  .shape = {PROBED_BYTES / 4},
                                  .initial = zeros};
        fields[i] =
            TC_POINTER_FIELD(tensor.name, tensor.role,
                             tc_span_block(tc_program_add_local(&program, &tensor, 0, 8), 0));
    }
    tc_program_add_vertex(
        &program, tc_program_add_step(&program, TC_STEP_COMPUTE, "probe"),
        &(tc_vertex){
            .kernel = &kernel, .n_workers = 1, .n_fields = TC_COUNT(fields), .fields = fields});
    tc_model model;
    uint64_t n_bytes;
    tc_outcome outcome = {0};
    arena->failed |= !tc_model_open(&model) || !tc_placement_assign(&program, &n_bytes) ||
                     !tc_machine_load(model.machine, &program);
    if (!arena->failed && code.entry)
        tc_model_run(&model, &outcome);
    tc_model_close(&model);
    return findings.n_items == 0 && saw_every_access(&outcome);
}

bool tc_probe_toolchain(const tc_cache *cache, const tc_toolchain *toolchain, tc_language language,
                        tc_loc at, tc_error *err)
{
    tc_arena arena = {0};
    tc_unit unit = {.path = tc_arena_printf(&arena, "%s/tilecheck/probe.h", cache->include),
                    .toolchain = toolchain,
                    .is_cxx = language == TC_LANGUAGE_CXX};
    tc_recipe recipe = {.cache = cache, .n_units = 1, .units = &unit, .at = at};
    tc_words_add(&recipe.flags, &arena, "-fvisibility=default");
    tc_library library = {0};
    const bool is_loaded = (!arena.failed || tc_fail_memory(err)) &&
                           tc_recipe_preprocess(&recipe, &arena, err) &&
                           tc_library_load(&recipe, &arena, &arena, &library, err);
    const bool is_proven = is_loaded && run_probe(&library, &arena);
    if (arena.failed)
        tc_fail_memory(err);
    else if (!is_proven && (is_loaded || !err->is_system))
        tc_fail(err, at,
                "the probe shows that instrumentation does not work with '%s' (%s), so kernels "
                "would run unchecked; set $%s to gcc or clang%s%s",
                toolchain->name, toolchain->version, toolchain->variable,
                is_loaded ? "" : ". The cause: ", is_loaded ? "" : err->msg);
    const bool ok = is_proven && !arena.failed;
    tc_library_close(&library);
    tc_arena_free(&arena);
    return ok;
}
