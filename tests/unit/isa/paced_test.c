/* Packed addresses and the paced loads and stores, with values worked out from the ISA manual. */
#include "tests/unit/isa/examples.h"

/* Addresses 0, 1 and 2 are 0x60010, 0x80020 and 0x64030. The last is 0xc8 << 11 | 0x030, so the
 * tops of the pair hold 0x030 << 21 and 0xc8 << 21. The strides are 2, -1 and 511. */
#define READY                                                                            \
    "m0=0x06060010 m1=0x19080020 m2=0x1ffffc02 a6=0x66 a7=0x77 [0x60010]=1 [0x60014]=2 " \
    "[0x80020]=0x80040003 [0x80024]=4 "
#define STORED " [0x64030]=0x66 [0x64034]=0x77"

static const tc_example tapack_examples[] = {
    {"tapack $m0:1, $m2, $m3, $m4", "m2=0x60010 m3=0x80020 m4=0x64030",
     "m0=0x06060010 m1=0x19080020"},
    {"tapack $m0:1, $m2, $mzero, $mzero", "m2=-1", "m0=0x001fffff m1=0"},
    {"tapack $m0:1, $mzero, $m2, $mzero", "m2=-1", "m0=0 m1=0x001fffff"},
    {"tapack $m0:1, $mzero, $mzero, $m2", "m2=-1", "m0=0xffe00000 m1=0x7fe00000"},
    {"tapack $m0:1, $m1, $m0, $m0", "m0=0x801 m1=7", "m0=0x00200007 m1=0x00200801"},
};
TEST_EXAMPLES(tapack_examples)

static const tc_example paced_examples[] = {
    {"ld2x64pace $a0:1, $a2:3, $m0:1+=, $m2, 0b0000", READY,
     "a0=1 a1=2 a2=0x80040003 a3=4 m0=0x06060018 m1=0x19080028"},
    {"ld2x64pace $a2:3, $a0:1, $m0:1+=, $m2, 0b1001", READY,
     "a2=1 a3=2 a0=0x80040003 a1=4 m0=0x06060020 m1=0x19080018"},
    {"ld2x64pace $a0:1, $azeros, $m0:1+=, $m2, 0b0011", READY,
     "a0=1 a1=2 m0=0x06061008 m1=0x19080028"},
    {"ld64a32pace $a0:1, $a3, $m0:1+=, $m2, 0b0110", READY,
     "a0=1 a1=2 a3=0x80040003 m0=0x06060008 m1=0x19080028"},
    {"ld64b16pace $a0:1, $a2, $m0:1+=, $m2, 0b1000", READY "m1=0x19080022",
     "a0=1 a1=2 a2=0x80048004 m0=0x06060018 m1=0x19080020"},
    {"ldst64pace $a0:1, $a6:7, $m0:1+=, $m2, 0b0100", READY, "a0=1 a1=2 m0=0x08060018" STORED},
    {"ldst64pace $a6:7, $a6:7, $m0:1+=, $m2, 0b1001", READY, "a6=1 a7=2 m0=0x05060020" STORED},
    {"ld2xst64pace $a0:3, $a6:7, $m0:1+=, $m2, 0b001001", READY,
     "a0=1 a1=2 a2=0x80040003 a3=4 m0=0x07060020 m1=0x19080018" STORED},
    {"ld2xst64pace $a4:7, $a6:7, $m0:1+=, $m2, 0b010000", READY,
     "a4=1 a5=2 a6=0x80040003 a7=4 m0=0x08060018 m1=0x19080028" STORED},
    {"st64pace $a6:7, $m0:1+=, $m2, 0", READY, "m0=0x07060010" STORED},
    /* 0x64030 + 511 * 8 is 0x65028, or 0xca << 11 | 0x028. */
    {"st64pace $a6:7, $m0:1+=, $m2, 3", READY, "m0=0x05060010 m1=0x19480020" STORED},
    /* A stride of 512 is -512, which gives 0x63030. The top bit of the pair is no address's. */
    {"st64pace $a6:7, $m0:1+=, $m2, 1", READY "m1=0x99080020 m2=512", "m1=0x18c80020" STORED},
    /* Neighbouring double words of interleaved memory are in different elements. */
    {"ld2x64pace $a0:1, $a2:3, $m0:1+=, $mzero, 0b0101", "m0=0x80000 m1=0x80008",
     "a0=0 a1=0 a2=0 a3=0"},
};
TEST_EXAMPLES(paced_examples)

