#include "engine/isa/state/state.h"
#include "tests/unit/test.h"

#define LAYOUT(id) (&tc_layouts[TC_LAYOUT_##id])

static tc_arena arena;
static tc_program program;
static tc_error err;
static tc_state_image image;

static void start(const char *device)
{
    tc_arena_free(&arena);
    program = (tc_program){.arena = &arena, .device = tc_device_find(device)};
}

static tc_field in_layout(tc_field field, const tc_layout *layout, const tc_layout *row_layout)
{
    field.layout = layout;
    field.row_layout = row_layout;
    return field;
}

static tc_field vector(tc_type type, uint64_t n_elems, uint32_t align, uint32_t address)
{
    const tc_tensor like = {
        .name = "x", .type = type, .metadata = 0xbf, .rank = 1, .shape = {n_elems}};
    tc_tensor *tensor = tc_program_add_local(&program, &like, 0, align);
    tensor->blocks->address = address;
    return tc_field_of_tensor(tensor, &arena);
}

/* Row i lies at 0x61008 + 0x100 i. */
static tc_field rows(size_t n_rows, uint64_t length)
{
    uint64_t *lengths = TC_NEW(&arena, uint64_t, n_rows);
    for (size_t i = 0; i < n_rows; i++)
        lengths[i] = length + i % 2;
    const tc_tensor like = {
        .name = "x", .type = TC_HALF, .has_rows = true, .n_rows = n_rows, .row_lengths = lengths};
    tc_tensor *tensor = tc_program_add_local(&program, &like, 0, 8);
    for (uint32_t i = 0; i < n_rows; i++)
        tensor->blocks[i].address = 0x61008 + 0x100 * i;
    return tc_field_of_tensor(tensor, &arena);
}

/* Lays the state out at 0x50000. */
static tc_case_state lay_out(tc_field *fields, size_t n_fields)
{
    tc_vertex vertex = {.fields = fields, .n_fields = n_fields};
    const tc_device_state state = tc_state_of_fields(&vertex, program.device, &arena);
    const tc_case_state result = tc_state_adopt(&vertex, &state, &program, &err);
    REQUIRE(result != TC_CASE_OK || tc_state_bind(&vertex, 0x50000, &arena, &image));
    return result;
}
#define LAY_OUT(...) \
    lay_out((tc_field[]){__VA_ARGS__}, sizeof(tc_field[]){__VA_ARGS__} / sizeof(tc_field))

/* The image in words, with __ for an unknown byte. */
static const char *words(void)
{
    static char text[16384];
    char *at = text;
    *at = '\0';
    for (uint32_t i = 0; i < image.size_bytes; i++) {
        const char *space = i && i % 4 == 0 ? " " : "";
        at += image.unknown[i ^ 3] ? sprintf(at, "%s__", space)
                                   : sprintf(at, "%s%02x", space, image.bytes[i ^ 3]);
    }
    return text;
}

TEST(values_lie_at_natural_alignment_and_padding_is_unknown)
{
    start("ipu2");
    REQUIRE(LAY_OUT(TC_VALUE_FIELD("a", TC_BOOL, 1), TC_VALUE_FIELD("b", TC_SHORT, 0xfffe),
                    TC_VALUE_FIELD("c", TC_ULONGLONG, 0x1122334455667788),
                    TC_VALUE_FIELD("d", TC_UCHAR, 9)) == TC_CASE_OK);
    CHECK_TEXT(words(), "fffe__01 ________ 55667788 11223344 ______09");
    REQUIRE(lay_out(NULL, 0) == TC_CASE_OK);
    CHECK_EQUAL(image.size_bytes, 0);
}

TEST(each_pointer_layout_has_its_bits)
{
    static const struct {
        const char *device;
        tc_layout_id layout;
        uint32_t align;
        const char *words;
    } table[] = {
        {"ipu2", TC_LAYOUT_ONE_PTR, 4, "00061230"},
        {"ipu2", TC_LAYOUT_SPAN, 4, "00061230 00000fff"},
        {"ipu2", TC_LAYOUT_SHORT_SPAN, 4, "fff61230"},
        {"ipu2", TC_LAYOUT_SCALED_PTR128, 16, "____6123"},
        {"ipu21", TC_LAYOUT_COMPACT_PTR, 16, "00061230"},
        {"ipu1", TC_LAYOUT_SCALED_PTR32, 4, "____848c"},
        {"ipu1", TC_LAYOUT_SCALED_PTR64, 8, "____c246"},
        {"ipu1", TC_LAYOUT_COMPACT_PTR, 2, "00061230"},
        {"ipu1", TC_LAYOUT_COMPACT_PTR, 4, "____848c"},
        {"ipu1", TC_LAYOUT_COMPACT_PTR, 8, "____c246"},
    };
    for (size_t i = 0; i < TC_COUNT(table); i++) {
        start(table[i].device);
        REQUIRE(LAY_OUT(in_layout(vector(TC_HALF, 4095, table[i].align, 0x61230),
                                  &tc_layouts[table[i].layout], NULL)) == TC_CASE_OK);
        CHECK_TEXT(words(), table[i].words);
    }
}

TEST(tables_of_rows_lie_behind_the_state)
{
    start("ipu2");
    REQUIRE(LAY_OUT(rows(2, 3)) == TC_CASE_OK);
    CHECK_TEXT(words(), "00050008 00000002 00061008 00000003 00061108 00000004 ________ ________");
    REQUIRE(LAY_OUT(in_layout(rows(2, 0), LAYOUT(SCALED_PTR128), LAYOUT(SHORT_SPAN))) ==
            TC_CASE_OK);
    CHECK_TEXT(words(), "____5001 ________ ________ ________ 00061008 00161108 ________ ________");
    REQUIRE(LAY_OUT(rows(0, 0)) == TC_CASE_OK);
    CHECK_TEXT(words(), "00050008 00000000 ________ ________");
}

