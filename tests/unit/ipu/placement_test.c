#include "engine/ipu/placement.h"
#include "tests/unit/test.h"

static tc_arena arena;
static tc_findings findings;

static tc_program start(const char *device)
{
    tc_arena_free(&arena);
    tc_findings_start(&findings, &arena);
    return (tc_program){.arena = &arena, .findings = &findings, .device = tc_device_find(device)};
}

static tc_tensor *add(tc_program *program, const char *name, uint64_t n_bytes, uint32_t align)
{
    tc_tensor *tensor = tc_program_add_local(
        program, &(tc_tensor){.name = name, .type = TC_UCHAR, .rank = 1, .shape = {n_bytes}}, 0,
        align);
    REQUIRE(tensor);
    return tensor;
}

TEST(a_tensor_gets_no_more_alignment_than_it_declares)
{
    tc_program program = start("ipu2");
    for (uint32_t align = 1; align <= 64; align *= 2)
        add(&program, "t", 13, align);
    uint64_t fullest;
    REQUIRE(tc_placement_assign(&program, &fullest));
    CHECK_EQUAL(fullest, 7 * 13);
    for (size_t i = 0; i < program.n_tensors; i++)
        CHECK_EQUAL(__builtin_ctz(program.tensors[i]->blocks->address), i);
}

TEST(rules_on_elements_regions_and_fixed_addresses_hold)
{
    tc_program program = start("ipu2");
    tc_tensor *wide = add(&program, "wide", 8, 8), *a = add(&program, "a", 20000, 4),
              *b = add(&program, "b", 8, 4), *fixed = add(&program, "fixed", 100, 4);
    wide->is_interleaved = true;
    fixed->blocks->address = 0x4d000;
    tc_program_keep_apart(&program, b, a);
    uint64_t fullest;
    REQUIRE(tc_placement_assign(&program, &fullest));
    CHECK(wide->blocks->address >= 0x80000);
    CHECK_EQUAL(fixed->blocks->address, 0x4d000);
    CHECK(a->blocks->address >= 0x4d000 + 100 + 2 * TC_GUARD_BYTES);
    CHECK(tc_device_element(program.device, b->blocks->address) >
          tc_device_element(program.device, a->blocks->address + 19999));
}

TEST(what_does_not_fit_is_out_of_memory_with_the_sizes)
{
    tc_program program = start("ipu1");
    add(&program, "a", 200000, 4);
    add(&program, "b", 100000, 4);
    uint64_t fullest;
    CHECK(!tc_placement_assign(&program, &fullest));
    REQUIRE(findings.n_items == 1);
    CHECK_EQUAL(findings.items->kind, TC_OUT_OF_MEMORY);
    CHECK_CONTAINS(findings.items->message,
                   "300000 bytes (a 200000, b 100000), and a tile of ipu1 has 262144");
}
