/* Examples of floating-point sums, products, quotients and roots. */
#include "tests/unit/isa/examples.h"

#define F32(name) "f32" name " $a4, $a0, $a2"
#define F32V2(name) "f32v2" name " $a4:5, $a0:1, $a2:3"
#define F16V2(name) "f16v2" name " $a4, $a0, $a2"
#define F16V4(name) "f16v4" name " $a4:5, $a0:1, $a2:3"

/* clang-format off */
static const tc_example float_sums[] = {
    {F32("add"), "a0=0x3f800000 a2=0x40000000", "a4=0x40400000 cycles=1"},
    /* 1 + 2^-24 and 1 + 3 * 2^-24 are ties. */
    {F32("add"), "a0=0x3f800000 a2=0x33800000", "a4=0x3f800000"},
    {F32("add"), "a0=0x3f800001 a2=0x33800000", "a4=0x3f800002"},
    {F32("add"), "a0=0x00800000 a2=0x007fffff", "a4=0x00800000"},
    {F32("add"), "a0=0x00800000 a2=0x80800001", "a4=0x80000000"},
    {F32("add"), "a0=0x80000000 a2=0x80000001", "a4=0x80000000"},
    {F32("add"), "a0=0x80000000 a2=0", "a4=0"},
    /* Half a unit above the largest float overflows, and NANOO is for halves alone. */
    {F32("add"), "a0=0x7f7fffff a2=0x72ffffff", "a4=0x7f7fffff"},
    {F32("add"), "a0=0x7f7fffff a2=0x73000000 FP_CTL=0x100000", "a4=0x7f800000 FP_STS=4"},
    {F32("add"), "a0=0xff800000 a2=0x3f800000", "a4=0xff800000"},
    {F32("add"), "a0=0xff800000 a2=0x7f800000", "a4=0x7fd9c07e FP_STS=1"},
    {F32("add"), "a0=0xffc00123 a2=0x3f800000", "a4=0x7fd9c07e"},
    {F32("add"), "a0=0x7fc00000 a2=0x7f800001", "a4=0x7fd9c07e FP_STS=1"},
    {F32("add"), "a0=0x3f800000 a2=0x33800000 FP_CTL=0x80000", "a4=0x3f800000"},
    {F32("sub"), "a0=0x3f800000 a2=0x40400000", "a4=0xc0000000"},
    {F32("sub"), "a0=0xbf800000 a2=0xbf800000", "a4=0"},
    {F32("sub"), "a0=0x80000000 a2=0", "a4=0x80000000"},
    {F32("sub"), "a0=0x7f800000 a2=0x7f800000", "a4=0x7fd9c07e FP_STS=1"},
    {F32("sub"), "a0=0x7f800000 a2=0xff800000", "a4=0x7f800000"},
    {F32("absadd"), "a0=0xbf800000 a2=0xc0000000", "a4=0x40400000"},
    {F32("absadd"), "a0=0xff800000 a2=0x7f800000", "a4=0x7f800000"},
    {F32("absadd"), "a0=0xff7fffff a2=0x7f7fffff", "a4=0x7f800000 FP_STS=4"},
    {F32V2("add"), "a0=0x3f800000 a1=0x40000000 a2=0x40400000 a3=0x40800000",
     "a4=0x40800000 a5=0x40c00000"},
    {F32V2("add"), "a0=0x7f800001 a1=0xff7fffff a2=0 a3=0xff7fffff",
     "a4=0x7fd9c07e a5=0xff800000 FP_STS=5"},
    {"f32v2add $a0:1, $a0:B, $a2:3", "a0=0x3f800000 a2=0x40400000 a3=0x40800000",
     "a0=0x40800000 a1=0x40a00000"},
    {F32V2("sub"), "a0=0x3f800000 a1=0x40c00000 a2=0x40400000 a3=0x40000000",
     "a4=0xc0000000 a5=0x40800000"},
    {"f32v2sub $a4:5, $a1:B, $a2:3", "a1=0x3f800000 a2=0x40400000 a3=0x40800000",
     "a4=0xc0000000 a5=0xc0400000"},
    {F32V2("absadd"), "a0=0xbf800000 a1=0x80000000 a2=0x40400000 a3=0x80000001",
     "a4=0x40800000 a5=0"},
};
TEST_EXAMPLES(float_sums)

