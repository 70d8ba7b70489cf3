/* Examples of the instructions that work on the accumulators. */
#include "tests/unit/isa/examples.h"

/* Floats by name. */
#define F1 "=0x3f800000 "
#define F2 "=0x40000000 "
#define F3 "=0x40400000 "
#define F4 "=0x40800000 "
#define F5 "=0x40a00000 "
#define F6 "=0x40c00000 "
#define F7 "=0x40e00000 "
#define F8 "=0x41000000 "
#define F9 "=0x41100000 "
#define LARGEST "=0x7f7fffff "
#define INFINITE "=0x7f800000 "
#define FIXED_NAN "=0x7fd9c07e "

/* clang-format off */
#define FOUR(a, b, c, d) "acc0" a "acc2" b "acc4" c "acc6" d
#define EIGHT(a, b, c, d, e, f, g, h) FOUR(a, b, c, d) "acc8" e "acc10" f "acc12" g "acc14" h
#define ZEROS "acc0=0 acc2=0 acc4=0 acc6=0 "

static const tc_example accumulated_terms[] = {
    {"f32v4acc $a0:3", "a0" F1 "a1" F2 "a2" F3 "a3" F4 FOUR(F1, F1, F2, F4),
     FOUR(F2, F3, F5, F8) "cycles=1"},
    /* Neither an overflow nor opposite infinities raise a flag, and subnormals are flushed. */
    {"f32v4acc $a0:3", "a0" LARGEST "a1=0xff800000 a2=1 a3=0x7fc00001 FP_CTL=7 "
     FOUR(LARGEST, INFINITE, "=1 ", F1), FOUR(INFINITE, FIXED_NAN, "=0 ", FIXED_NAN)},
    {"f32v4acc $a0:3", "a0=0x7f800001 a1=0 a2=0 a3=0 " ZEROS, "acc0" FIXED_NAN "FP_STS=1"},
    {"f32v4acc $a0:3", "a0=0 a1=0 a2=0 a3=0 FP_CTL=7 acc0=0x7f800001", "acc0" FIXED_NAN},
    {"f32v4acc $a0:3", "a0" F1 "a1=0 a2=0 " ZEROS, "acc0" F1 "acc6=0x????????"},
    {"f32v4acc $a0:3", "a0=0 a1=0 a2=0 FP_CTL=1", "finding=uninitialised-read"},
    {"f16v4acc $a2:3", "a2=0x40003c00 a3=0x44004200 " FOUR(F1, F1, F2, F4), FOUR(F2, F3, F5, F8)},
    {"f16v4acc $a2:3", "a2=0x7c000001 a3=0x????7e00 " ZEROS,
     FOUR("=0x33800000 ", FIXED_NAN, FIXED_NAN, "=0x???????? ") "FP_STS=1"},
    {"f16v8acc $a4:7", "a4=0x40003c00 a5=0x44004200 a6=0x46004500 a7=0x48004700 "
     EIGHT(F1, F1, F1, F1, F1, F1, F1, F1), EIGHT(F2, F3, F4, F5, F6, F7, F8, F9)},
    {"f32v4absacc $a0:3", "a0=0xbf800000 a1" F2 "a2=0xff800000 a3=0x80000000 "
     FOUR(F1, "=0xbf800000 ", INFINITE, "=0x80000000 "), FOUR(F2, F3, INFINITE, "=0 ")},
    {"f16v4absacc $a0:1", "a0=0xc0003c00 a1=0xfc00c200 " FOUR("=0xbf800000 ", F1, F1, F1),
     FOUR(F2, F3, F4, FIXED_NAN) "FP_STS=1"},
    {"f16v8absacc $a0:3", "a0=0xc0003c00 a1=0x4400c200 a2=0xc600c500 a3=0xc8004700 "
     EIGHT(F1, F1, F1, F1, F1, F1, F1, "=0xbf800000 "), EIGHT(F2, F3, F4, F5, F6, F7, F8, F9)},
    {"f32v4sqacc $a0:3", "a0=0xc0000000 a1" F1 "a2" LARGEST "a3=0x1f800000 "
     FOUR(F1, F2, F1, "=0x00800000 "), "acc0" F5 "acc2" F3 "acc4" INFINITE},
    {"f16v8sqacc $a0:3", "a0=0xc0003c00 a1=0x00014200 a2=0x7c007bff a3=0x40003c00 "
     EIGHT(F1, F1, "=0 ", "=0 ", "=0 ", F1, F3, F3),
     EIGHT(F2, F5, F9, "=0x27800000 ", "=0x4f7fc004 ", FIXED_NAN, F4, F7) "FP_STS=1"},
};
TEST_EXAMPLES(accumulated_terms)

