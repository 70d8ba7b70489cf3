/* The stores, with values worked out from the ISA manual. */
#include "tests/unit/isa/examples.h"

/* The base and the delta add up to 0x60010. */
#define READY "m0=0x11223344 m1=0x60000 m2=16 a0=0x55667788 a1=0x99aabbcc "

static const tc_example store_examples[] = {
    {"st32 $m0, $m1, $m2, 4095", READY, "[0x6400c]=0x11223344"},
    {"st32 $a1, $m1, $m2, 1", READY, "[0x60014]=0x99aabbcc"},
    {"st32 $a0, $m1, $m2, $m3", READY "m3=-1", "[0x6000c]=0x55667788"},
    {"st32 $mzero, $m1, $m2, 0", READY "[0x60010]=5", "[0x60010]=0"},
    {"st32step $m0, $m1, $m2+=, -128", READY, "[0x60010]=0x11223344 m2=-496"},
    {"st32step $m2, $m1, $m2+=, 1", READY, "[0x60010]=16 m2=20"},
    {"st32step $a0, $m1, $m2+=, 127", READY, "[0x60010]=0x55667788 m2=524"},
    {"st32step $a0, $m1, $m2+=, $m3", READY "m3=-2", "[0x60010]=0x55667788 m2=8"},
    {"st64 $a0:1, $m1, $m2, 2", READY, "[0x60020]=0x55667788 [0x60024]=0x99aabbcc"},
    {"st64 $a0:1, $m1, $m2, $m3", READY "m3=-2", "[0x60000]=0x55667788 [0x60004]=0x99aabbcc"},
    {"st64step $a0:1, $m1, $m2+=, 6", READY, "[0x60010]=0x55667788 [0x60014]=0x99aabbcc m2=64"},
    {"st64step $azeros, $m1, $m2+=, $m3", READY "m3=-1 [0x60010]=1 [0x60014]=2",
     "[0x60010]=0 [0x60014]=0 m2=8"},
    {"stm32 $m0, $m1, $m2", READY, "[0x60040]=0x11223344"},
    {"stm32step $m0, $m1+=, $m2", READY, "[0x60000]=0x11223344 m1=0x60040"},
    {"stm32step $m1, $m1+=, $m3", READY "m3=-1", "[0x60000]=0x60000 m1=0x5fffc"},
    {".supervisor\nst32 $m0, $m1, $m2, 0", READY, "[0x60010]=0x11223344"},
};
TEST_EXAMPLES(store_examples)

static const tc_example unknown_store_examples[] = {
    {"st32 $m0, $m1, $mzero, 0\nld32 $m2, $m1, $mzero, 0\nst32 $mzero, $m1, $mzero, 0",
     "m0=0x????1234 m1=0x60000", "m2=0x????1234"},
    {"st64 $a0:1, $m1, $mzero, 0\nld64 $a2:3, $m1, $mzero, 0\nst64 $azeros, $m1, $mzero, 0",
     "a0=7 a1=0x12??????  m1=0x60000", "a2=7 a3=0x12??????"},
};
TEST_EXAMPLES(unknown_store_examples)

static const tc_example faulty_store_examples[] = {
    {"st32 $mzero, $m1, $mzero, 0", "m1=0x60002", "finding=misaligned"},
    {"st64 $azeros, $m1, $mzero, 0", "m1=0x60004", "finding=misaligned"},
    {"stm32 $mzero, $m1, $m2", "m1=0x60000 m2=0x0000000?", "finding=uninitialised-read"},
};
TEST_EXAMPLES(faulty_store_examples)
