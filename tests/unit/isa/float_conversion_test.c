/* Examples of conversions between floats, halves and integers. */
#include "tests/unit/isa/examples.h"

/* clang-format off */
static const tc_example halves_to_floats[] = {
    {"f16tof32 $a4, $a0", "a0=0x????c200 FP_CTL=7", "a4=0xc0400000 cycles=1"},
    {"f16tof32 $a4, $a0", "a0=0x0001", "a4=0x33800000"},
    {"f16tof32 $a4, $a0", "a0=0xfc00 FP_CTL=0x100000", "a4=0xff800000"},
    {"f16tof32 $a4, $a0", "a0=0x7c01fe01", "a4=0x7fd9c07e"},
    {"f16tof32 $a4, $a0", "a0=0x7c01", "a4=0x7fd9c07e FP_STS=1"},
    {"f16v2tof32 $a0:1, $a0", "a0=0x7bff8000", "a0=0x80000000 a1=0x477fe000"},
    {"f16v2tof32 $a4:5, $a0", "a0=0x????03ff", "a4=0x387fc000 a5=0x????????"},
};
TEST_EXAMPLES(halves_to_floats)

static const tc_example floats_to_halves[] = {
    {"f32tof16 $a4, $a0", "a0=0xc0400000", "a4=0xc200c200"},
    {"f32tof16 $a4, $a0", "a0=0x477fefff FP_CTL=0x100000", "a4=0x7bff7bff"},
    {"f32tof16 $a4, $a0", "a0=0xc77ff000", "a4=0xfbfffbff FP_STS=4"},
    {"f32tof16 $a4, $a0", "a0=0xc77ff000 FP_CTL=0x100000", "a4=0x7ece7ece FP_STS=5"},
    {"f32tof16 $a4, $a0", "a0=0x7f800000", "a4=0x7ece7ece FP_STS=1"},
    {"f32tof16 $a4, $a0", "a0=0xffc00001", "a4=0x7ece7ece"},
    {"f32tof16 $a4, $a0", "a0=0x7f800001", "a4=0x7ece7ece FP_STS=1"},
    {"f32tof16 $a4, $a0", "a0=0x3f80000? a4=0", "a4=0x????????"},
    /* Ties: 1 + 2^-11, 1 + 3 * 2^-11, 2^-25, and halfway to the smallest normal half. */
    {"f32v2tof16 $a4, $a0:1", "a0=0x3f801000 a1=0x3f803000", "a4=0x3c023c00"},
    {"f32v2tof16 $a4, $a0:1", "a0=0xb3000000 a1=0x33000001", "a4=0x00018000"},
    {"f32v2tof16 $a4, $a0:1", "a0=0x387fe000 a1=0x80000001", "a4=0x80000400"},
    {"f32v2tof16 $a4, $a0:1", "a0=0x3f800000", "a4=0x????3c00"},
    {"f32v4tof16 $a0:1, $a0:3", "a0=0x3f800000 a1=0x40000000 a2=0x40400000 a3=0x47800000",
     "a0=0x40003c00 a1=0x7bff4200 FP_STS=4"},
};
TEST_EXAMPLES(floats_to_halves)

