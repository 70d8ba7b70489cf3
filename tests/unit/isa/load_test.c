/* The loads from one address, with values worked out from the ISA manual. */
#include "engine/isa/instructions/family.h"
#include "tests/unit/isa/examples.h"

#include <string.h>

/* The base and the delta add up to 0x60010. */
#define DATA "m1=0x60000 m2=16 [0x60010]=0x80f27f01 [0x60014]=0x44332211 [0x60018]=0x88776655 "
#define WIDE "m1=0x80000 m2=16 [0x80010]=1 [0x80014]=2 [0x80018]=3 [0x8001c]=4 "

static const tc_example plain_load_examples[] = {
    {"ldb8 $a0, $m1, $m2, 2", DATA, "a0=0xf2f2f2f2"},
    {"ldb8 $a0, $m1, $m2, $m3", DATA "m3=5", "a0=0x22222222"},
    {"lds8 $m0, $m1, $m2, 3", DATA, "m0=-128"},
    {"lds8 $m0, $m1, $m2, $m3", DATA "m3=1", "m0=127"},
    {"ldz8 $m0, $m1, $m2, 3", DATA, "m0=128"},
    {"ldz8 $m0, $m1, $m2, $m3", DATA "m3=2", "m0=0xf2"},
    {"ldb16 $a0, $m1, $m2, 1", DATA, "a0=0x80f280f2"},
    {"ldb16 $a0, $m1, $m2, $m3", DATA "m3=3", "a0=0x44334433"},
    {"lds16 $m0, $m1, $m2, 1", DATA, "m0=0xffff80f2"},
    {"lds16 $m0, $m1, $m2, $m3", DATA "m3=2", "m0=0x2211"},
    {"ldz16 $m0, $m1, $m2, 1", DATA, "m0=0x80f2"},
    {"ldz16 $m0, $m1, $m2, $m3", DATA "m3=5", "m0=0x8877"},
    {"ld32 $m0, $m1, $m2, 1", DATA, "m0=0x44332211"},
    {"ld32 $m0, $m1, $m2, $m3", DATA "m3=2", "m0=0x88776655"},
    {"ld32 $a0, $m1, $mzero, 4095", "m1=0x60000 [0x63ffc]=9", "a0=9"},
    {"ld32 $a0, $m1, $m2, $m3", "m1=0x60010 m2=-4 m3=-2 [0x60004]=9", "a0=9"},
    {"ld32 $m1, $m1, $m2, 0", "m1=0x60001 m2=3 [0x60004]=9", "m1=9"},
    {"ld64 $a0:1, $m1, $mzero, 2", DATA, "a0=0x80f27f01 a1=0x44332211"},
    {"ld64 $a6:7, $m1, $m2, $m3", DATA "m3=1", "a6=0x88776655 a7=0"},
    {"ld128 $a0:3, $m1, $mzero, 1", WIDE, "a0=1 a1=2 a2=3 a3=4"},
    {"ld128 $a4:7, $m1, $m2, $m3", WIDE "m2=48 m3=-2", "a4=1 a5=2 a6=3 a7=4"},
    {".supervisor\nldz16 $m0, $m1, $m2, 1", DATA, "m0=0x80f2"},
};
TEST_EXAMPLES(plain_load_examples)