/* $m9 is never written. */
static const tc_example unknown_paced_examples[] = {
    {"tapack $m0:1, $m2, $m9, $m3\nldst64pace $a0:1, $a6:7, $m0:1+=, $m9, 0\nshr $m1, $m1, 21",
     READY "m2=0x60010 m3=0x64030", "a0=1 a1=2 m0=0x07060018 m1=0xc8" STORED},
    {"tapack $m0:1, $m2, $m3, $m9\nld2x64pace $a0:1, $a2:3, $m0:1+=, $m9, 0\n"
     "shl $m0, $m0, 11\nshl $m1, $m1, 11",
     READY "m2=0x60010 m3=0x80020", "a0=1 a1=2 a2=0x80040003 a3=4 m0=0x3000c000 m1=0x40014000"},
    {"st64pace $a6:7, $m0:1+=, $m2, 1", READY "m0=0x060????? m1=0x190????? m2=0x?????002",
     "m0=0x080?????" STORED},
    /* An unknown stride does not matter until the address that it has moved is used. */
    {"st64pace $azeros, $m0:1+=, $m2, 1", "m0=0 m1=0x19000000 m2=0x0000000?", "m0=0x0?000000"},
    {"st64pace $azeros, $m0:1+=, $m2, 1\nst64pace $azeros, $m0:1+=, $mzero, 1",
     "m0=0 m1=0x19000000 m2=0x0000000?", "m0=0x0?000000 finding=uninitialised-read"},
};
TEST_EXAMPLES(unknown_paced_examples)

/* These take their strides from $mzero, so that the addresses stay. */
static const tc_example faulty_paced_examples[] = {
    {"ld2x64pace $a0:1, $azeros, $m0:1+=, $mzero, 0b0101", "m0=0x60000 m1=0x63ff8",
     "a0=0 a1=0 finding=memory-clash"},
    {"ld2x64pace $a0:1, $azeros, $m0:1+=, $mzero, 0b0101", "m0=0x80000 m1=0x80010",
     "a0=0 a1=0 finding=memory-clash"},
    {"ld2x64pace $a0:1, $azeros, $m0:1+=, $mzero, 0b0101", "m0=0x60000 m1=0x64004",
     "a0=0 a1=0 finding=misaligned"},
    {"ld64b16pace $azeros, $a0, $m0:1+=, $mzero, 0b0101", "m0=0x60000 m1=0x64001",
     "a0=0 finding=misaligned"},
    /* Address 2 is 0x60000 here. */
    {"ldst64pace $azeros, $azeros, $m0:1+=, $mzero, 0b0101", "m0=0x60008 m1=0x18000000",
     "finding=memory-clash"},
    {"ld2xst64pace $a0:3, $azeros, $m0:1+=, $mzero, 0b010101",
     "m0=0x60008 m1=0x18080000 a0=0 a1=0 a2=0 a3=0", "finding=memory-clash"},
    {"ld2xst64pace $a0:3, $azeros, $m0:1+=, $mzero, 0b010101",
     "m0=0x80000 m1=0x18064000 a0=0 a1=0 a2=0 a3=0", "finding=bad-instruction"},
    {"st64pace $azeros, $m0:1+=, $mzero, 1", "m0=0x00800000 m1=0x18000000", "finding=misaligned"},
};
TEST_EXAMPLES(faulty_paced_examples)