/* 0x40200000 is 2.5, and 0x40600000 is 3.5. */
static const tc_example floats_to_whole_numbers[] = {
    {"f32int $a4, $a0, 0", "a0=0x40200000", "a4=0x40000000"},
    {"f32int $a4, $a0, 0", "a0=0x40600000", "a4=0x40800000"},
    {"f32int $a4, $a0, 0", "a0=0xbf000000", "a4=0x80000000"},
    {"f32int $a4, $a0, 1", "a0=0x40000001", "a4=0x40400000"},
    {"f32int $a4, $a0, 1", "a0=0xc0600000", "a4=0xc0400000"},
    {"f32int $a4, $a0, 1", "a0=0x00000001", "a4=0"},
    {"f32int $a4, $a0, 2", "a0=0xc0000001", "a4=0xc0400000"},
    {"f32int $a4, $a0, 2", "a0=0x40600000", "a4=0x40400000"},
    {"f32int $a4, $a0, 3", "a0=0xc0600000", "a4=0xc0400000"},
    {"f32int $a4, $a0, 3", "a0=0xff800000", "a4=0xff800000"},
    {"f32int $a4, $a0, 4", "a0=0xc0200000", "a4=0xc0400000"},
    {"f32int $a4, $a0, 4", "a0=0x3effffff", "a4=0"},
    {"f32int $a4, $a0, 7", "a0=0x40600000", "a4=0x40800000"},
    {"f32int $a4, $a0, 11", "a0=0x40600000", "a4=0x40400000"},
    {"f32int $a4, $a0, 0", "a0=0x7fc00001", "a4=0x7fd9c07e"},
    {"f32int $a4, $a0, 0", "a0=0x7f800001", "a4=0x7fd9c07e FP_STS=1"},
    {"f32toi32 $a4, $a0", "a0=0x40200000", "a4=2"},
    {"f32toi32 $a4, $a0", "a0=0xc0600000", "a4=-4"},
    {"f32toi32 $a4, $a0", "a0=0x4effffff", "a4=0x7fffff80"},
    {"f32toi32 $a4, $a0", "a0=0xcf000000", "a4=0x80000000"},
    {"f32toi32 $a4, $a0", "a0=0x4f000000", "a4=0x80000000 FP_STS=1"},
    {"f32toi32 $a4, $a0", "a0=0x7f800000", "a4=0x80000000 FP_STS=1"},
    {"f32toi32 $a4, $a0", "a0=0x7fc00000", "a4=0x80000000 FP_STS=1"},
    {"f32toui32 $a4, $a0", "a0=0x40600000", "a4=4"},
    {"f32toui32 $a4, $a0", "a0=0x4f7fffff", "a4=0xffffff00"},
    {"f32toui32 $a4, $a0", "a0=0x4f800000", "a4=0 FP_STS=1"},
    {"f32toui32 $a4, $a0", "a0=0xbf000000", "a4=0"},
    {"f32toui32 $a4, $a0", "a0=0xbf000001", "a4=0 FP_STS=1"},
    {"f32toui32 $a4, $a0", "a0=0x7fc00000", "a4=0 FP_STS=1"},
    {"f32toui32 $a4, $a0", "FP_CTL=1", "finding=uninitialised-read"},
};
TEST_EXAMPLES(floats_to_whole_numbers)

static const tc_example integers_to_floats[] = {
    {"f32fromi32 $a4, $a0", "a0=-3", "a4=0xc0400000"},
    {"f32fromi32 $a4, $a0", "a0=0x80000000", "a4=0xcf000000"},
    {"f32fromi32 $a4, $a0", "a0=0x01000001", "a4=0x4b800000"},
    {"f32fromi32 $a4, $a0", "a0=0x01000003", "a4=0x4b800002"},
    {"f32fromi32 $a4, $a0", "a0=0x0000000? a4=0 FP_CTL=7", "a4=0x????????"},
    {"f32fromui32 $a4, $a0", "a0=0", "a4=0"},
    {"f32fromui32 $a4, $a0", "a0=0xffffffff", "a4=0x4f800000"},
    {"f32fromui32 $a4, $a0", "a0=0x80000080", "a4=0x4f000000"},
    {"f32fromui32 $a4, $a0", "a0=0x80000081", "a4=0x4f000001"},
    {"f32sufromui $a4, $a0", "a0=0", "a4=0xbf000000"},
    {"f32sufromui $a4, $a0", "a0=0x80000000", "a4=0x2f000000"},
    {"f32v2sufromui $a4:5, $a0:1", "a0=0x7ffffffe a1=0xffffffff", "a4=0xafc00000 a5=0x3f000000"},
    {"f16v2sufromui $a4, $a0", "a0=0xffff0000 FP_CTL=0x80000", "a4=0x3800b800"},
    {"f16v4sufromui $a4:5, $a0:1", "a0=0x7fff8000 a1=0x????8001", "a4=0x80800080 a5=0x????0180"},
};
TEST_EXAMPLES(integers_to_floats)
/* clang-format on */
