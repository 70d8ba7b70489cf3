#include "engine/check/access.h"
#include "engine/compile/loader.h"
#include "engine/host/kernel.h"
#include "engine/ipu/placement.h"
#include "engine/model/executor.h"
#include "engine/model/model.h"
#include "engine/support/file.h"
#include "tests/unit/test.h"

#include <stdlib.h>

/* A second executor, as small as one can be. Its code is the name of a file, and on line 7 of that
 * its supervisor stores a 1 to the first word of the vertex's first field, in 40 cycles. */
static size_t n_resets;

static void reset(const tc_kernel *kernel)
{
    (void)kernel;
    n_resets++;
}

static tc_source find_line(const void *file, uint32_t place, bool may_guess)
{
    (void)may_guess;
    return (tc_source){file, place, false};
}

static void run(const tc_turn *turn, tc_turn_result *result)
{
    const tc_site first = tc_checker_add_code(
        turn->checker, (tc_line_map){turn->vertex->kernel->code, 8, find_line, NULL});
    const uint32_t address = tc_span_address(turn->vertex->fields->span);
    tc_context supervisor = tc_checker_start_context(turn->checker, TC_SUPERVISOR);
    CHECK(tc_access_check(&supervisor, &(tc_access){address, 4, 4, true, .site = first + 7}));
    tc_element_set(TC_UINT, turn->memory + address, 0, 1);
    tc_checker_end_context(&supervisor);
    *result = (tc_turn_result){
        .n_activities = 1,
        .activities = {{.worker = TC_SUPERVISOR, .cycles = 40, .stores = supervisor.stores}},
        .has_cycles = true};
}

static const tc_executor toy = {reset, run};
static const tc_kernel toy_kernel = {.name = "toy", .executor = &toy, .code = "toy.S"};

typedef struct {
    tc_arena arena;
    tc_findings findings;
    tc_outcome outcome;
    uint32_t word;
} scene;

/* One compute set, in which a vertex for each kernel has the same one-word output. */
static void run_together(scene *s, const tc_kernel *const *kernels, size_t n_kernels)
{
    tc_findings_start(&s->findings, &s->arena);
    tc_program program = {.arena = &s->arena,
                          .findings = &s->findings,
                          .device = tc_device_find("ipu2"),
                          .n_tiles = 1};
    tc_tensor *y = tc_program_add_local(
        &program, &(tc_tensor){.name = "y", .type = TC_UINT, .role = TC_ROLE_OUT}, 0, 4);
    REQUIRE(y);
    tc_field field = tc_field_of_tensor(y, &s->arena);
    tc_step *step = tc_program_add_step(&program, TC_STEP_COMPUTE, "all");
    for (size_t i = 0; i < n_kernels; i++)
        tc_program_add_vertex(
            &program, step,
            &(tc_vertex){.kernel = kernels[i], .n_workers = 1, .n_fields = 1, .fields = &field});
    tc_model model;
    uint64_t tile_bytes;
    REQUIRE(tc_model_open(&model) && tc_placement_assign(&program, &tile_bytes) &&
            tc_machine_load(model.machine, &program));
    tc_model_run(&model, &s->outcome);
    tc_machine_read_tensor(model.machine, y, (uint8_t *)&s->word, NULL);
    tc_model_close(&model);
}

TEST(another_executor_needs_only_its_table)
{
    static scene s;
    n_resets = 0;
    run_together(&s, (const tc_kernel *[]){&toy_kernel}, 1);
    CHECK(s.findings.n_items == 0 && n_resets == 1 && s.word == 1);
    CHECK(s.outcome.has_cycles && s.outcome.cycles == 40);
    REQUIRE(s.outcome.steps->n_activities == 1 && s.outcome.steps->n_ranges == 1);
    CHECK_TEXT(s.outcome.steps->activities->kernel, "toy");
    CHECK_EQUAL(s.outcome.steps->ranges->worker, TC_SUPERVISOR);
    tc_arena_free(&s.arena);
}

static const tc_kernel *compile(tc_loader *loader, const char *file, const char *text)
{
    const tc_node path = {.kind = TC_NODE_SCALAR, .text = tc_test_path(file)};
    const tc_value source = {.is_set = true, .text = path.text, .node = &path};
    const tc_value name = {.is_set = true, .text = "put"}, unset = {0};
    tc_error err;
    REQUIRE(tc_file_replace(path.text, text, strlen(text), &err));
    const tc_kernel *kernel = tc_loader_kernel(
        loader,
        &(tc_kernel_request){
            .source = &source, .name = &name, .defines = &unset, .include = &unset},
        &err);
    CHECK_THAT(kernel, "%s", err.msg);
    REQUIRE(kernel);
    return kernel;
}

TEST(each_vertex_names_its_own_kernel_and_one_checker_sees_them_all)
{
    static scene s;
    setenv("XDG_CACHE_HOME", tc_test_path("cache"), 1);
    tc_loader *loader = tc_loader_new();
    REQUIRE(loader);
    const tc_kernel *kernels[] = {
        compile(loader, "two.c", "void put(unsigned **y) {\n**y = 2; }\n"), &toy_kernel,
        compile(loader, "three.c", "void put(unsigned **y) {\n\n**y = 3; }\n")};
    run_together(&s, kernels, TC_COUNT(kernels));
    REQUIRE(s.findings.n_items == 2);
    CHECK_CONTAINS(s.findings.items[0].message, "the supervisor at toy.S:7 stores to y");
    CHECK_CONTAINS(s.findings.items[0].message, "two.c:2 stores to it");
    CHECK_CONTAINS(s.findings.items[1].message, "three.c:3 stores to y");
    CHECK_CONTAINS(s.findings.items[1].message, "the supervisor of another vertex at toy.S:7");
    CHECK(s.word == 3 && !s.outcome.has_cycles);
    tc_loader_free(loader);
    tc_arena_free(&s.arena);
}
