/* Pins the generator on which stored traces depend, and tests that a wrong recipe is refused. */
#include "engine/trace/value_recipe.h"
#include "tests/unit/test.h"

enum { N_ELEMS = 300 };

static const uint8_t metadata[] = {TC_F152, TC_METADATA(TC_F143, -3)};

static tc_record_tensor filled(tc_type type, uint8_t format, const tc_value_recipe *recipe,
                               tc_arena *arena)
{
    uint8_t *values = tc_arena_array(arena, N_ELEMS, tc_type_size(type));
    REQUIRE(values);
    tc_random random = tc_fill_random_of("x", recipe->seed, type, N_ELEMS, 0);
    tc_fill_array(values, N_ELEMS, type, format, &recipe->fill, &random);
    return (tc_record_tensor){.name = "x",
                              .type = type,
                              .metadata = format,
                              .n_elems = N_ELEMS,
                              .initial = {values, .recipe = recipe}};
}

/* Returns a hash of the stored recipe, which holds one of the values. */
static uint64_t check_reads_back(const tc_record_tensor *tensors, size_t number,
                                 const tc_record_bytes *values, uint64_t hash, tc_arena *arena)
{
    tc_text out = {0};
    tc_value_recipe_put(&out, &tensors[number], values);
    tc_wire in = tc_wire_over(out.bytes, out.length);
    const tc_record_bytes read = tc_value_recipe_get(&in, tensors, number, arena);
    CHECK(read.whole && !tc_wire_left(&in) &&
          memcmp(read.whole, values->whole, tc_record_tensor_bytes(&tensors[number])) == 0);
    hash = tc_hash_short(out.bytes, out.length, hash);
    tc_text_free(&out);
    return hash;
}

static const char *const advice = "stored traces would no longer open: keep the old values as "
                                  "generator 1, and give the new ones the next version";

TEST(generator_1_fills_as_it_always_has)
{
    static const double ranges[][2] = {{0, 0}, {-3, 100.5}, {-1e-6, 1e-6}, {-1e30, 1e30}};
    tc_arena arena = {0};
    uint64_t hash = 0;
    for (tc_type type = 0; type < TC_TYPE_COUNT; type++) {
        for (unsigned i = 0; i < 64; i++) {
            const double *range = ranges[i / 4 % 4];
            const tc_value_recipe recipe = {
                TC_RECIPE_FILL,
                {(tc_fill_kind)(i % 4), range[1] != 0, range[0], range[1], i / 16 % 2, i * 1001ULL},
                .seed = i};
            const tc_record_tensor x = filled(type, metadata[i / 32], &recipe, &arena);
            hash = check_reads_back(&x, 0, &x.initial, hash, &arena);
        }
        tc_arena_reset(&arena);
    }
    CHECK_THAT(hash == UINT64_C(0xe8a101778d0d6539), "%s (%#llx)", advice,
               (unsigned long long)hash);
    tc_arena_free(&arena);
}

/* A recipe's hash, or else `hash` itself if the conversion has none. */
static uint64_t add_conversion(tc_record_tensor x, tc_type to, uint8_t format, tc_fp_mode mode,
                               uint64_t hash, tc_arena *arena)
{
    uint8_t *values = tc_arena_array(arena, x.n_elems, tc_type_size(to));
    REQUIRE(values);
    uint32_t flags = 0;
    tc_convert_array(values, x.initial.whole, x.n_elems,
                     (tc_conversion){(uint8_t)x.type, (uint8_t)to, x.metadata, format}, mode,
                     &flags);
    tc_record_tensor both[] = {x, {"y", to, format, .n_elems = x.n_elems, .final.whole = values}};
    both[1].final.recipe = tc_value_recipe_of_conversion(both, 1, 0, mode, arena);
    CHECK_EQUAL(both[1].final.recipe != NULL, !flags && tc_cast_is_defined(x.type, to));
    if (!both[1].final.recipe)
        return hash;
    hash = check_reads_back(both, 1, &both[1].final, hash, arena);
    values[0] ^= 1;
    CHECK(!tc_value_recipe_of_conversion(both, 1, 0, mode, arena));
    return hash;
}

/* Each edge goes alone, so that one which raises a flag hides no other. */
static uint64_t add_conversions(tc_type from, tc_type to, uint64_t hash, tc_arena *arena)
{
    static const tc_value_recipe random = {.fill = {.has_range = true, .high = 20}},
                                 edges = {.fill.kind = TC_FILL_EDGES};
    for (unsigned i = 0; i < 8; i++) {
        const tc_fp_mode mode = {.quarter_via_half = i / 4};
        const uint8_t format = metadata[i / 2 % 2];
        hash = add_conversion(filled(from, metadata[i % 2], &random, arena), to, format, mode, hash,
                              arena);
        tc_record_tensor edge = filled(from, metadata[i % 2], &edges, arena);
        edge.n_elems = 1;
        for (size_t j = 0; j < TC_FILL_EDGES_MAX; j++, edge.initial.whole += tc_type_size(from))
            hash = add_conversion(edge, to, format, mode, hash, arena);
    }
    return hash;
}

TEST(generator_1_converts_as_it_always_has)
{
    tc_arena arena = {0};
    uint64_t hash = 0;
    for (tc_type from = 0; from < TC_TYPE_COUNT; from++) {
        for (tc_type to = 0; to < TC_TYPE_COUNT; to++) {
            hash = add_conversions(from, to, hash, &arena);
            tc_arena_reset(&arena);
        }
    }
    CHECK_THAT(hash == UINT64_C(0xddb7f0957438c4a7), "%s (%#llx)", advice,
               (unsigned long long)hash);
    tc_arena_free(&arena);
}

TEST(a_recipe_that_gives_other_values_or_is_newer_is_refused)
{
    tc_arena arena = {0};
    const tc_value_recipe recipe = {.seed = 7};
    tc_record_tensor x = filled(TC_INT, 0, &recipe, &arena);
    tc_text out = {0};
    tc_value_recipe_put(&out, &x, &x.initial);
    for (size_t i = 0; i < out.length; i++) {
        const bool is_ignored = i == 4; /* `first` means nothing to a random fill */
        out.bytes[i] ^= 2;
        tc_wire in = tc_wire_over(out.bytes, out.length);
        CHECK_EQUAL(tc_value_recipe_get(&in, &x, 0, &arena).whole != NULL, is_ignored);
        CHECK_EQUAL(in.failed, !is_ignored);
        if (i == 0)
            CHECK_TEXT(in.unknown, "values from generator");
        out.bytes[i] ^= 2;
    }
    x.n_elems = UINT64_C(1) << 50;
    tc_wire in = tc_wire_over(out.bytes, out.length);
    CHECK(!tc_value_recipe_get(&in, &x, 0, &arena).whole && !arena.failed);
    tc_text_free(&out);
    tc_arena_free(&arena);
}
