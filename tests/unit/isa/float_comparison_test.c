/* Examples of floating-point comparisons, and of minimum, maximum, clamp and class. */
#include "tests/unit/isa/examples.h"

#define F32(name) "f32" name " $a4, $a0, $a2"
#define F32V2(name) "f32v2" name " $a4:5, $a0:1, $a2:3"
#define F16V2(name) "f16v2" name " $a4, $a0, $a2"
#define F16V4(name) "f16v4" name " $a4:5, $a0:1, $a2:3"

#define Y "ffff"
#define N "0000"

/* clang-format off */
/* A comparison in each form, given its answers for less, equal, greater and unordered operands.
 * Infinities are ordered in both formats, zeros are equal, and only a half is subnormal. */
#define COMPARES(name, lt, eq, gt, un)                                                             \
    {F32(name), "a0=0xc0000000 a2=0xbf800000", "a4=0x" lt lt " cycles=1"},                         \
    {F32(name), "a0=0x80000001 a2=0x00000002", "a4=0x" eq eq},                                     \
    {F32(name), "a0=0x7f800000 a2=0x7f7fffff", "a4=0x" gt gt},                                     \
    {F32(name), "a0=0x7fc00000 a2=0x7fc00000", "a4=0x" un un " FP_STS=1"},                         \
    {F32V2(name), "a0=0xff800000 a1=0x3f800001 a2=0 a3=0x3f800000", "a4=0x" lt lt " a5=0x" gt gt}, \
    {"f32v2" name " $a4:5, $a1:B, $a2:3", "a1=0xff800000 a2=0xff800000 a3=0x7f800001",             \
     "a4=0x" eq eq " a5=0x" un un " FP_STS=1"},                                                    \
    {F16V2(name), "a0=0x7c000001 a2=0x7bff0002", "a4=0x" gt lt},                                   \
    {"f16v2" name " $a4, $a0:BL, $a2", "a0=0x7e008000 a2=0x00010000", "a4=0x" lt eq},              \
    {"f16v2" name " $a4, $a0:BU, $a2", "a0=0x3c007e00 a2=0x3c00bc00", "a4=0x" eq gt},              \
    {F16V4(name), "a0=0xfc00c000 a1=0x7e004000 a2=0xfc00bc00 a3=0x3c003c00",                       \
     "a4=0x" eq lt " a5=0x" un gt " FP_STS=1"},                                                    \
    {"f16v4" name " $a4:5, $a1:BL, $a2:3", "a1=0x4000 a2=0x40004200 a3=0x????3c00",                \
     "a4=0x" eq lt " a5=0x????" gt},                                                               \
    {"f16v4" name " $a4:5, $a1:BU, $a2:3", "a1=0x40000000 a2=0x40004200 a3=0x7c013c00",            \
     "a4=0x" eq lt " a5=0x" un gt " FP_STS=1"}

static const tc_example float_comparisons[] = {
    COMPARES("cmpeq", N, Y, N, N),
    COMPARES("cmpne", Y, N, Y, Y),
    COMPARES("cmplt", Y, N, N, N),
    COMPARES("cmple", Y, Y, N, N),
    COMPARES("cmpgt", N, N, Y, N),
    COMPARES("cmpge", N, Y, Y, N),
    {F32("cmpeq"), "a0=0x7fc00000 a2=0 FP_CTL=1", "a4=0 FP_STS=1 finding=fp-exception"},
    {F16V2("cmpeq"), "a0=0x3c00 a2=0x3c00 FP_CTL=0x80000", "a4=0xffffffff"},
};
TEST_EXAMPLES(float_comparisons)

