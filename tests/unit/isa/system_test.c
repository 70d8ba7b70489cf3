/* Control and status registers and the supervisor, from sections 2.8.5 and 3.7.6 of the ISA manual.
 */
#include "tests/unit/isa/examples.h"

static const tc_example registers[] = {
    {"get $m0, $WSR", "", "m0=0 note=yes"},
    {"nop\n get $m0, $PC", "", "m0=0x4c004"},
    {"get $m0, $VERTEX_BASE\n cmpeq $m0, $m0, $mvertex_base", "", "m0=1"},
    {"get $m0, $WORKER_BASE\n cmpeq $m0, $m0, $mworker_base", "", "m0=1"},
    {"get $m0, $REPEAT_FIRST", "m0=0", "m0=0x????????"},
    {"nop\n nop\n get $m0, $COUNT_L\n get $m1, $COUNT_U", "", "m0=12 m1=0 note=yes"},
    {"put $DBG_DATA, $m0\n get $m1, $DBG_DATA", "m0=0x12345678", "m1=0x12345678"},
    {"put $WSR, $m0", "m0=5", "WSR=0"},
    {"get $m0, 0x20", "", "finding=bad-instruction"},
    {"uput 0x40, $azero", "", "finding=bad-instruction"},
    {"uget $a0, $FP_STS", "FP_STS=5", "a0=5"},
    {"uput $FP_STS, $azero", "FP_STS=5", "FP_STS=5"},
    {"uput $FP_CLR, $a0\n uget $a1, $FP_CLR", "a0=3 FP_STS=7", "FP_STS=4 a1=0"},
    /* The rounding mode is read-only. */
    {"uput $FP_CTL, $a0", "a0=-1", "FP_CTL=0x180007"},
    {"uput $FP_CTL, $a0", "", "a0=0 FP_CTL=0 finding=uninitialised-read"},
    {"uput $TAS, $a0\n uget $a1, $TAS", "a0=0x????3c00", "TAS=0x????3c00 a1=0x????3c00"},
    {"uget $a0, $TAS", "a0=0", "a0=0x????????"},
    {"uput $FP_SCL, $a0\n uput $FP_NFMT, $a0", "a0=-1", "FP_SCL=0x3f FP_NFMT=2"},
    {"uput $PRNG_SEED, $a0", "a0=0x00080001",
     "PRNG_0_0=0x00080001 PRNG_0_1=0xfff7fffe PRNG_1_0=0x00003ffe PRNG_1_1=0xffffc001"},
    {"uput $FP_CLR, $a0", "a0=8",
     "acc0=0 acc1=0 acc2=0 acc3=0 acc4=0 acc5=0 acc6=0 acc7=0 acc8=0 acc9=0 acc10=0 acc11=0 "
     "acc12=0 acc13=0 acc14=0 acc15=0 acc16=0 acc17=0 acc18=0 acc19=0 acc20=0 acc21=0 acc22=0 "
     "acc23=0 acc24=0 acc25=0 acc26=0 acc27=0 acc28=0 acc29=0 acc30=0 acc31=0"},
    {"trap 0\n setzi $m0, 1", "", "finding=crash"},
};
TEST_EXAMPLES(registers)

/* Workers start at 0x4c004, and the supervisor jumps over their code. */
#define WITH_WORKERS(worker, supervisor) \
    ".supervisor\n bri 9f\n .worker\n" worker "\n exitz $mzero\n .supervisor\n 9: " supervisor
#define STORE_ID "get $m0, $WSR\n add $m0, $m0, 10\n st32 $m0, $mvertex_base, $mzero, 0"
#define ENTRY "m1=0x4c004 "