static const tc_example float_products[] = {
    {F32("mul"), "a0=0xc0000000 a2=0x40400000", "a4=0xc0c00000 cycles=1"},
    /* 1.5 * (1 + 2^-23) and 1.5 * (1 + 3 * 2^-23) are ties. */
    {F32("mul"), "a0=0x3fc00000 a2=0x3f800001", "a4=0x3fc00002"},
    {F32("mul"), "a0=0x3fc00000 a2=0x3f800003", "a4=0x3fc00004"},
    {F32("mul"), "a0=0x80800000 a2=0x3f000000", "a4=0x80000000"},
    {F32("mul"), "a0=0x00400000 a2=0x40800000", "a4=0"},
    /* A result is flushed after it has been rounded. */
    {F32("mul"), "a0=0x00800000 a2=0x3f7fffff", "a4=0x00800000"},
    {F32("mul"), "a0=0x7f000000 a2=0xc0000000", "a4=0xff800000 FP_STS=4"},
    {F32("mul"), "a0=0xff800000 a2=0xc0000000", "a4=0x7f800000"},
    {F32("mul"), "a0=0x7f800000 a2=0x00000001", "a4=0x7fd9c07e FP_STS=1"},
    {F32V2("mul"), "a0=0x40000000 a1=0x7fc00001 a2=0x40400000 a3=0", "a4=0x40c00000 a5=0x7fd9c07e"},
    {"f32v2mul $a4:5, $a7:B, $a2:3", "a7=0x40000000 a2=0x40400000 a3=0x80000000",
     "a4=0x40c00000 a5=0x80000000"},
};
TEST_EXAMPLES(float_products)

static const tc_example float_quotients_and_roots[] = {
    {F32("div"), "a0=0x3f800000 a2=0x40400000", "a4=0x3eaaaaab cycles=3"},
    {F32("div"), "a0=0x3f800000 a2=0x80000001", "a4=0xff800000 FP_STS=2"},
    {F32("div"), "a0=0x00000001 a2=0", "a4=0x7fd9c07e FP_STS=1"},
    {F32("div"), "a0=0xff800000 a2=0", "a4=0xff800000"},
    {F32("div"), "a0=0x7f800000 a2=0xff800000", "a4=0x7fd9c07e FP_STS=1"},
    {F32("div"), "a0=0x3f800000 a2=0xff800000", "a4=0x80000000"},
    {F32("div"), "a0=0x7fc00000 a2=0", "a4=0x7fd9c07e"},
    {F32("div"), "a0=0x7f000000 a2=0x3f000000", "a4=0x7f800000 FP_STS=4"},
    {F32("div"), "a0=0x00800000 a2=0x40000000", "a4=0"},
    {"f32oox $a4, $a0", "a0=0xc0400000", "a4=0xbeaaaaab cycles=3"},
    {"f32oox $a4, $a0", "a0=0x80000000", "a4=0xff800000 FP_STS=2"},
    {"f32oox $a4, $a0", "a0=0xff800000", "a4=0x80000000"},
    {"f32oox $a4, $a0", "a0=0x7f000000", "a4=0"},
    {"f32oox $a4, $a0", "a0=0x7f800001", "a4=0x7fd9c07e FP_STS=1"},
    {"f32sqrt $a4, $a0", "a0=0x40000000", "a4=0x3fb504f3 cycles=5"},
    {"f32sqrt $a4, $a0", "a0=0x80000001", "a4=0x80000000"},
    {"f32sqrt $a4, $a0", "a0=0xbf800000", "a4=0x7fd9c07e FP_STS=1"},
    {"f32sqrt $a4, $a0", "a0=0x7f800000", "a4=0x7f800000"},
    {"f32sqrt $a4, $a0", "a0=0xffc00000", "a4=0x7fd9c07e"},
    {"f32oorx $a4, $a0", "a0=0x40800000", "a4=0x3f000000 note=yes cycles=4"},
    {"f32oorx $a4, $a0", "a0=0x40000000", "a4=0x3f3504f3 note=yes"},
    {"f32oorx $a4, $a0", "a0=0x80000000", "a4=0xff800000 FP_STS=2"},
    {"f32oorx $a4, $a0", "a0=0xff800000", "a4=0x7fd9c07e FP_STS=1"},
    {"f32oorx $a4, $a0", "a0=0x7f800000", "a4=0"},
    {"f32oorx $a4, $a0", "a0=0x4000000?", "a4=0x????????"},
};
TEST_EXAMPLES(float_quotients_and_roots)