TEST(lists_hold_distances_from_a_base)
{
    start("ipu1");
    REQUIRE(LAY_OUT(in_layout(rows(2, 3), LAYOUT(DELTA_N), NULL),
                    TC_VALUE_FIELD("n", TC_USHORT, 7)) == TC_CASE_OK);
    CHECK_TEXT(words(), "00261008 00074002 000c0000 00100100 ________ ________");
    start("ipu2");
    REQUIRE(LAY_OUT(in_layout(rows(0x102, 3), LAYOUT(DELTA_N_ELEMENTS), NULL)) == TC_CASE_OK);
    CHECK_CONTAINS(words(), "01061008 02050008 000c0000 00100020 000c0040 ");
    REQUIRE(LAY_OUT(in_layout(rows(0, 0), LAYOUT(DELTA_N_ELEMENTS), NULL)) == TC_CASE_OK);
    CHECK_TEXT(words(), "00050008 00050008 ________ ________");
}

TEST(arrays_of_values_and_metadata_are_pointed_to)
{
    static const uint16_t values[] = {1, 2, 3};
    start("ipu2");
    const tc_field array = {
        .kind = TC_FIELD_VALUES, .type = TC_USHORT, .values = values, .n_values = 3};
    REQUIRE(LAY_OUT(vector(TC_QUARTER, 0, 1, 0x61231), in_layout(array, LAYOUT(SHORT_SPAN), NULL),
                    TC_POINTER_FIELD("unconnected", TC_ROLE_IN, (tc_span){0})) == TC_CASE_OK);
    CHECK_TEXT(words(),
               "00061231 00050010 00350014 00000000 ______bf 00020001 ____0003 ________ ________");
}

TEST(a_described_state_widens_values_and_leaves_unset_members_unknown)
{
    start("ipu2");
    tc_field fields[] = {TC_VALUE_FIELD("a", TC_SCHAR, 0xfe), vector(TC_FLOAT, 2, 4, 0x61234)};
    tc_vertex vertex = {.fields = fields, .n_fields = 2};
    tc_device_state state = {0};
    tc_state_append(&state, (tc_state_member){.type = TC_FLOAT, .layout = LAYOUT(ONE_PTR)}, &arena);
    tc_state_append(&state, (tc_state_member){.field = &fields[0], .size_bytes = 4, .type = TC_INT},
                    &arena);
    tc_state_append(&state,
                    (tc_state_member){.field = &fields[1],
                                      .type = TC_FLOAT,
                                      .layout = LAYOUT(ONE_PTR),
                                      .row_layout = LAYOUT(ONE_PTR)},
                    &arena);
    REQUIRE(tc_state_adopt(&vertex, &state, &program, &err) == TC_CASE_OK);
    REQUIRE(tc_state_bind(&vertex, 0x50000, &arena, &image));
    CHECK_TEXT(words(), "________ fffffffe 0005000c 00061234 00061238 ________ ________");
}

static void check_refusal(tc_field field, const char *message)
{
    CHECK_EQUAL(lay_out(&field, 1), TC_CASE_ERROR);
    CHECK_CONTAINS(err.msg, message);
}

TEST(what_a_layout_cannot_hold_is_refused)
{
    start("ipu2");
    check_refusal(in_layout(vector(TC_HALF, 1, 8, 0), LAYOUT(SCALED_PTR64), NULL),
                  "'x' has layout scaled-ptr64, which ipu2 lacks");
    check_refusal(in_layout(rows(1, 1), LAYOUT(SPAN), LAYOUT(SCALED_PTR32)), "which ipu2 lacks");
    check_refusal(in_layout(rows(1, 1), LAYOUT(DELTA_N), NULL), "use delta-n-elements");
    check_refusal(in_layout(vector(TC_HALF, 4096, 8, 0), LAYOUT(SHORT_SPAN), NULL),
                  "4096 elements, but its layout, short-span, counts at most 4095");
    check_refusal(in_layout(rows(4096, 1), LAYOUT(SHORT_SPAN), NULL), "4096 rows");
    check_refusal(in_layout(rows(2, 4095), NULL, LAYOUT(SHORT_SPAN)), "4096 elements in a row");
    check_refusal(in_layout(rows(2, 16383), LAYOUT(DELTA_N_ELEMENTS), NULL), "at most 16383");
    check_refusal(in_layout(rows(65536, 0), LAYOUT(DELTA_N_ELEMENTS), NULL), "at most 65535");
}

TEST(a_scaled_pointer_raises_alignment_unless_the_case_chose_it)
{
    start("ipu2");
    tc_field field = in_layout(vector(TC_FLOAT, 3, 4, 0), LAYOUT(SCALED_PTR128), NULL);
    tc_block *block = field.span.tensor->blocks;
    block->has_chosen_skew = true;
    CHECK_EQUAL(lay_out(&field, 1), TC_CASE_UNDEFINED);
    CHECK_CONTAINS(err.msg, "aligned to 16 bytes, but here it is aligned to only 4");
    block->has_chosen_skew = false;
    CHECK_EQUAL(lay_out(&field, 1), TC_CASE_OK);
    CHECK(block->align == 32 && block->skew == 16);
}
