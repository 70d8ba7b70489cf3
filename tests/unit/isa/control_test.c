/* Branches, exits and `rpt`, from section 3.7.2 of the ISA manual. Code starts at 0x4c000. */
#include "tests/unit/isa/examples.h"

/* $m1 changes only if the branch is not taken. */
#define OVER(branch) branch " 1f\n setzi $m1, 7\n 1:"
#define COUNT_TURNS "{add $m1, $m1, 1; fnop}"
#define LOOSELY ".allow_invalid_repeat\n"

static const tc_example branches[] = {
    {OVER("bri"), "m1=0", "m1=0 cycles=1"},
    {"br $m0\n setzi $m1, 7", "m0=0x4c008 m1=0", "m1=0 cycles=1"},
    {OVER("brz $m0,"), "m0=0 m1=0", "m1=0"},
    {OVER("brz $m0,"), "m0=0x80000000", "m1=7 cycles=2"},
    {OVER("brnz $m0,"), "m0=0x80000000 m1=0", "m1=0"},
    {OVER("brnz $m0,"), "m0=0", "m1=7"},
    {OVER("brneg $m0,"), "m0=0x80000000 m1=0", "m1=0"},
    {OVER("brneg $m0,"), "m0=0", "m1=7"},
    {OVER("brneg $m0,"), "m0=0x7fffffff", "m1=7"},
    {OVER("brpos $m0,"), "m0=0 m1=0", "m1=0"},
    {OVER("brpos $m0,"), "m0=-1", "m1=7"},
    {OVER("brnzdec $m0,"), "m0=1 m1=0", "m0=0 m1=0"},
    {OVER("brnzdec $m0,"), "m0=0", "m0=-1 m1=7"},
    {"1: add $m1, $m1, 2\n brnzdec $m0, 1b", "m0=4 m1=0", "m0=-1 m1=10 cycles=10"},
    {OVER("call $m10,"), "m1=0", "m10=0x4c004"},
    {"{call $m3, 1f; fnop}\n nop\n 1:", "", "m3=0x4c008 cycles=1"},
    /* A bundle at 4 modulo 8 costs one more, but only after a jump. */
    {"bri 1f\n 1: {nop; fnop}", "", "cycles=3"},
    {"bri 1f\n nop\n 1: {nop; fnop}", "", "cycles=2"},
    {"nop\n {nop; fnop}", "", "cycles=2"},
};
TEST_EXAMPLES(branches)

static const tc_example branches_on_unknown_bits[] = {
    {OVER("brz $m0,"), "m1=0", "m0=0 finding=uninitialised-read"},
    {OVER("brz $m0,"), "m0=0x0000000? m1=0", "m0=0 finding=uninitialised-read"},
    {OVER("brz $m0,"), "m0=0x1???????", "m1=7"},
    {OVER("brneg $m0,"), "m0=0x7???????", "m1=7"},
    {OVER("brpos $m0,"), "m0=0x?0000000 m1=0", "m0=0 finding=uninitialised-read"},
    {OVER("brnzdec $m0,"), "", "m0=-1 m1=7 finding=uninitialised-read"},
    {"br $m0", "", "finding=uninitialised-read"},
};
TEST_EXAMPLES(branches_on_unknown_bits)

static const tc_example bad_jumps[] = {
    {"br $m0", "m0=0", "finding=bad-instruction"},
    {"br $m0", "m0=0x4c008", "finding=bad-instruction"},
    {"br $m0", "m0=0x4c006", "finding=bad-instruction"},
    {"br $m0", "m0=0x4bff8", "finding=bad-instruction"},
    {"br $m0\n {nop; fnop}", "m0=0x4c008", "finding=bad-instruction"},
    {"bri 1f\n exitz $mzero\n 1: .int 0", "", "finding=bad-instruction"},
    {"bri 1f\n .supervisor\n 1: sync 1\n .worker", "", "finding=bad-instruction"},
    {".supervisor\n bri 1f\n .worker\n 1: {nop; fnop}\n .supervisor", "",
     "finding=bad-instruction"},
};
TEST_EXAMPLES(bad_jumps)

/* Each ends the worker whatever its condition, even an unknown one. */
static const tc_example exits[] = {
    {"exitz $m0\n setzi $m1, 7", "m0=1 m1=0", "m1=0"},
    {"exitnz $mzero\n setzi $m1, 7", "m1=0", "m1=0"},
    {"exitneg $m0\n setzi $m1, 7", "m1=0", "m1=0"},
    {"exitpos $m0\n setzi $m1, 7", "m0=-1 m1=0", "m1=0"},
};
TEST_EXAMPLES(exits)

static const tc_example loops[] = {
    {"nop\n rpt 5, 0\n" COUNT_TURNS, "m1=0",
     "m1=5 cycles=7 REPEAT_COUNT=0 REPEAT_FIRST=0x4c008 REPEAT_END=0x4c010"},
    {"nop\n rpt 4095, 1\n" COUNT_TURNS "\n" COUNT_TURNS, "m1=0", "m1=8190"},
    {"nop\n rpt 0, 0\n" COUNT_TURNS, "m1=0", "m1=0 cycles=2"},
    {"{rpt $m0, 0; setzi $a0, 1}\n" COUNT_TURNS, "m0=3 m1=0", "m1=3 a0=1 cycles=4"},
    {"nop\n rpt $m0, 0\n" COUNT_TURNS, "m0=-1 m1=0", "m1=65535"},
    {"nop\n rpt $m0, 0\n" COUNT_TURNS, "m0=0x10000 m1=0", "m1=0"},
    {"nop\n rpt $m0, 0\n" COUNT_TURNS, "m0=0x????0002 m1=0", "m1=2"},
    {"nop\n rpt $m0, 0\n" COUNT_TURNS, "m1=0", "m0=0 finding=uninitialised-read"},
    {LOOSELY "rpt 2, 0\n" COUNT_TURNS, "m1=0", "finding=bad-instruction"},
    {LOOSELY "nop\n rpt 2, 0\n nop\n nop", "", "finding=bad-instruction"},
    {LOOSELY "nop\n rpt 2, 0\n {bri 1f; fnop}\n 1:", "", "finding=bad-instruction"},
    {LOOSELY "nop\n rpt 2, 0\n {nop; uput $TAS, $azero}", "", "finding=bad-instruction"},
};
TEST_EXAMPLES(loops)

/* Both halves read the registers as they were. */
static const tc_example bundles[] = {
    {"{atom $m0, $a0; setzi $a0, 9}", "a0=4", "m0=4 a0=9 cycles=1"},
    {"{ld32 $a0, $m0, $mzero, 0; or $a1, $a0, $azero}", "a0=4 m0=0x60000 [0x60000]=5", "a0=5 a1=4"},
    {"{ldst64pace $a0:1, $a2:3, $m0:1+=, $mzero, 0; or64 $a2:3, $a0:1, $azeros}",
     "a0=1 a1=2 a2=3 a3=4 m0=0x00060000 m1=0x19000000 [0x60000]=5 [0x60004]=6",
     "a0=5 a1=6 a2=1 a3=2 m0=0x01060008 [0x64000]=3 [0x64004]=4"},
};
TEST_EXAMPLES(bundles)