static const tc_example load_step_examples[] = {
    {"ldb8step $a0, $m1, $m2+=, 127", DATA, "a0=0x01010101 m2=143"},
    {"ldb8step $a0, $m1, $m2+=, $m3", DATA "m3=-1", "a0=0x01010101 m2=15"},
    {"lds8step $m0, $m1, $m2+=, -128", DATA "m2=18", "m0=-14 m2=-110"},
    {"lds8step $m0, $m1, $m2+=, $m3", DATA "m3=1000", "m0=1 m2=1016"},
    {"ldz8step $m0, $m1, $m2+=, 1", DATA "m2=18", "m0=0xf2 m2=19"},
    {"ldz8step $m0, $m1, $m2+=, $m2", DATA, "m0=1 m2=32"},
    {"ldb16step $a0, $m1, $m2+=, 3", DATA, "a0=0x7f017f01 m2=22"},
    {"ldb16step $a0, $m1, $m2+=, $m3", DATA "m3=-3", "a0=0x7f017f01 m2=10"},
    {"lds16step $m0, $m1, $m2+=, -1", DATA "m2=18", "m0=0xffff80f2 m2=16"},
    {"lds16step $m0, $m1, $m2+=, $m3", DATA "m3=2", "m0=0x7f01 m2=20"},
    {"ldz16step $m0, $m1, $m2+=, 0", DATA "m2=18", "m0=0x80f2"},
    {"ldz16step $m0, $m1, $m2+=, $m3", DATA "m3=6", "m0=0x7f01 m2=28"},
    {"ld32step $m0, $m1, $m2+=, 6", DATA, "m0=0x80f27f01 m2=40"},
    {"ld32step $m0, $m1, $m2+=, $m3", DATA "m3=-1", "m0=0x80f27f01 m2=12"},
    {"ld32step $a0, $m2, $m1+=, -128", DATA, "a0=0x80f27f01 m1=0x5fe00"},
    {"ld32step $a0, $m1, $m2+=, $m3", DATA "m3=0x40000001", "a0=0x80f27f01 m2=20"},
    {"ld64step $a0:1, $m1, $m2+=, 6", DATA, "a0=0x80f27f01 a1=0x44332211 m2=64"},
    {"ld64step $a0:1, $m1, $m2+=, $m3", DATA "m3=-2", "a0=0x80f27f01 a1=0x44332211 m2=0"},
    {"ld64step $azeros, $m1, $m2+=, 1", DATA, "m2=24"},
    {"ld128step $a0:3, $m1, $m2+=, -1", WIDE, "a0=1 a1=2 a2=3 a3=4 m2=0"},
    {"ld128step $a0:3, $m1, $m2+=, $m3", WIDE "m3=6", "a0=1 a1=2 a2=3 a3=4 m2=112"},
};
TEST_EXAMPLES(load_step_examples)

static const tc_example unknown_load_examples[] = {
    {"ld32 $m0, $m1, $mzero, 0", "m1=0x60000 [0x60000]=0x12??56??", "m0=0x12??56??"},
    {"ldb16 $a0, $m1, $mzero, 0", "m1=0x60000 [0x60000]=0x????12??", "a0=0x12??12??"},
    {"ldb8 $a0, $m1, $mzero, 1", "m1=0x60000 [0x60000]=0x????12??", "a0=0x12121212"},
    {"ldz8 $m0, $m1, $mzero, 0", "m1=0x60000 [0x60000]=0x????????", "m0=0x000000??"},
    {"lds16 $m0, $m1, $mzero, 0", "m1=0x60000 [0x60000]=0x0000??12", "m0=0x??????12"},
    {"lds16 $m0, $m1, $mzero, 0", "m1=0x60000 [0x60000]=0x????80??", "m0=0xffff80??"},
    {"ld64 $a0:1, $m1, $mzero, 0", "m1=0x60000 [0x60004]=0x????0001", "a0=0 a1=0x????0001"},
    {"ldz8step $m0, $m1, $m2+=, $m3", "m1=0x60000 m2=0", "m0=0 m2=0x????????"},
};
TEST_EXAMPLES(unknown_load_examples)

static const tc_example faulty_load_examples[] = {
    {"ldz16 $mzero, $m1, $mzero, 0", "m1=0x60001", "finding=misaligned"},
    {"ld32 $azero, $m1, $mzero, 0", "m1=0x60002", "finding=misaligned"},
    {"ld64 $azeros, $m1, $mzero, 0", "m1=0x60004", "finding=misaligned"},
    {"ld128 $a0:3, $m1, $mzero, 0", "m1=0x80008 a0=0 a1=0 a2=0 a3=0", "finding=misaligned"},
    {"ld128 $a0:3, $m1, $mzero, 0", "m1=0x60000 a0=0 a1=0 a2=0 a3=0", "finding=bad-instruction"},
    {"ld32 $m0, $m1, $mzero, $m3", "m0=0 m1=0x60000 m3=0x0000000?", "finding=uninitialised-read"},
};
TEST_EXAMPLES(faulty_load_examples)

TEST(only_ipu21_broadcasts_a_byte)
{
    for (size_t row = 0; row < tc_load_forms.n_forms; row++) {
        const tc_form *form = &tc_load_forms.forms[row];
        const bool is_new = strcmp(form->name, "ldb8") == 0 || strcmp(form->name, "ldb8step") == 0;
        CHECK_THAT(is_new == !!(form->flags & TC_IPU21_ONLY), "%s is on the wrong devices",
                   form->name);
    }
}
