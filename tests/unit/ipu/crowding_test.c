#include "engine/ipu/placement.h"
#include "engine/isa/state/state.h"
#include "engine/support/random.h"
#include "tests/unit/test.h"

static tc_arena arena;
static tc_findings findings;
static tc_program program;

/* One element of code, and then 400 bytes of constants and stacks. */
static const tc_kernel kernel = {
    .footprint = {
        .code_bytes = 120, .constant_bytes = 112, .stack_bytes = 288, .state_address = 0x50190}};
enum { FIRST_FREE_ELEMENT = 0x54000 };

static void start(uint64_t state_bytes)
{
    static const tc_device_state state;
    tc_arena_free(&arena);
    tc_findings_start(&findings, &arena);
    program =
        (tc_program){.arena = &arena, .findings = &findings, .device = tc_device_find("ipu2")};
    tc_program_add_vertex(
        &program, tc_program_add_step(&program, TC_STEP_COMPUTE, "kernel"),
        &(tc_vertex){.kernel = &kernel, .state = &state, .state_bytes = state_bytes});
}

static tc_tensor *add(const char *name, uint64_t n_bytes, uint32_t align, bool is_interleaved)
{
    const tc_tensor tensor = {.name = name,
                              .type = TC_UCHAR,
                              .rank = 1,
                              .shape = {n_bytes},
                              .is_interleaved = is_interleaved};
    tc_tensor *added = tc_program_add_local(&program, &tensor, 0, align);
    REQUIRE(added);
    return added;
}

static bool place(void)
{
    uint64_t fullest;
    return tc_placement_assign(&program, &fullest);
}

static uint32_t element_at(const tc_tensor *tensor, uint32_t offset)
{
    return tc_device_element(program.device, tensor->blocks->address + offset);
}

TEST(tensors_share_one_element_behind_the_kernel)
{
    start(12);
    const tc_tensor *x = add("x", 8000, 8, false), *y = add("y", 8000, 4, false);
    uint64_t fullest;
    REQUIRE(tc_placement_assign(&program, &fullest));
    CHECK_EQUAL(fullest, 16000);
    CHECK_EQUAL(x->blocks->address, FIRST_FREE_ELEMENT + TC_GUARD_BYTES + 8);
    CHECK_EQUAL(element_at(x, 0), element_at(y, 7999));
    CHECK_EQUAL(y->blocks->address % 8, 4);
    CHECK_EQUAL(findings.n_items, 0);
}

TEST(a_tensor_that_may_share_with_either_of_a_pair_meets_both)
{
    start(12);
    const tc_tensor *a = add("a", 64, 8, false), *b = add("b", 64, 8, false),
                    *c = add("c", 64, 8, false);
    tc_program_keep_apart(&program, a, b);
    REQUIRE(place());
    CHECK(element_at(a, 63) != element_at(b, 0));
    CHECK_EQUAL(element_at(c, 0), element_at(a, 0));
    CHECK_EQUAL(element_at(c, 63), element_at(b, 63));
    CHECK_EQUAL(findings.n_items, 0);
}

TEST(interleaved_tensors_start_in_one_element)
{
    for (uint64_t n_bytes = 1; n_bytes <= 32; n_bytes++) {
        start(12);
        const tc_tensor *x = add("x", n_bytes, 4, true), *y = add("y", 40, 8, true),
                        *z = add("z", 50, 2, true);
        REQUIRE(place());
        CHECK(x->blocks->address >= 0x80000);
        CHECK_EQUAL(element_at(x, 0), element_at(y, 0));
        CHECK_EQUAL(element_at(z, 0), element_at(y, 0));
    }
}

