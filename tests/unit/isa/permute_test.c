/* The rolls, shuffles and sorts. Each byte of the sources holds its number in the ISA manual's
 * figures, so a result reads as its figure does. */
#include "tests/unit/isa/examples.h"

#define M_BYTES "m1=0x33221100 m2=0x77665544"
#define A_BYTES "a1=0x33221100 a2=0x77665544"
#define A_WORDS "a0=10 a1=11 a2=12 a3=13"

static const tc_example permute_examples[] = {
    {"roll16 $m0, $m1, $m2", M_BYTES, "m0=0x55443322"},
    {"roll16 $a0, $a1, $a2", A_BYTES, "a0=0x55443322"},
    {"roll16 $m1, $m1, $m1", M_BYTES, "m1=0x11003322"},
    {"roll8l $m0, $m1, $m2", M_BYTES, "m0=0x66554433"},
    {"roll8l $a0, $a1, $a2", A_BYTES, "a0=0x66554433"},
    {"roll8r $m0, $m1, $m2", M_BYTES, "m0=0x44332211"},
    {"roll8r $a0, $a1, $a2", A_BYTES, "a0=0x44332211"},
    {"shuf8x8hi $m0, $m1, $m2", M_BYTES, "m0=0x77336622"},
    {"shuf8x8hi $a0, $a1, $a2", A_BYTES, "a0=0x77336622"},
    {"shuf8x8lo $m0, $m1, $m2", M_BYTES, "m0=0x55114400"},
    {"shuf8x8lo $a0, $a1, $a2", A_BYTES, "a0=0x55114400"},
    {"sort4x16hi $m0, $m1, $m2", M_BYTES, "m0=0x77663322"},
    {"sort4x16hi $a0, $a1, $a2", A_BYTES, "a0=0x77663322"},
    {"sort4x16hi $a0, $a1:BL, $a2", A_BYTES, "a0=0x77661100"},
    {"sort4x16lo $m0, $m1, $m2", M_BYTES, "m0=0x55441100"},
    {"sort4x16lo $a0, $a1, $a2", A_BYTES, "a0=0x55441100"},
    {"sort4x16lo $a0, $a1:BU, $a2", A_BYTES, "a0=0x55443322"},
    {"sort8 $m0, $m2", M_BYTES, "m0=0x77556644"},
    {"sort8 $a0, $a2", A_BYTES, "a0=0x77556644"},
    {"sort8x8hi $m0, $m1, $m2", M_BYTES, "m0=0x77553311"},
    {"sort8x8hi $a0, $a1, $a2", A_BYTES, "a0=0x77553311"},
    {"sort8x8lo $m0, $m1, $m2", M_BYTES, "m0=0x66442200"},
    {"sort8x8lo $a0, $a1, $a2", A_BYTES, "a0=0x66442200"},
    {"swap8 $m0, $m2", M_BYTES, "m0=0x66774455"},
    {"swap8 $a0, $a2", A_BYTES, "a0=0x66774455"},
    {"roll32 $a4:5, $a0:1, $a2:3", A_WORDS, "a4=11 a5=12"},
    {"roll32 $a0:1, $a0:1, $a0:1", A_WORDS, "a0=11 a1=10"},
    {"sort4x32hi $a4:5, $a0:1, $a2:3", A_WORDS, "a4=11 a5=13"},
    {"sort4x32lo $a4:5, $a0:1, $a2:3", A_WORDS, "a4=10 a5=12"},
    {"sort4x32lo $a2:3, $a0:1, $a2:3", A_WORDS, "a2=10 a3=12"},
    {"roll8l $m0, $m1, $m2", "m1=0x80000000 m2=0x00ff80ff", "m0=0xff80ff80"},
};
TEST_EXAMPLES(permute_examples)

static const tc_example permuted_unknown_examples[] = {
    {"roll16 $a0, $a1, $a2", "a1=0x1234???? a2=0x????5678", "a0=0x56781234"},
    {"roll8r $m0, $m1, $m2", "m2=0x77665544", "m0=0x44??????"},
    {"shuf8x8lo $m0, $m1, $mzero", "", "m0=0x00??00??"},
    {"sort4x16lo $a0, $a1, $a2", "a1=0x????1234", "a0=0x????1234"},
    {"swap8 $m0, $m1", "m1=0x?1223344", "m0=0x22?14433"},
    {"sort4x32lo $a4:5, $a0:1, $a2:3", "a0=1 a2=2", "a4=1 a5=2"},
    {"roll32 $a4:5, $a0:1, $a2:3", "a2=2 a4=0", "a4=0x???????? a5=2"},
};
TEST_EXAMPLES(permuted_unknown_examples)