static const tc_example float_extremes[] = {
    {F32("min"), "a0=0xbf800000 a2=0xc0000000", "a4=0xc0000000"},
    {F32("min"), "a0=0 a2=0x80000001", "a4=0x80000000"},
    {F32("min"), "a0=0x80000000 a2=0", "a4=0x80000000"},
    {F32("min"), "a0=0x7fc00000 a2=0x7f800000", "a4=0x7f800000"},
    {F32("min"), "a0=0x3f800000 a2=0x7f800001", "a4=0x7fd9c07e FP_STS=1"},
    {F32("max"), "a0=0xbf800000 a2=0xc0000000", "a4=0xbf800000"},
    {F32("max"), "a0=0x80000000 a2=0x00000001", "a4=0"},
    {F32("max"), "a0=0 a2=0x80000000", "a4=0"},
    {F32("max"), "a0=0x80000001 a2=0x7fc00000", "a4=0x80000000"},
    {F32("max"), "a0=0x7fd9c07e a2=0x7fd9c07e", "a4=0x7fd9c07e"},
    {F32("max"), "a0=0x7fc00001 a2=0x7fc00002", "a4=0x7fd9c07e note=yes"},
    {F32("absmax"), "a0=0x3f800000 a2=0xc0000000", "a4=0x40000000"},
    {F32("absmax"), "a0=0xffc00000 a2=0xff800000", "a4=0x7f800000"},
    {F32V2("min"), "a0=0x3f800000 a1=0x40800000 a2=0x40000000 a3=0xff800000",
     "a4=0x3f800000 a5=0xff800000"},
    {F32V2("max"), "a0=0x3f800000 a1=0x40800000 a2=0x40000000 a3=0x0000000?",
     "a4=0x40000000 a5=0x????????"},
    {F32V2("absmax"), "a0=0xc0400000 a1=0xff800001 a2=0x40000000 a3=0",
     "a4=0x40400000 a5=0x7fd9c07e FP_STS=1"},
    {F16V2("min"), "a0=0x00020000 a2=0x00018000", "a4=0x00018000"},
    {F16V2("min"), "a0=0x7c00fc00 a2=0x7e003c00", "a4=0x7c00fc00"},
    {F16V2("max"), "a0=0x7c008000 a2=0x7bff0000 FP_CTL=0x180000", "a4=0x7c000000"},
    {F16V2("max"), "a0=0x7c017e00 a2=0x3c00bc00", "a4=0x7ecebc00 FP_STS=1"},
    {F16V2("absmax"), "a0=0xfc003c00 a2=0x4000c000", "a4=0x7c004000"},
    {F16V4("min"), "a0=0x40003c00 a1=0xc400c200 a2=0x3c004200 a3=0xc000c400",
     "a4=0x3c003c00 a5=0xc400c400"},
    {F16V4("max"), "a0=0x40003c00 a1=0xc400c200 a2=0x3c004200 a3=0xc000c400",
     "a4=0x40004200 a5=0xc000c200"},
    {F16V4("absmax"), "a0=0x40003c00 a1=0x8000c200 a2=0x3c004200 a3=0x8000c400",
     "a4=0x40004200 a5=0x00004400"},
    {"f16v2maxc $a4, $a0", "a0=0xbc00c000", "a4=0x0000bc00"},
    {"f16v2maxc $a4, $a0", "a0=0x7c017c00", "a4=0x00007ece FP_STS=1"},
    {"f16v2maxc $a4, $a0", "a0=0x????3c00", "a4=0x0000????"},
    {"f16v4maxc $a4, $a0:1", "a0=0x3c004000 a1=0x7c007e00", "a4=0x7c004000"},
};
TEST_EXAMPLES(float_extremes)

static const tc_example float_clamps[] = {
    {"f32clamp $a4, $a0, $a2:3", "a0=0x40000000 a2=0x3f800000 a3=0x40400000", "a4=0x40000000"},
    {"f32clamp $a4, $a0, $a2:3", "a0=0x80000000 a2=0 a3=0x3f800000", "a4=0"},
    {"f32clamp $a4, $a0, $a2:3", "a0=0x00000001 a2=0xbf800000 a3=0x80000000", "a4=0"},
    {"f32clamp $a4, $a0, $a2:3", "a0=0x7fc00000 a2=0 a3=0x3f800000", "a4=0x7fd9c07e"},
    {"f32clamp $a4, $a0, $a2:3", "a0=0x40000000 a2=0x7fc00000 a3=0", "a4=0x7fd9c07e"},
    {"f32clamp $a4, $a0, $a2:3", "a0=0 a2=0 a3=0x7f800001", "a4=0x7fd9c07e FP_STS=1"},
    {F32V2("clamp"), "a0=0xff800000 a1=0x7f800000 a2=0x3f800000 a3=0x40400000",
     "a4=0x3f800000 a5=0x40400000"},
    /* With the bounds crossed, what is above the upper gives that, and the rest the lower. */
    {F32V2("clamp"), "a0=0x40000000 a1=0 a2=0x40400000 a3=0x3f800000",
     "a4=0x3f800000 a5=0x40400000"},
    {F16V2("clamp"), "a0=0x4400fc00 a2=0x42003c00", "a4=0x42003c00"},
    {F16V2("clamp"), "a0=0x7c000001 a2=0x7c00fc00", "a4=0x7c000001"},
    {F16V2("clamp"), "a0=0x40003c00 a2=0x7c013c00", "a4=0x7ece7ece FP_STS=1"},
    {F16V2("clamp"), "a0=0x40003c00 a2=0x????3c00 a4=0", "a4=0x????????"},
    {"f16v4clamp $a4:5, $a0:1, $a3", "a0=0x40000000 a1=0x7e004400 a3=0x42003c00",
     "a4=0x40003c00 a5=0x7ece4200"},
    {"f16v4clamp $a4:5, $a0:1, $a3", "a0=0x4000???? a1=0x7c014400 a3=0x42003c00",
     "a4=0x4000???? a5=0x7ece4200 FP_STS=1"},
};
TEST_EXAMPLES(float_clamps)

static const tc_example float_classes[] = {
    {"f32class $a4, $a0", "a0=0x7f800001 FP_CTL=7", "a4=1"},
    {"f32class $a4, $a0", "a0=0xffc00000", "a4=2"},
    {"f32class $a4, $a0", "a0=0x80000001", "a4=5 note=yes"},
    {"f32class $a4, $a0", "FP_CTL=7", "a4=0x000000??"},
    {"f32v2class $a4, $a0:1", "a0=0xff800000 a1=0x00800000", "a4=0x0a03 note=yes"},
    {"f16v2class $a4, $a0", "a0=0x7e007c01", "a4=0x0201"},
    {"f16v2class $a4, $a0", "a0=0x7e00????", "a4=0x000002??"},
    {"f16v4class $a4, $a0:1", "a0=0x8400fc00 a1=0x800083ff", "a4=0x05070903 note=yes"},
    {"f16v4class $a4, $a0:1", "a0=0x00010000 a1=0x7c007bff", "a4=0x040a0806 note=yes"},
};
TEST_EXAMPLES(float_classes)
/* clang-format on */
