#include "engine/numeric/convert.h"

#include "tests/unit/test.h"

enum { INVALID = TC_FP_INVALID, OVERFLOW = TC_FP_OVERFLOW, NANOO = 1, VIA_HALF = 2, OLD = 4 };

typedef struct {
    tc_conversion how;
    unsigned mode;
    uint64_t input, result;
    uint32_t flags;
} row;

static void check_rows(const row *rows, size_t n_rows)
{
    for (size_t i = 0; i < n_rows; i++) {
        const tc_fp_mode mode = {rows[i].mode & NANOO, rows[i].mode & VIA_HALF, rows[i].mode & OLD};
        uint32_t flags = 0;
        const uint64_t result = tc_convert_bits(rows[i].input, rows[i].how, mode, &flags);
        CHECK_THAT(result == rows[i].result && flags == rows[i].flags, "row %zu: %#llx, flags %u",
                   i, (unsigned long long)result, flags);
    }
}

TEST(integers_wrap_and_round)
{
    static const row rows[] = {
        {{TC_INT, TC_ULONGLONG, 0, 0}, 0, 0xffffffff, UINT64_MAX, 0},
        {{TC_UINT, TC_LONGLONG, 0, 0}, 0, 0xffffffff, 0xffffffff, 0},
        {{TC_SHORT, TC_BOOL, 0, 0}, 0, 256, 1, 0},
        {{TC_BOOL, TC_INT, 0, 0}, 0, 2, 1, 0},
        {{TC_UINT, TC_FLOAT, 0, 0}, 0, 0xffffffff, 0x4f800000, 0},
        {{TC_INT, TC_FLOAT, 0, 0}, 0, 0x1000001, 0x4b800000, 0},
        {{TC_ULONGLONG, TC_FLOAT, 0, 0}, 0, UINT64_MAX, 0x5f800000, 0},
        {{TC_USHORT, TC_HALF, 0, 0}, NANOO, 65519, 0x7bff, 0},
        {{TC_USHORT, TC_HALF, 0, 0}, NANOO, 65520, 0x7ece, OVERFLOW | INVALID},
    };
    check_rows(rows, TC_COUNT(rows));
}

TEST(a_half_infinity_is_read_but_never_made)
{
    static const row rows[] = {
        {{TC_FLOAT, TC_HALF, 0, 0}, 0, 0x33000000, 0, 0},
        {{TC_FLOAT, TC_HALF, 0, 0}, 0, 0xb3000001, 0x8001, 0},
        {{TC_FLOAT, TC_HALF, 0, 0}, 0, 0xc77ff000, 0xfbff, OVERFLOW},
        {{TC_FLOAT, TC_HALF, 0, 0}, 0, 0x7f800000, 0x7ece, INVALID},
        {{TC_FLOAT, TC_HALF, 0, 0}, 0, 0x7fc00000, 0x7ece, 0},
        {{TC_FLOAT, TC_HALF, 0, 0}, 0, 0x7f800001, 0x7ece, INVALID},
        {{TC_HALF, TC_FLOAT, 0, 0}, 0, 0xfc00, 0xff800000, 0},
        {{TC_HALF, TC_FLOAT, 0, 0}, NANOO, 0x7c00, 0x7f800000, 0},
        {{TC_HALF, TC_FLOAT, 0, 0}, 0, 0x7c01, 0x7fd9c07e, INVALID},
        {{TC_HALF, TC_FLOAT, 0, 0}, 0, 0xfe01, 0x7fd9c07e, 0},
        {{TC_HALF, TC_FLOAT, 0, 0}, 0, 0x0001, 0x33800000, 0},
        {{TC_HALF, TC_CHAR, 0, 0}, 0, 0x7c00, 127, 0},
        {{TC_HALF, TC_SCHAR, 0, 0}, 0, 0xfc00, 0x80, 0},
        {{TC_HALF, TC_UCHAR, 0, 0}, 0, 0x7c00, 255, 0},
        {{TC_HALF, TC_UCHAR, 0, 0}, 0, 0xfc00, 0, 0},
        {{TC_HALF, TC_INT, 0, 0}, 0, 0x7c00, 0x80000000, INVALID},
        {{TC_HALF, TC_BOOL, 0, 0}, 0, 0x7c00, 1, 0},
    };
    check_rows(rows, TC_COUNT(rows));
}

