/* Examples of the supervisor's loads of weights, and of clearing them. */
#include "tests/unit/isa/examples.h"

#define PLAIN "CCCSLOAD=0x60008 [0x60008]=1 [0x6000c]=2 "
#define WIDE "CCCSLOAD=0x80010 [0x80010]=1 [0x80014]=2 [0x80018]=3 [0x8001c]=0x0000???? "

static const tc_example loads[] = {
    {".supervisor\n ld64putcs 5", PLAIN, "w10=1 w11=2 CCCSLOAD=0x60010 cycles=1"},
    {".supervisor\n ld64putcs 63\n ld64putcs 0", WIDE,
     "w126=1 w127=2 w0=3 w1=0x0000???? CCCSLOAD=0x80020"},
    {".supervisor\n ld128putcs 62", WIDE,
     "w124=1 w125=2 w126=3 w127=0x0000???? CCCSLOAD=0x80020 cycles=1"},
    {".supervisor\n ld64putcs 64", PLAIN, "finding=bad-instruction"},
    {".supervisor\n ld128putcs 1", WIDE, "finding=bad-instruction"},
    {".supervisor\n ld64putcs 0", "", "finding=bad-instruction"},
    {".supervisor\n ld64putcs 0", "CCCSLOAD=0x60004", "w0=0 w1=0 finding=misaligned"},
    {".supervisor\n ld128putcs 0", "CCCSLOAD=0x80008", "w0=0 w1=0 w2=0 w3=0 finding=misaligned"},
    {".supervisor\n ld128putcs 0", "CCCSLOAD=0x60000",
     "w0=0 w1=0 w2=0 w3=0 finding=bad-instruction"},
};
TEST_EXAMPLES(loads)

static const tc_example registers[] = {
    {".supervisor\n put $CCCSLOAD, $m1", "m1=0xfff6000?", "CCCSLOAD=0x0006000?"},
    {".supervisor\n put $CCCSLOAD, $m1\n ld64putcs 0", "w0=0 w1=0", "finding=uninitialised-read"},
    {".supervisor\n put $CR, $m1", "m1=4 w3=1", "w*=0 note=yes"},
    {".supervisor\n put $CR, $m1", "m1=3 w3=1", "w3=1 note=yes"},
    {".supervisor\n put $CR, $mzero", "w3=1", "w3=1"},
};
TEST_EXAMPLES(registers)
