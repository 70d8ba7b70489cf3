#include "engine/numeric/simd.h"

#include "engine/host/float_mode.h"
#include "tests/unit/numeric/pairs.h"

#include <fenv.h>
#include <stdlib.h>

static void check_run(tc_conversion how, tc_fp_mode mode, const void *src, size_t n_elems)
{
    static uint8_t dst[8 * PAIR_INPUTS + 2];
    const size_t dst_bytes = n_elems * tc_type_size(how.to);
    for (tc_simd_path path = TC_SIMD_AVX2; path < TC_SIMD_COUNT; path++) {
        if (!tc_simd_is_available(path))
            continue;
        uint32_t flags = 0;
        memset(dst, 0xa5, dst_bytes + 2);
        tc_simd_convert(path, dst + 1, src, n_elems, how, mode, &flags);
        const uint32_t scalar_flags = check_against_scalar(dst + 1, src, n_elems, how, mode);
        if (flags != scalar_flags || dst[0] != 0xa5 || dst[dst_bytes + 1] != 0xa5)
            CHECK_THAT(false, "%s, %zu of %s to %s: flags %u for %u, or a stray store",
                       tc_simd_names[path], n_elems, tc_types[how.from].name, tc_types[how.to].name,
                       flags, scalar_flags);
    }
}

TEST(every_path_equals_scalar_on_every_pair)
{
    for_each_pair(check_run);
}

TEST(a_kernels_flushing_of_subnormals_changes_nothing)
{
    tc_float_mode_enter(&(tc_program){.device = tc_device_find("ipu2")});
    for_each_pair(check_run);
    tc_float_mode_leave();
}

/* One edge among zeros, so that no other element's flags hide its own, in runs of many lengths. */
static void check_each_edge(tc_conversion how, tc_fp_mode mode, const void *src, size_t n_elems)
{
    if (how.from_metadata % 32 != 0)
        return;
    for (size_t i = 0; i < TC_MIN(n_elems, 140); i++) {
        uint8_t run[4 * 300 + 1] = {0};
        const size_t length = (i + mode.nanoo) % 2 ? 1 + i * 11 % 70 : 300;
        tc_element_set(how.from, run + 1, i % length, tc_element_get(how.from, src, i));
        check_run(how, mode, run + 1, length);
    }
}

/* Values that both types hold, so that no shortcut declines them. */
static void check_ordinary(tc_conversion how, tc_fp_mode mode, const void *edges, size_t n_elems)
{
    (void)edges;
    uint32_t src[PAIR_INPUTS];
    tc_random random = {1};
    const bool is_signed = tc_types[how.to].type_class != TC_UNSIGNED;
    const tc_fill fill = {.has_range = true, .low = is_signed ? -300 : 0, .high = 300};
    tc_fill_array(src, n_elems - 1, how.from, how.from_metadata, &fill, &random);
    check_run(how, mode, src, n_elems - 1);
}

TEST(every_path_equals_scalar_on_ordinary_values)
{
    for_each_pair(check_ordinary);
}

/* One value among zeros, on either side of where a shortcut must decline. */
TEST(shortcuts_stop_at_their_limits)
{
    static const float limits[] = {0, 128, 256, 32767, 32768, 65535, 65536, 0x1p31F};
    for (tc_type to = 0; to < TC_TYPE_COUNT; to++) {
        for (size_t i = 0; tc_cast_is_defined(TC_FLOAT, to) && i < 6 * TC_COUNT(limits); i++) {
            float run[320] = {0};
            run[i * 5] = (limits[i / 6] + (float)(i % 3) - 1) * (i % 2 ? -1.0F : 1.0F);
            check_run((tc_conversion){.from = TC_FLOAT, .to = (uint8_t)to}, (tc_fp_mode){0}, run,
                      TC_COUNT(run));
        }
    }
}

TEST(flags_and_tails_equal_scalar)
{
    for_each_pair(check_each_edge);
}

static void check_every_half(tc_conversion how, tc_fp_mode mode)
{
    uint16_t src[PAIR_INPUTS];
    for (unsigned first = 0; first < 0x10000; first += PAIR_INPUTS) {
        for (unsigned i = 0; i < PAIR_INPUTS; i++)
            src[i] = (uint16_t)(first + i);
        check_run(how, mode, src, PAIR_INPUTS);
    }
}

TEST(every_half_becomes_the_same_quarter)
{
    static const int scales[] = {-9, -8, -7, -1, 0, 1, 22, 23, 30, 31};
    for (unsigned i = 0; i < 2 * TC_COUNT(scales); i++) {
        const uint8_t metadata = TC_METADATA(i % 2 ? TC_F143 : TC_F152, scales[i / 2]);
        check_every_half((tc_conversion){TC_HALF, TC_QUARTER, 0, metadata},
                         (tc_fp_mode){.nanoo = i % 3 == 0});
    }
}

TEST(host_rounding_and_flags_are_neither_used_nor_changed)
{
    const uint32_t src[] = {0x01000001, 0x7f800001, 0x3f801001};
    uint32_t floats[3], flags = 0;
    uint16_t halves[3];
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    tc_convert_array(floats, src, 3, (tc_conversion){.from = TC_INT, .to = TC_FLOAT},
                     (tc_fp_mode){0}, &flags);
    tc_convert_array(halves, src, 3, (tc_conversion){.from = TC_FLOAT, .to = TC_HALF},
                     (tc_fp_mode){0}, &flags);
    const int raised = fetestexcept(FE_ALL_EXCEPT), rounding = fegetround();
    fesetround(FE_TONEAREST);
    CHECK_EQUAL(raised, 0);
    CHECK_EQUAL(rounding, FE_UPWARD);
    CHECK_EQUAL(floats[0], 0x4b800000);
    CHECK_EQUAL(halves[2], 0x3c01);
    CHECK_EQUAL(flags, TC_FP_INVALID);
}

TEST(overlapping_arrays_convert_in_order)
{
    uint8_t bytes[100] = {7};
    uint32_t flags = 0;
    tc_convert_array(bytes + 1, bytes, 99, (tc_conversion){.from = TC_UCHAR, .to = TC_CHAR},
                     (tc_fp_mode){0}, &flags);
    CHECK_EQUAL(bytes[99], 7);
}

TEST(the_environment_selects_a_path)
{
    const char *const before = tc_simd_name();
    tc_error err;
    setenv("TILECHECK_SIMD", "sse", 1);
    CHECK(!tc_simd_select(&err));
    CHECK_CONTAINS(err.msg, "scalar, avx2 or avx512");
    for (tc_simd_path path = 0; path < TC_SIMD_COUNT; path++) {
        setenv("TILECHECK_SIMD", tc_simd_names[path], 1);
        if (tc_simd_select(&err))
            CHECK_TEXT(tc_simd_name(), tc_simd_names[path]);
        else
            CHECK(!tc_simd_is_available(path) && strstr(err.msg, "lacks"));
    }
    CHECK_TEXT(tc_simd_name(), before);
    unsetenv("TILECHECK_SIMD");
}