static const tc_example accumulated_products[] = {
    {"f32mac $a0, $a1", "a0" F2 "a1" F3 "acc0" F1, "acc0" F7},
    /* (1 + 2^-12)^2 - 1 loses its 2^-24, because the product is rounded first. */
    {"f32mac $a0, $a0", "a0=0x3f800800 acc0=0xbf800000", "acc0=0x3a000000"},
    {"f32mac $a0, $a1", "a0" LARGEST "a1" F2 "acc0=0xff800000", "acc0" FIXED_NAN},
    {"f32mac $a0, $a1", "a0" INFINITE "a1=0 acc0=0x7fc00000", "acc0" FIXED_NAN "FP_STS=1"},
    {"f32v2mac $a0:1, $a2:3", "a0" F1 "a1" F2 "a2" F3 "a3" F4 "acc0" F2 "acc2" F1,
     "acc0" F5 "acc2" F9},
    {"f32v2mac $a0:1, $a2:3", "a0" F1 "a1" F2 "a2=0x7f800001 acc0=0 acc2=0",
     "acc0" FIXED_NAN "acc2=0x???????? FP_STS=1"},
    {"f32v2aop $a0:1, $a2:3, 0", "a0" F1 "a1" F2 "a2" F3 "a3" F4 FOUR(F1, F1, F1, F1),
     FOUR(F4, F7, F5, F9)},
    {"f32v2aop $a0:1, $a2:3, 0", "a0" INFINITE "a1" F2 "a2=0 a3" LARGEST ZEROS,
     FOUR(FIXED_NAN, "=0 ", INFINITE, INFINITE) "FP_STS=1"},
    {"f16v2cmac $a0, $a1", "a0=0x40003c00 a1=0x42004000 acc0" F1, "acc0" F9},
    {"f16v2cmac $a0, $a1", "a0=0x00013c00 a1=0x00013c00 acc0=0", "acc0" F1 "note=yes"},
    {"f16v2cmac $a0, $a1", "a0=0x7c003c00 a1=0x3c003c00 acc0=0", "acc0" FIXED_NAN "FP_STS=1"},
    {"f16v2cmac $a0, $a1", "a0=0x7e003c00 a1=0x00003c00 acc0=0", "acc0" FIXED_NAN},
    {"f16v4cmac $a0:1, $a2:3", "a0=0x40003c00 a1=0xbc004400 a2=0x42004000 a3=0x42004000 acc0" F1
     "acc2" F2, "acc0" F9 "acc2" F7},
    {"f16v4cmac $a0:1, $a2:3", "a0=0x3c00 a1=0x????3c00 a2=0x4000 a3=0x4000 acc0=0 acc2=0",
     "acc0" F2 "acc2=0x????????"},
};
TEST_EXAMPLES(accumulated_products)

#define AXPY "f32v2axpy $a4:5, $a0:1, $a2:3"
#define MIX "f16v4mix $a4:5, $a0:1, $a2:3"

static const tc_example scaled_sums[] = {
    {AXPY, "TAS" F2 "a0" F1 "a1" F2 "a2" F3 "a3" F5 "acc0" F7 "acc2" F8,
     "a4" F7 "a5" F8 "acc0" F5 "acc2" F9},
    {AXPY, "TAS=0x3f800800 a0=0x3f800800 a1=1 a2=0xbf800000 a3=0x80000000 acc0=1 acc2=0x7f800001",
     "a4=0 a5" FIXED_NAN "acc0=0x3a000000 acc2=0"},
    /* An overflow is flagged one instruction later, when it is read out. */
    {AXPY, "TAS" LARGEST "a0" F2 "a1" INFINITE "a2=0 a3=0xff800000 " ZEROS,
     "a4=0 a5=0 acc0" INFINITE "acc2" FIXED_NAN},
    {AXPY, "TAS=0 a0=0 a1=0 a2=0 a3=0 acc0" INFINITE "acc2=0", "a4" INFINITE "a5=0 acc0=0 FP_STS=4"},
    {AXPY, "TAS=0 a0" INFINITE "a1=0 a2=0 a3=0 " ZEROS, "a4=0 a5=0 acc0" FIXED_NAN "FP_STS=1"},
    {AXPY, "TAS=0 a0=0 a1=0 a2=0 a3=0x7f800001 " ZEROS, "a4=0 a5=0 acc2" FIXED_NAN "FP_STS=1"},
    {AXPY, "TAS=0x???????? a0=0 a1=0 a2=0 a3=0 " ZEROS, "a4=0 a5=0 acc0=0x???????? acc2=0x????????"},
    /* A loop's warm-up throws stale accumulators away, but they can still trap. */
    {"f32v2axpy $azeros, $a0:1, $a0:1\nf32v2axpy $a0:1, $azeros, $azeros", "TAS" F2 "a0" F1 "a1" F2,
     "a0" F3 "a1" F6 "acc0=0 acc2=0"},
    {"f32v2axpy $azeros, $azeros, $azeros", "TAS=0 FP_CTL=4",
     "acc0=0 acc2=0 finding=uninitialised-read"},
    {MIX, "TAS=0x3c004000 a0=0x40003c00 a1=0x44004200 a2=0x3c004400 a3=0xbc004000 "
     FOUR(F1, F2, F3, F4), "a4=0x40003c00 a5=0x44004200 " FOUR(F6, F5, F8, F7)},
    {MIX, "TAS=0x3c004000 a0=0x7c007bff a1=0x????0000 a2=0x00007bff a3=0x00007e00 " ZEROS,
     "a4=0 a5=0 " FOUR("=0x483fe800 ", FIXED_NAN, FIXED_NAN, "=0x???????? ") "FP_STS=1"},
    {MIX, "TAS=0x00013c00 a0=0x3c00 a1=0 a2=0x0001 a3=0 " ZEROS, "a4=0 a5=0 acc0" F1 "note=yes"},
    {MIX, "TAS=0 a0=0 a1=0 a2=0 a3=0 acc0=0x483fe800", "a4=0x????7bff " ZEROS "FP_STS=4"},
};
TEST_EXAMPLES(scaled_sums)

