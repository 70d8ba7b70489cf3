/* The dual loads by delta, with values worked out from the ISA manual. */
#include "tests/unit/isa/examples.h"

/* The pointer $m0 and the base $m1 are in different memory elements. */
#define READY                                                          \
    "m0=0x64000 [0x64000]=0x8006fffe [0x64004]=0x12345678 m1=0x60000 " \
    "[0x60008]=0x22221111 [0x6000c]=0x44443333 "

static const tc_example delta_examples[] = {
    {"ldd16b16 $a0, $m0++, $m1, $m2@", READY "m2=0xffff000a", "a0=0x22222222 m0=0x64002 m2=0xfffe"},
    {"ldd16a32 $a0, $m0++, $m1, $m2@", READY "m0=0x64002 m2=0x0001000c",
     "a0=0x44443333 m0=0x64004 m2=0x8006"},
    {"ldd16a32 $a0, $m0++, $m1, $m2@", READY "m1=0x50010 m2=0xfff8",
     "a0=0x22221111 m0=0x64002 m2=0xfffe"},
    {"ldd16a64 $a2:3, $m0++, $m1, $m2@", READY "m2=0x????0008",
     "a2=0x22221111 a3=0x44443333 m0=0x64002 m2=0xfffe"},
    {"ldd16v2a32 $a0, $m0++, $m1, $m2@", READY "m2=0x000c0008",
     "a0=0x44443333 m0=0x64004 m2=0x8006fffe"},
    {"ld64a32 $a4:7, $m0++, $m1, $m2", READY "m2=0x000c0008 a4=9",
     "a5=0x22221111 a6=0x8006fffe a7=0x12345678 m0=0x64008"},
    {"ldb16b16 $a0:1, $m1, $m2++, $m3>>", READY "m2=0x4002000c m3=0x87654320",
     "a0=0x80068006 a1=0x33333333 m2=0x4004000e m3=0x08765432"},
    {"ldb16b16 $a0:1, $m1, $m2++, $m3>>", READY "m2=0x4004000a m3=0x???????f",
     "a0=0x56785678 a1=0x22222222 m2=0x4006002a m3=0x0???????"},
    /* The lower delta wraps without a carry into the upper. */
    {"ldb16b16 $a0:1, $m1, $m2++, $m3>>", READY "m1=0x54002 m2=0xc006fffe m3=1",
     "a0=0x11111111 a1=0xfffefffe m2=0xc0080002 m3=0"},
};
TEST_EXAMPLES(delta_examples)

static const tc_example faulty_delta_examples[] = {
    {"ldd16a32 $azero, $m0++, $m1, $m2@", "m0=0x63ffe m1=0x60000 m2=0",
     "m0=0x64000 finding=memory-clash"},
    {"ldd16a32 $azero, $m0++, $m1, $m2@", "m0=0x64000 m1=0x60000 m2=2",
     "m0=0x64002 m2=0 finding=misaligned"},
    {"ldd16v2a32 $azero, $m0++, $m1, $m2@", "m0=0x64002 m1=0x60000 m2=0",
     "m0=0x64006 finding=misaligned"},
    {"ldd16b16 $a0, $m0++, $m1, $m2@", "m0=0x64000 m1=0x60000 m2=0x000000?0",
     "a0=0 m0=0x64002 m2=0 finding=uninitialised-read"},
    {"ld64a32 $a0:3, $m0++, $m1, $mzero", "m0=0x60008 m1=0x60000",
     "a1=0 a2=0 a3=0 m0=0x60010 finding=memory-clash"},
    {"ldb16b16 $azeros, $m1, $m2++, $mzero>>", "m1=0x60000 m2=0x01000000",
     "m2=0x01020002 finding=memory-clash"},
};
TEST_EXAMPLES(faulty_delta_examples)