TEST(floats_truncate_and_every_failure_has_one_result)
{
    static const row rows[] = {
        {{TC_FLOAT, TC_UINT, 0, 0}, 0, 0xbf666666, 0, 0},
        {{TC_FLOAT, TC_UINT, 0, 0}, 0, 0xbf800000, 0, INVALID},
        {{TC_FLOAT, TC_INT, 0, 0}, 0, 0xcf000000, 0x80000000, 0},
        {{TC_FLOAT, TC_INT, 0, 0}, 0, 0x4f000000, 0x80000000, INVALID},
        {{TC_FLOAT, TC_INT, 0, 0}, 0, 0x7f800000, 0x80000000, INVALID},
        {{TC_FLOAT, TC_UINT, 0, 0}, 0, 0x4f7fffff, 0xffffff00, 0},
        {{TC_FLOAT, TC_UINT, 0, 0}, 0, 0x4f800000, 0, INVALID},
        {{TC_FLOAT, TC_UINT, 0, 0}, 0, 0x7fc00000, 0, INVALID},
        {{TC_FLOAT, TC_USHORT, 0, 0}, 0, 0x7f800000, 0, INVALID},
        {{TC_FLOAT, TC_CHAR, 0, 0}, 0, 0x7fc00000, 0, INVALID},
        {{TC_FLOAT, TC_BOOL, 0, 0}, 0, 0x7fc00000, 1, INVALID},
        {{TC_HALF, TC_BOOL, 0, 0}, 0, 0x7e00, 1, INVALID},
        {{TC_FLOAT, TC_INT, 0, 0}, 0, 0x7fc00000, 0x80000000, INVALID},
        {{TC_FLOAT, TC_SHORT, 0, 0}, 0, 0x47800080, 1, 0},
        {{TC_FLOAT, TC_SHORT, 0, 0}, 0, 0x7f7fffff, 0, INVALID},
        {{TC_FLOAT, TC_CHAR, 0, 0}, 0, 0xff800000, 0x80, 0},
        {{TC_FLOAT, TC_UCHAR, 0, 0}, 0, 0x43960000, 255, 0},
        {{TC_FLOAT, TC_BOOL, 0, 0}, 0, 0x007fffff, 0, 0},
    };
    check_rows(rows, TC_COUNT(rows));
}

TEST(quarter_follows_its_format_scale_and_route)
{
    static const row rows[] = {
        {{TC_UCHAR, TC_QUARTER, 0, TC_F143}, NANOO, 247, 0x7f, 0},
        {{TC_UCHAR, TC_QUARTER, 0, TC_F143}, NANOO, 248, 0x80, OVERFLOW | INVALID},
        {{TC_UCHAR, TC_QUARTER, 0, TC_F143}, 0, 248, 0x7f, OVERFLOW},
        {{TC_HALF, TC_QUARTER, 0, TC_F152}, 0, 0x8000, 0, 0},
        {{TC_HALF, TC_QUARTER, 0, TC_F152}, 0, 0x7c00, 0x80, INVALID},
        {{TC_QUARTER, TC_HALF, TC_METADATA(TC_F143, -1), 0}, 0, 0x40, 0x3800, 0},
        {{TC_QUARTER, TC_HALF, TC_F143, 0}, 0, 0x80, 0x7ece, 0},
        {{TC_QUARTER, TC_HALF, TC_F143, 0}, VIA_HALF, 0x80, 0x7ece, INVALID},
        {{TC_QUARTER, TC_QUARTER, TC_F143, 0}, 0, 0x80, 0x80, 0},
        {{TC_QUARTER, TC_QUARTER, TC_F143, 0}, VIA_HALF, 0x80, 0x80, INVALID},
        {{TC_QUARTER, TC_CHAR, TC_F143, 0}, 0, 0x46, 1, 0},
        {{TC_QUARTER, TC_CHAR, TC_F143, 0}, VIA_HALF, 0x46, 2, 0},
        {{TC_QUARTER, TC_CHAR, TC_F143, 0}, VIA_HALF, 0x4a, 2, 0},
        {{TC_QUARTER, TC_CHAR, TC_F143, 0}, 0, 0x7f, 240, 0},
        {{TC_QUARTER, TC_QUARTER, 20, 20}, NANOO, 0x40, 0x40, 0},
        {{TC_QUARTER, TC_QUARTER, 20, 20}, NANOO | VIA_HALF, 0x40, 0x80, OVERFLOW | INVALID},
    };
    check_rows(rows, TC_COUNT(rows));
}

TEST(the_values_of_release_1_1_can_be_had)
{
    static const row rows[] = {
        {{TC_HALF, TC_FLOAT, 0, 0}, OLD, 0xfc00, 0x7fd9c07e, INVALID},
        {{TC_HALF, TC_CHAR, 0, 0}, OLD, 0x7c00, 0, INVALID},
        {{TC_FLOAT, TC_INT, 0, 0}, OLD, 0x4f000000, 0x7fffffff, INVALID},
        {{TC_FLOAT, TC_INT, 0, 0}, OLD, 0x7fc00000, 0, INVALID},
        {{TC_FLOAT, TC_USHORT, 0, 0}, OLD, 0x7f800000, 0xffff, INVALID},
    };
    check_rows(rows, TC_COUNT(rows));
}