static const tc_example accumulator_readings[] = {
    {"f16v4gacc $a4:5", FOUR(F1, "=0x3f803000 ", "=0x33800000 ", "=0x7f800001 "),
     "a4=0x3c023c00 a5=0x7ece0001"},
    {"f16v4gacc $a4:5", FOUR("=0xc77ff000 ", F1, F1, F1), "a4=0x3c00fbff a5=0x3c003c00 FP_STS=4"},
    {"f16v4gacc $a4:5", "acc0=0xc77ff000 FP_CTL=0x100000", "a4=0x????7ece FP_STS=5"},
    {"f16v4gacc $a4:5", "acc6" INFINITE, "a5=0x7ece???? FP_STS=5"},
    {"f32v2gina $a0:1, $a0:1, 0", "a0" F9 "a1" F1 EIGHT(F1, F2, F3, F4, F5, F6, F7, F8),
     "a0" F1 "a1" F2 EIGHT(F3, F4, F5, F6, F7, F8, F9, F1)},
    {"f32v2gina $a4:5, $a0:1, 1", "a0" F8 "a1" F9 "acc1" F1 "acc3" F2 "acc5" F3 "acc11" F4,
     "a4" F1 "a5" F2 "acc1" F3 "acc3=0x???????? acc5=0x???????? acc7" F4 "acc11=0x???????? acc13" F8
     "acc15" F9},
    {"f32v2gina $a4:5, $azeros, 2", "acc16" F1 "acc18" F2 "acc20=0 acc22=0 acc24=0 acc26=0 acc28" F3
     "acc30" F4, "a4" F1 "a5" F2 "acc16=0 acc18=0 acc24" F3 "acc26" F4 "acc28=0 acc30=0 note=yes"},
    {"f32v2gina $a4:5, $azeros, 3", "acc17" F1, "a4" F1 "acc17=0x???????? acc29=0 acc31=0 note=yes"},
    {"f32v2gina $a4:5, $a0:1, 0", "a0=0x7f800001 a1=0x80000001 acc0=0xff800000 acc2=0xffc00000 "
     "acc4=0 acc6=0 acc8=0 acc10=0 acc12=0 acc14=0",
     "a4=0xff800000 a5" FIXED_NAN "acc0=0 acc2=0 acc12" FIXED_NAN "acc14=0x80000000 FP_STS=5"},
    {"f16v2gina $a4, $a0, 0", "a0=0x40003c00 " EIGHT(F1, F2, F3, F4, F5, F6, F7, F8),
     "a4=0x40003c00 " EIGHT(F3, F4, F5, F6, F7, F8, F1, F2)},
    {"f16v2gina $a4, $a0, 1", "a0=0x7c000001 acc1=0x47800000",
     "a4=0x????7bff acc1=0x???????? acc13=0x33800000 acc15" FIXED_NAN "FP_STS=5"},
};
TEST_EXAMPLES(accumulator_readings)

#define NUMBERED "acc0=100 acc1=1 acc2=2 acc3=3 acc4=4 acc5=5 acc6=6 acc7=7 acc8=8 acc9=9 " \
                 "acc10=10 acc11=11 acc12=12 acc13=13 acc14=14 acc15=15 "
#define ROWS "a0=0x00020001 a1=0x7c0100?3 a2=0x00120011 a3=0x7f800013 FP_CTL=0x80007"

static const tc_example accumulator_transposes[] = {
    {"f16v4istacc $a0:1, $a0:1, $a2:3, 0", NUMBERED ROWS,
     "a0=1 a1=3 acc1=5 acc3=7 acc0=0x00110001 acc4=0x00120002 acc8=0x001300?3 acc12=0x7f807c01"},
    {"f16v4istacc $a4:5, $a0:1, $a2:3, 1", NUMBERED ROWS,
     "a4=1 a5=3 acc2=0x00110001 acc6=0x00120002 acc10=0x001300?3 acc14=0x7f807c01"},
    {"f16v4stacc $a4:5, 0", NUMBERED, "a4=100 a5=2 acc1=4 acc3=6 acc5=8 acc7=10 acc9=12 acc11=14"},
    {"f16v4stacc $a4:5, 1", NUMBERED, "a4=1 a5=3 acc1=5 acc3=7 acc5=9 acc7=11"},
    {"f16v4stacc $a4:5, 0", "acc0=0x7f80000? FP_CTL=7", "a4=0x7f80000?"},
};
TEST_EXAMPLES(accumulator_transposes)
/* clang-format on */