static const tc_example supervisors[] = {
    {WITH_WORKERS(STORE_ID, "runall $m1, $m2, 2\n sync 1"), ENTRY "m2=0x60000",
     "[0x60000]=10 [0x60008]=11 [0x60010]=12 [0x60018]=13 [0x60020]=14 [0x60028]=15"},
    {WITH_WORKERS(STORE_ID, "run $m1, $m2, 0\n run $m1, $m2, 3\n sync 1"), ENTRY "m2=0x14000",
     "[0x60000]=10 [0x6000c]=11"},
    {WITH_WORKERS(STORE_ID, "runall $m1, $m2, 0\n sync 1"), ENTRY "m2=0x60000",
     "[0x60000]=15 finding=worker-race"},
    /* What the supervisor does before `run` and after `sync` races with nothing. */
    {WITH_WORKERS(STORE_ID,
                  "st32 $m2, $m3, $mzero, 0\n run $m1, $m2, 0\n sync 1\n ld32 $m4, $m3, $mzero, 0"),
     ENTRY "m2=0x14000 m3=0x60000", "m4=10 [0x60000]=10"},
    {WITH_WORKERS(STORE_ID, "run $m1, $m2, 0\n ld32 $m4, $m3, $mzero, 0\n sync 1"),
     ENTRY "m2=0x14000 m3=0x60000", "m4=10 [0x60000]=10 finding=worker-race"},
    {WITH_WORKERS("uget $a0, $FP_CTL\n st32 $a0, $mvertex_base, $mzero, 0",
                  "put $FP_ICTL, $m3\n run $m1, $m2, 0\n sync 1\n put $FP_ICTL, $mzero"),
     ENTRY "m2=0x14000 m3=0x170005", "[0x60000]=0x100005"},
    {WITH_WORKERS("nop", "run $m1, $m2, 0\n get $m3, $CTXT_STS\n sync 1\n get $m4, $CTXT_STS"),
     ENTRY "m2=0", "m3=5 m4=1"},
    {WITH_WORKERS("nop", "runall $m1, $m2, 0\n runall $m1, $m2, 0"), ENTRY "m2=0",
     "finding=bad-instruction"},
    {WITH_WORKERS("nop", "runall $m1, $m2, 0"), ENTRY "m2=2", "finding=bad-instruction"},
    {WITH_WORKERS("nop", "run $m1, $m2, 0"), "m1=0x60000 m2=0", "finding=bad-instruction"},
    {WITH_WORKERS("nop", "run $m1, $m2, 0"), ENTRY, "finding=uninitialised-read"},
    {".supervisor\n sync 3", "", "finding=bad-instruction"},
    {".supervisor\n get $m1, 1", "", "finding=bad-instruction"},
};
TEST_EXAMPLES(supervisors)

static const tc_example returns[] = {
    {".supervisor\n setzi $m8, 1", "", "m8=1"},
    {".supervisor\n setzi $m9, 1", "", "m9=1 finding=bad-return"},
    {".supervisor\n setzi $sp, 8", "", "m11=8 finding=bad-return"},
    {".supervisor\n put $FP_ICTL, $m1", "m1=1", "finding=bad-return"},
    {WITH_WORKERS("nop", "runall $m1, $m2, 0"), ENTRY "m2=0", "finding=bad-return"},
};
TEST_EXAMPLES(returns)

static const tc_example supervisor_timing[] = {
    {".supervisor\n sync 1", "", "cycles=1"},
    {".supervisor\n setzi $m1, 1\n setzi $m2, 1", "", "m1=1 m2=1 cycles=2"},
    {".supervisor\n setzi $m1, 1\n add $m2, $m1, 1", "", "m1=1 m2=2 cycles=7"},
    {".supervisor\n brz $mzero, 1f\n 1: brnz $mzero, 1b", "", "cycles=7"},
    /* The jump takes 6, the workers start with the round at 12, and each takes two rounds. */
    {WITH_WORKERS("nop", "runall $m1, $m2, 0\n sync 1"), ENTRY "m2=0", "cycles=25"},
};
TEST_EXAMPLES(supervisor_timing)

/* An entry that declares no stack has 512 bytes. */
static const tc_example stacks[] = {
    {"st32 $m0, $mworker_base, $mzero, 11\n ld32 $m1, $mworker_base, $mzero, 11", "m0=3", "m1=3"},
    {"ld32 $m1, $mworker_base, $mzero, 0", "m1=0", "m1=0x????????"},
    {"st32 $m0, $mworker_base, $mzero, 12", "m0=3", "finding=stack-overflow"},
    {"st32 $m0, $mworker_base, $m1, 0", "m0=3 m1=-512", "m0=3"},
    {"st32 $m0, $mworker_base, $m1, 0", "m0=3 m1=-516", "finding=stack-overflow"},
    {"st32 $m0, $mworker_base, $m1, 0", "m0=3 m1=-2048", "finding=stack-overflow"},
    {"add $sp, $mworker_base, -4000\n st32 $m0, $sp, $mzero, 0\n zero $sp", "",
     "m11=0 finding=stack-overflow"},
    {".supervisor\n st32 $m9, $sp, $m1, 0\n setzi $m9, 0\n ld32 $m9, $sp, $m1, 0", "m1=-8",
     "m1=-8"},
    {".supervisor\n st32 $m0, $sp, $mzero, 0", "", "finding=stack-overflow"},
    {".supervisor\n st32 $m0, $sp, $m1, 0", "m1=-520", "finding=stack-overflow"},
    {"ld32 $m1, $m0, $mzero, 0", "m0=0x4fffc", "m1=0 finding=memory-clash"},
    {"ld32 $mzero, $m0, $mzero, 0", "m0=0x4c000", "finding=memory-clash"},
};
TEST_EXAMPLES(stacks)