TEST(rows_of_one_number_meet_even_if_their_tensors_do_not_fit_one_element)
{
    static const uint64_t lengths[] = {4000, 4000, 4000, 4000};
    start(12);
    const tc_tensor rows = {
        .name = "x", .type = TC_UCHAR, .has_rows = true, .n_rows = 4, .row_lengths = lengths};
    const tc_tensor *x = tc_program_add_local(&program, &rows, 0, 8);
    const tc_tensor *y = tc_program_add_local(&program, &rows, 0, 8);
    REQUIRE(place());
    CHECK_EQUAL(element_at(x, 0), element_at(y, 3999));
    REQUIRE(findings.n_items == 1);
    CHECK_CONTAINS(findings.items->message, "x spills out of the memory element");
}

TEST(plain_memory_is_filled_before_anything_spills_into_interleaved)
{
    start(12);
    const tc_tensor *fits = add("x", 0x80000 - 0x50400, 4, false);
    REQUIRE(place());
    CHECK(fits->blocks->address < 0x50400);
    CHECK_EQUAL(findings.n_items, 0);

    start(12);
    add("x", 0x80000 - 0x50000, 4, false);
    REQUIRE(place());
    REQUIRE(findings.n_items == 1);
    CHECK_EQUAL(findings.items->kind, TC_NOTE);
    CHECK_CONTAINS(findings.items->message, "x spills into interleaved memory");
}

TEST(the_kernel_counts_towards_the_tile)
{
    start(12);
    add("x", 630000, 4, false);
    CHECK(!place());
    REQUIRE(findings.n_items == 1);
    CHECK_EQUAL(findings.items->kind, TC_OUT_OF_MEMORY);
    CHECK_CONTAINS(findings.items->message,
                   "(x 630000), the kernel takes 16796 (code 120 in memory elements of its own, "
                   "constants 112, stacks 288, state 12), and a tile of ipu2 has 638976");

    start(700000);
    CHECK(!place());
    REQUIRE(findings.n_items == 1);
    CHECK_CONTAINS(findings.items->message, "the kernel does not fit tile 0");

    start(12);
    add("pinned", 8, 4, false)->blocks->address = 0x4d000;
    CHECK(!place());
}

static uint32_t start_of(const tc_tensor *tensor)
{
    return tensor->blocks->address - tensor->blocks->guard_before;
}

static uint32_t end_of(const tc_tensor *tensor)
{
    return tensor->blocks->address + (uint32_t)tensor->n_elems + tensor->blocks->guard_after;
}

static void check_declarations(void)
{
    for (size_t i = 0; i < program.n_tensors; i++) {
        const tc_tensor *a = program.tensors[i];
        CHECK_EQUAL(a->blocks->address % a->blocks->align, a->blocks->skew);
        CHECK(start_of(a) >= 0x50190 + 12 && end_of(a) <= TC_ADDRESS_END);
        CHECK(!a->is_interleaved || a->blocks->address >= 0x80000);
        for (size_t j = 0; j < i; j++)
            CHECK(end_of(a) <= start_of(program.tensors[j]) ||
                  end_of(program.tensors[j]) <= start_of(a));
    }
    for (const tc_apart *pair = program.apart; pair < program.apart + program.n_apart; pair++) {
        const bool a_is_first = start_of(pair->a) < start_of(pair->b);
        const tc_tensor *low = a_is_first ? pair->a : pair->b;
        CHECK(tc_device_span_end(program.device, end_of(low) - 1) <=
              start_of(a_is_first ? pair->b : pair->a));
    }
}

TEST(every_declaration_holds_in_random_programs)
{
    tc_random random = {1};
    for (int round = 0; round < 2000; round++) {
        start(12);
        for (int i = 0; i < 6; i++)
            add("t", tc_random_next(&random) % (UINT64_C(16) << round % 12),
                1u << tc_random_next(&random) % 7, tc_random_next(&random) % 4 == 0);
        for (int i = 0; i < 3; i++) {
            const size_t a = tc_random_next(&random) % 6;
            tc_program_keep_apart(&program, program.tensors[a],
                                  program.tensors[(a + 1 + tc_random_next(&random) % 5) % 6]);
        }
        REQUIRE(place());
        check_declarations();
    }
}