static const tc_example half_sums[] = {
    {F16V2("add"), "a0=0x40003c00 a2=0x44004200", "a4=0x46004400 cycles=1"},
    /* 2^-11 is half a unit of 1. */
    {F16V2("add"), "a0=0x3c013c00 a2=0x10001000", "a4=0x3c023c00"},
    {F16V2("add"), "a0=0x03ff0001 a2=0x00010002", "a4=0x04000003"},
    {F16V2("add"), "a0=0x80008000 a2=0x00008000", "a4=0x00008000"},
    /* 65504 + 16 overflows, and anything less does not. */
    {F16V2("add"), "a0=0x7bff a2=0x4bff FP_CTL=0x100000", "a4=0x7bff"},
    {F16V2("add"), "a0=0xfbff7bff a2=0xcc004c00", "a4=0xfbff7bff FP_STS=4"},
    {F16V2("add"), "a0=0x3c00fbff a2=0x3c00cc00 FP_CTL=0x100000", "a4=0x40007ece FP_STS=5"},
    {F16V2("add"), "a0=0x3c007c00 a2=0x3c003c00", "a4=0x40007ece FP_STS=1"},
    {F16V2("add"), "a0=0x3c00fe01 a2=0x3c003c00", "a4=0x40007ece"},
    {F16V2("add"), "a0=0x3c003c00 a2=0x7c013c00", "a4=0x7ece4000 FP_STS=1"},
    {"f16v2add $a4, $a0:BL, $a2", "a0=0x40003c00 a2=0x44004200", "a4=0x45004400"},
    {"f16v2add $a4, $a0:BU, $a2", "a0=0x40003c00 a2=0x44004200", "a4=0x46004500"},
    {F16V2("sub"), "a0=0x46003c00 a2=0x40004200", "a4=0x4400c000"},
    {F16V2("sub"), "a0=0x80003c00 a2=0x00003c00", "a4=0x80000000"},
    {"f16v2sub $a4, $a0:BL, $a2", "a0=0x40003c00 a2=0x44004200", "a4=0xc200c000"},
    {"f16v2sub $a4, $a0:BU, $a2", "a0=0x40003c00 a2=0x44004200", "a4=0xc000bc00"},
    {F16V2("absadd"), "a0=0xc0003c00 a2=0xc400c200", "a4=0x46004400"},
    {F16V2("absadd"), "a0=0xfc00fbff a2=0x00007bff", "a4=0x7ece7bff FP_STS=5"},
    {F16V4("add"), "a0=0x40003c00 a1=0x44004200 a2=0x3c003c00 a3=0x44004000",
     "a4=0x42004000 a5=0x48004500"},
    {"f16v4add $a0:1, $a0:BL, $a2:3", "a0=0x????3c00 a2=0x40003c00 a3=0x44004200",
     "a0=0x42004000 a1=0x45004400"},
    {"f16v4add $a4:5, $a1:BU, $a2:3", "a1=0x4000???? a2=0x40003c00 a3=0x44004200",
     "a4=0x44004200 a5=0x46004500"},
    {F16V4("sub"), "a0=0x40003c00 a1=0xfbff4200 a2=0x3c004400 a3=0x7bff4200",
     "a4=0x3c00c200 a5=0xfbff0000 FP_STS=4"},
    {"f16v4sub $a4:5, $a1:BL, $a2:3", "a1=0x40003c00 a2=0x40003c00 a3=0x44004200",
     "a4=0xbc000000 a5=0xc200c000"},
    {"f16v4sub $a4:5, $a1:BU, $a2:3", "a1=0x40003c00 a2=0x40003c00 a3=0x44004200",
     "a4=0x00003c00 a5=0xc000bc00"},
    {F16V4("absadd"), "a0=0xc0003c00 a1=0x80008001 a2=0x3c00bc00 a3=0x80000001",
     "a4=0x42004000 a5=0x00000002"},
    {"f16v2sum $a4, $a0", "a0=0x40003c00", "a4=0x40400000"},
    {"f16v2sum $a4, $a0", "a0=0x7bff7bff FP_CTL=0x180000", "a4=0x47ffe000"},
    {"f16v2sum $a4, $a0", "a0=0x00013c00", "a4=0x3f800000"},
    {"f16v2sum $a4, $a0", "a0=0x7c003c00", "a4=0x7fd9c07e FP_STS=1"},
    {"f16v4sum $a0:1, $a0:1", "a0=0x40003c00 a1=0x00010001", "a0=0x40400000 a1=0x34000000"},
    {"f16v4sum $a4:5, $a0:1", "a0=0x4000???? a1=0x80008000", "a4=0x???????? a5=0x80000000"},
};
TEST_EXAMPLES(half_sums)

