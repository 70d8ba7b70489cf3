#include "engine/ipu/registers.h"
#include "engine/isa/assembler/pseudo.h"
#include "tests/unit/assembler/rig.h"

#include <string.h>

TEST(registers_have_several_spellings)
{
    static const tc_asm_accepted rows[] = {
        {"add $fp, $sp, $lr; add $bp, $m12, $m15",
         "add $m9, $m11, $m10; add $m8, $mworker_base, $mzero"},
        {"or64 $ap1, $a4:5, $ap15; or64 $a0 : 1, $azeros, $a14:15",
         "or64 $a2:3, $a4:5, $azeros; or64 $a0:1, $azeros, $azeros"},
        {"f32v4acc $aq1; f32v4acc $a0:3", "f32v4acc $a4:7; f32v4acc $a0:3"},
        {"LD32STEP $a0,$mzero,$m1 +=,-1", "ld32step $a0, $mzero, $m1+=, -1"},
        {"ldd16a32 $a0, $m1++, $m2, $m3@", "ldd16a32 $a0, $m1++, $m2, $m3@"},
        {"f16v4mul $a0:1, $a2:BU, $a4:5; f32v2mul $a0:1, $a3:B, $a4:5",
         "f16v4mul $a0:1, $a2:BU, $a4:5; f32v2mul $a0:1, $a3:B, $a4:5"},
        {"f16v4mul $a0:1, $a2:B, $a4:5; f32v2mul $a0:1, $a3:BL, $a4:5",
         "f16v4mul $a0:1, $a2:BL, $a4:5; f32v2mul $a0:1, $a3:B, $a4:5"},
        {"get $m0, $WSR; get $m0, 1; uput 258 & 255, $a0; setzi $m0, $FP_CTL + 1",
         "get $m0, $WSR; get $m0, $WSR; uput $FP_CTL, $a0; setzi $m0, 3"},
        {".supervisor\nget $m0, $FP_ICTL", "get $m0, $FP_ICTL"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(pseudo_instructions_become_real_ones)
{
    static const tc_asm_accepted rows[] = {
        {"mov $m0, $m1; mov $a0, $a1", "or $m0, $m1, 0; or $a0, $a1, $azero"},
        {"mov $a0:1, $a2:3; mov $m0, $a1", "or64 $a0:1, $a2:3, $azeros; atom $m0, $a1"},
        {"zero $m0; zero $a1; zero $a2:3",
         "or $m0, $mzero, $mzero; or $a1, $azero, $azero; or64 $a2:3, $azeros, $azeros"},
        {"ldconst $m0, 0xfffff; ldconst $a0, 0x3f800001",
         "setzi $m0, 0xfffff; setzi $a0, 1; or $a0, $a0, 0x3f800000"},
        {"ldconst $m0, -1", "setzi $m0, 0xfffff; or $m0, $m0, 0xfff00000"},
        {"sub $m0, $m1, 32768; sub $m0, 5, $m1; sub $m0, $m1, $m2",
         "add $m0, $m1, -32768; sub $m0, 5, $m1; sub $m0, $m1, $m2"},
        {"swap16 $a0, $a1; movnz $m0, $m1, $m2", "roll16 $a0, $a1, $a1; movz $m0, $m1, $m2"},
        {"get $a0, $TAS; put $TAS, $a0", "uget $a0, $TAS; uput $TAS, $a0"},
        {"ld32 $m0, $m1, 2; st64 $a0:1, $m1, $m2",
         "ld32 $m0, $m1, $mzero, 2; st64 $a0:1, $m1, $mzero, $m2"},
        {"ld64a32 $a5:7, $m0++, $m1, $m2", "ld64a32 $a4:7, $m0++, $m1, $m2"},
        {"ld32 $a0, $m1, $azero, 2", "ld32 $a0, $m1, $mzero, 2"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(halves_round_to_nearest_even)
{
    static const tc_asm_accepted rows[] = {
        {"setzi $a0, 1.5h; setzi $a0, -1.0h; setzi $a0, 65504.0h",
         "setzi $a0, 0x3e00; setzi $a0, 0xbc00; setzi $a0, 0x7bff"},
        {".data\n.half 1.00048828125h, 1.00146484375h, 2047.5h", "| 003c023c0068"},
        {".data\n.half 6e-8h, 2.9e-8h, 6.1e-5h, 6.104e-5h, -0.0h", "| 01000000ff0300040080"},
        {".data\n.half 65520.0h, -infh, 0x1234", "| 007c00fc3412"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(bundles_and_repeats_are_accepted)
{
    static const tc_asm_accepted rows[] = {
        {"{nop; fnop}\n{\n  add $m0, $m0, 1\n  fnop\n}", "{nop; fnop}; {add $m0, $m0, 1; fnop}"},
        {".align 8\n{rpt $m0, (2f - 1f) / 8 - 1; fnop}\n1: {nop; fnop}\n{nop; fnop}\n2:",
         "{rpt $m0, 1; fnop}; {nop; fnop}; {nop; fnop}"},
        {"nop\n.align 8\nnop\nrpt 4095, 0\n{nop; fnop}", "nop; nop; nop; rpt 4095, 0; {nop; fnop}"},
        {".allow_invalid_repeat\nrpt 3, 0\nexitz $m0", "rpt 3, 0; exitz $m0"},
        {".allow_optimizations\nnop\n{rpt 3, 0; fnop}\n{fnop; nop}", "nop; rpt 3, 0; {nop; fnop}"},
        {"1: bri 1f\n1: bri 1b\nbri .+4", "bri 1f; bri 1b; bri .+4"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(operands_that_fit_no_form_are_refused)
{
    static const tc_asm_refused rows[] = {
        {"add $m0, $m0, 65536", "a.s:1:15: 65536 is out of range for 'add'; it must be from"},
        {"  ld32 $m0, $m1, $m2, 4096", "a.s:1:23: it must be from 0 to 4095"},
        {"ld32step $m0, $m1, $m2+=, -129", "a.s:1:27: it must be from -128 to 127"},
        {"ld32 $m0, $m1, -1", "a.s:1:16: it must be from 0 to 4095"},
        {"or $m0, $m0, 0x100001", "a.s:1:14: a word with only its top 12 bits set"},
        {"setzi $m0, 1 << 20", "a.s:1:12: 'ldconst' sets any word"},
        {"sub $m0, $m0, 32769", "a.s:1:15: 32769 is out of range for 'sub'"},
        {"ldconst $m0, 1 << 32", "a.s:1:14: it must fit in 32 bits"},
        {"ldconst $m0, later\nlater = 1", "a.s:1:14: needs a number that is known at this line"},
        {"ld32 m0, $m1, $mzero, 0", "a.s:1:6: 'm0' is not one; a register starts with '$'"},
        {"mov $m0, 5", "a.s:1:1: 'ldconst' sets a register to a number"},
        {"nop // a\rnop", "a.s:1:9: a carriage return alone"},
        {"bri 0x4c002", "a.s:1:5: a multiple of 4"},
        {"f: ld32 $m0, $m1, f", "a.s:1:19: 'f' is an address"},
        {"ld32 $m0, $m1, OFSET", "a.s:1:16: 'OFSET' is not defined"},
        {"f: add $m0, $m0, f", "a.s:1:18: 311296 is out of range"},
        {"setzi $a0, 1.5", "a.s:1:12: written 1.5h; for a float, write its bits, 0x3fc00000"},
        {"f32add $a0, $m1, $a2",
         "a.s:1:13: operand 2 of 'f32add' cannot be $m1; it takes '$a, $a, $a'"},
        {"f32v2add $a0:1, $a2:BU, $a4:5", "a.s:1:17: cannot be $a2:BU"},
        {"f32add $a0, $a1", "a.s:1:1: no form with 2 operands"},
        {"mov $m0, 5", "a.s:1:1: it takes '$mD, $mS'"},
        {"nop $m0", "a.s:1:1: it takes none"},
        {"add 1, 2, 3, 4, 5, 6", "a.s:1:20: more than 5 operands"},
        {"add $m0,, $m1", "a.s:1:9: expected an operand"},
        {"add $m0 $m1, $m2", "a.s:1:9: expected a comma"},
        {"ld32step $a0, $mzero, $m1, 1", "a.s:1:23: write '+=' after it"},
        {"ld32 $a0, $mzero, $m1+=, 1", "a.s:1:19: takes no '+='"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}

TEST(unknown_names_and_bad_registers_are_refused)
{
    static const tc_asm_refused rows[] = {
        {"f32ad $a0, $a1, $a2", "a.s:1:1: unknown instruction 'f32ad'; did you mean 'f32add'?"},
        {"frobnicate $m0",
         "a.s:1:1: unknown instruction 'frobnicate'; 'tilecheck asm --instructions'"},
        {"exitz $mzero\n f32cos $a0, $a1", "a.s:2:2: unknown instruction 'f32cos'"},
        {"or64 $a1:2, $a0:1, $a0:1",
         "a.s:1:6: pair $a1:2 is misaligned; it must start at a multiple of 2, as $a0:1 does"},
        {"f32v4acc $a2:5", "a.s:1:10: as $a0:3 does"},
        {"f32v4acc $a0:2", "a.s:1:10: '$a0:2' is no group"},
        {"f32v4acc $a1:3", "a.s:1:10: cannot be $a1:3; it takes '$a[4]'"},
        {"ld64a32 $a2:4, $m0++, $m1, $m2", "a.s:1:9: '$a2:4' is no group"},
        {"add $m16, $m0, 1", "a.s:1:5: unknown register '$m16'; the registers are"},
        {"add $m0, $mzeor, 1", "a.s:1:10: did you mean '$mzero'?"},
        {"add $m0, $m0, 1 + $m1", "a.s:1:19: $m1 is a register"},
        {"get $m0, $FP_CTL", "a.s:1:10: use 'uget' or 'uput'"},
        {"uget $a0, $WSR", "a.s:1:11: use 'get' or 'put'"},
        {"ld32step $m0, $mzero, $m0+=, 1",
         "a.s:1:23: two operands of this instruction write the same register, $m0"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}

TEST(what_the_context_or_the_device_lacks_is_refused)
{
    static const tc_asm_refused rows[] = {
        {".supervisor\nf32add $a0, $a1, $a2", "a.s:2:1: only a worker can run 'f32add"},
        {"runall $m0, $m1, 0", "a.s:1:1: only the supervisor can run 'runall"},
        {"get $m0, $FP_ICTL", "a.s:1:10: only the supervisor has $FP_ICTL"},
        {".supervisor\n{nop; fnop}", "a.s:2:1: only a worker can co-issue"},
        {"swap8 $a0, $a1", "a.s:1:1: there is no instruction 'swap8 $a, $a' on ipu2; ipu21 has it"},
        {"uget $a0, $FP_SCL", "a.s:1:11: ipu2 has no register $FP_SCL; ipu21 has"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}

TEST(bundles_that_cannot_co_issue_are_refused)
{
    static const tc_asm_refused rows[] = {
        {"{nop; add $m0, $m0, 1}",
         "a.s:1:7: its second half must be an aux instruction, but this 'add' runs on the main"},
        {"{fnop; fnop}", "a.s:1:2: its first half must be a main instruction"},
        {"{fnop; nop}", "a.s:1:2: has its aux instruction first"},
        {"{ld64 $a0:1, $m0, 0; f32add $a1, $a2, $a3}",
         "a.s:1:29: both halves of this bundle write the same register, $a1"},
        {"{ldconst $m0, 1; fnop}", "a.s:1:2: cannot be in a bundle"},
        {"{nop}", "a.s:1:1: only one instruction"},
        {"{nop; fnop; nop}", "a.s:1:13: third instruction"},
        {"{nop\n{fnop}", "a.s:2:1: opens on line 1 is still open"},
        {"nop\n {nop; fnop", "a.s:2:2: never closed"},
        {"nop }", "a.s:1:5: no '{' before it"},
        {"{nop; .word 0; fnop}", "a.s:1:7: cannot stand inside the bundle"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}

TEST(bad_repeat_bodies_are_refused)
{
    static const tc_asm_refused rows[] = {
        {".align 8\nrpt 2, 0\n{nop; fnop}",
         "a.s:2:1: not aligned to 8 bytes; write it as {rpt ...; fnop}"},
        {".align 8\nnop\n{rpt 2, 0; fnop}\n{nop; fnop}", "a.s:3:2: put a 'nop' before the bundle"},
        {"nop\nrpt 2, 0\n{nop; fnop}", "a.s:2:1: write '.align 8'"},
        {".align 8\nnop\nrpt 2, 1\n{nop; fnop}\nnop\nnop",
         "a.s:5:1: is 2 bundles, but this is not a bundle"},
        {".align 8\nnop\nrpt 2, 1\n{nop; fnop}", "a.s:3:1: the section ends sooner"},
        {".align 8\n1: nop\nrpt 2, 0\n{bri 1b; fnop}", "a.s:4:2: 'bri' is a control instruction"},
        {".align 8\nnop\nrpt 2, 0\n{nop; uget $a0, $TAS}",
         "a.s:4:7: 'uget' is a system instruction"},
        {".align 8\nnop\nrpt 2, 256", "a.s:3:8: from 0 to 255"},
        {".align 8\nnop\nrpt 2, 1f\n1:", "a.s:3:8: must be a number"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}

TEST(operands_are_numbered_for_the_simulator)
{
    tc_error err;
    const tc_linked *linked = tc_asm_rig_link(
        "{add $m1, $sp, -2; f16v4mul $a2:3, $a1:B, $a4:5}\nl: brnz $m0, l\nnop\nfnop", "ipu2", NULL,
        &err);
    REQUIRE(linked && linked->n_instructions == 5);
    const tc_linked_instruction *code = linked->instructions;
    CHECK(code[0].starts_bundle && !code[1].starts_bundle);
    CHECK_EQUAL(code[0].operands[1], TC_SP);
    CHECK_EQUAL(code[0].operands[2], 0xfffffffe);
    CHECK_EQUAL(code[1].operands[0], TC_A0 + 2);
    CHECK_EQUAL(code[1].broadcasts[1], TC_BROADCAST_LOWER);
    CHECK_EQUAL(code[2].operands[1], 0x4c008);
    CHECK_EQUAL(code[3].operands[0], 14);
    CHECK_EQUAL(code[4].operands[0], TC_A0 + 13);
}

TEST(ipu21_has_more_instructions_and_ipu1_has_those_of_ipu2)
{
    tc_error err;
    CHECK(tc_asm_rig_link("swap8 $a0, $a1; uget $a0, $FP_SCL", "ipu21", NULL, &err));
    CHECK(!tc_asm_rig_link("swap8 $a0, $a1", "ipu1", NULL, &err));
    const tc_linked *linked = tc_asm_rig_link("swap8 $m0, $m1", "ipu1", NULL, &err);
    CHECK(linked && linked->code_address == 0x40000);
}

TEST(every_pseudo_instruction_names_a_real_one)
{
    for (const tc_asm_pseudo *row = tc_asm_pseudos; row->name; row++) {
        bool is_real = false;
        for (const tc_form_family *const *family = tc_form_families; *family; family++)
            for (size_t i = 0; i < (*family)->n_forms; i++)
                is_real |= strcmp((*family)->forms[i].name, row->real_name) == 0;
        CHECK_THAT(is_real, "'%s' becomes '%s'", row->name, row->real_name);
    }
}