static const tc_example half_products[] = {
    {F16V2("mul"), "a0=0xc0004000 a2=0x44004200", "a4=0xc8004600"},
    {F16V2("mul"), "a0=0x3e003e00 a2=0x3c033c01", "a4=0x3e043e02"},
    /* Half of 1 and of 3 smallest subnormals are ties. */
    {F16V2("mul"), "a0=0x00038001 a2=0x38003800", "a4=0x00028000"},
    {F16V2("mul"), "a0=0x00010001 a2=0x64003801", "a4=0x04000001"},
    {F16V2("mul"), "a0=0x5c00dc00 a2=0x5c005c00", "a4=0x7bfffbff FP_STS=4"},
    {F16V2("mul"), "a0=0x5c00dc00 a2=0x5c005c00 FP_CTL=0x100000", "a4=0x7ece7ece FP_STS=5"},
    {"f16v2mul $a4, $a0:BL, $a2", "a0=0x42004000 a2=0x40003c00", "a4=0x44004000"},
    {"f16v2mul $a4, $a0:BU, $a2", "a0=0x42004000 a2=0x40003c00", "a4=0x46004200"},
    {F16V4("mul"), "a0=0x40003c00 a1=0x7c008000 a2=0x42004400 a3=0x3c003c00",
     "a4=0x46004400 a5=0x7ece8000 FP_STS=1"},
    {"f16v4mul $a4:5, $a0:BL, $a2:3", "a0=0x38004000 a2=0x40003c00 a3=0x44004200",
     "a4=0x44004000 a5=0x48004600"},
    {"f16v4mul $a4:5, $a0:BU, $a2:3", "a0=0x38004000 a2=0x40003c00 a3=0x44004200",
     "a4=0x3c003800 a5=0x40003e00"},
};
TEST_EXAMPLES(half_products)

static const tc_example float_flags_and_traps[] = {
    {F32("div"), "a0=0x3f800000 a2=0 FP_STS=4", "a4=0x7f800000 FP_STS=6"},
    {F32("div"), "a0=0x3f800000 a2=0 FP_CTL=5", "a4=0x7f800000 FP_STS=2"},
    {F32("div"), "a0=0x3f800000 a2=0 FP_CTL=2", "a4=0x7f800000 FP_STS=2 finding=fp-exception"},
    {F32("div"), "a0=0 a2=0 FP_CTL=1", "a4=0x7fd9c07e FP_STS=1 finding=fp-exception"},
    {F16V2("mul"), "a0=0x5c00 a2=0x5c00 FP_CTL=4", "a4=0x7bff FP_STS=4 finding=fp-exception"},
    {F16V2("mul"), "a0=0x5c00 a2=0x5c00 FP_CTL=0x100001", "a4=0x7ece FP_STS=5 finding=fp-exception"},
};
TEST_EXAMPLES(float_flags_and_traps)

static const tc_example unknown_lanes[] = {
    {F32V2("add"), "a0=0x3f80000? a1=0x3f800000 a2=0 a3=0x3f800000", "a4=0x???????? a5=0x40000000"},
    {F16V4("add"), "a0=0x3c003c0? a1=0x3c003c00 a2=0x3c003c00 a3=0x?c003c00",
     "a4=0x4000???? a5=0x????4000"},
    {"f16v4add $a4:5, $a0:BU, $a2:3", "a0=0x????3c00 a2=0 a3=0 a4=0 a5=0",
     "a4=0x???????? a5=0x????????"},
    /* The unknown value could be a NaN. */
    {F32("mul"), "a2=0 a4=0", "a4=0x????????"},
    {F16V2("add"), "a0=0x3c007c01 a2=0x3c00????", "a4=0x4000????"},
    {F16V2("add"), "a0=0x7c01???? a2=0", "a4=0x7ece???? FP_STS=1"},
    {F16V2("add"), "a0=0x3c00???? a2=0 FP_CTL=7", "a4=0x3c00???? finding=uninitialised-read"},
    {"f16v2add $a4, $a0:BU, $a2", "a0=0x3c00???? a2=0 FP_CTL=7", "a4=0x3c003c00"},
};
TEST_EXAMPLES(unknown_lanes)
/* clang-format on */
