#include "tests/unit/assembler/rig.h"

TEST(an_entry_keeps_the_sections_that_it_needs)
{
    static const tc_asm_accepted rows[] = {
        {".section .text.g\ng: nop\n.section .text.f\nf: exitz $mzero", "exitz $mzero"},
        {"f: call $lr, g\nexitz $mzero\n====\n.global g\ng: br $lr\n.section .text.h\nh: nop",
         "call $m10, g; exitz $mzero; br $m10"},
        {"f: setzi $m0, t\nexitz $mzero\n.section .rodata\nt: .int g + 4, t\n.section .text.g\ng: "
         "nop; nop\n.data\n.byte 1",
         "setzi $m0, t; exitz $mzero; nop; nop | 0cc0040000000500"},
        {"f: setzi $m0, g\n.section .text.g\ng: nop", "setzi $m0, g; (padding); nop"},
        {".global f\n.set f, g\ng: exitz $mzero", "exitz $mzero"},
        {"f: nop\n====\n.global f\nf: fnop", "fnop"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), "f");
}

TEST(symbols_bind_across_files)
{
    static const tc_asm_accepted rows[] = {
        {".data\n.int g\n====\n.global g\ng = 7", "| 07000000"},
        {".data\n.weak g\n.int g\ng: .byte 1\n====\n.global g\n.data\ng: .byte 2",
         "| 0800050001 | 02"},
        {".data\n.weak g\n.int g", "| 00000000"},
        {".data\n.int c\n.comm c, 1\n====\n.comm c, 2", "| 08000500 | 00 | 0000"},
        {".data\nl: .int l\n====\n.data\nl: .int l", "| 00000500 | 04000500"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), NULL);
}

TEST(what_the_entry_cannot_reach_is_left_alone)
{
    static const tc_asm_accepted rows[] = {
        {"f: exitz $mzero\ng: bri missing", "exitz $mzero; bri missing"},
        {"f: {bri 1f; fnop}\nbri missing\n1: exitz $mzero",
         "{bri 1f; fnop}; bri missing; exitz $mzero"},
        {"f: setzi $m0, t\nexitz $mzero\n.data\nt: .byte 1\nu: .int missing",
         "setzi $m0, t; exitz $mzero | 0100000000"},
    };
    tc_asm_rig_accept(rows, TC_COUNT(rows), "f");
}

TEST(what_the_entry_can_reach_must_exist)
{
    static const tc_asm_refused rows[] = {
        {"f: brz $m0, 1f\nexitz $mzero\n1: bri missing",
         "a.s:3:8: undefined symbol 'missing'; define it"},
        {"f: call $lr, g\nbri missing\ng: br $lr", "a.s:2:5: undefined symbol 'missing'"},
        {"f: setzi $m0, g\nexitz $mzero\ng: bri missing", "a.s:3:8: undefined symbol 'missing'"},
        {"f: {bri f; setzi $a0, missing}", "a.s:1:23: undefined symbol 'missing'"},
        {"f: setzi $m0, t\nexitz $mzero\n.data\nt: .int f, missing",
         "a.s:4:12: undefined symbol 'missing'"},
        {"f: setzi $m0, t\nbr $m0\nt: .int missing", "a.s:3:9: undefined symbol 'missing'"},
        {"f: bri looop\nloop: nop", "a.s:1:8: did you mean 'loop'?"},
        {"f: bri g\n====\ng: nop", "a.s:1:8: b.s defines it, but not as '.global'"},
        {"f: call $lr, _Z1gv", "a.s:1:14: it names a C++ function"},
        {".global fa, ga, fgh, fghi\nfghi: fgh: ga: fa: l: nop",
         "spec.yaml:7:12: no symbol 'f'; the nearest are 'fa', 'ga', 'fgh'"},
        {"", "spec.yaml:7:12: it defines none at all"},
        {".data\nf: .int 0", "spec.yaml:7:12: is not at an instruction"},
        {"f: nop\n====\nf: nop", "spec.yaml:7:12: both a.s and b.s define"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), "f");
}

TEST(what_cannot_be_linked_is_refused)
{
    static const tc_asm_refused rows[] = {
        {".global g\ng: nop\n====\n.global g\n g: nop",
         "b.s:2:2: 'g' is already defined, at a.s:2"},
        {"bri .Lmissing", "a.s:1:5: undefined symbol '.Lmissing'"},
        {".data\nl: .short l", "a.s:2:11: does not fit in 2 bytes"},
        {".space 208 * 1024\n.section .text.more\nnop",
         "a.s:3:1: does not fit in the 208 KiB of region 0"},
        {"nop\n.bss\n.space 608 * 1024 + 1", "a.s:3:1: do not fit in the 624 KiB"},
        {"f: nop\nDEF_STACK_USAGE 8 g", "a.s:2:1: the stack of 'g', but the file has no label"},
        {"f: nop\nDEF_STACK_USAGE SIZE f", "a.s:2:1: 'SIZE' is not defined"},
        {"f: nop\nDEF_STACK_USAGE -8 f", "a.s:2:1: must be from 0 to"},
        {"f: nop\nDEF_STACK_USAGE 8", "a.s:2:18: expected a size in bytes, and then"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}

TEST(data_starts_in_an_element_that_no_fetch_reaches)
{
    static const struct {
        const char *text;
        uint32_t address;
    } rows[] = {
        {"nop\n.data\n.byte 1", 0x50000},
        {".space 16384 - 64\n.data\n.byte 1", 0x50000},
        {".space 16384 - 60\n.data\n.byte 1", 0x54000},
        {".space 208 * 1024\n.data\n.byte 1", 0x80000},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_error err;
        const tc_linked *linked = tc_asm_rig_link(rows[i].text, "ipu2", NULL, &err);
        REQUIRE(linked && linked->n_segments);
        CHECK_EQUAL(linked->segments[linked->n_segments - 1].address, rows[i].address);
        CHECK_EQUAL(linked->end_address, rows[i].address + 1);
    }
}

TEST(a_section_is_writable_by_its_name_or_its_flags)
{
    tc_error err;
    const tc_linked *linked = tc_asm_rig_link(".section .rodata.x\n.byte 1\n.section .data.x, "
                                              "\"a\"\n.byte 1\n.section y, \"aw\"\n.byte 1",
                                              "ipu2", NULL, &err);
    REQUIRE(linked && linked->n_segments == 3);
    CHECK(!linked->segments[0].is_writable);
    CHECK(linked->segments[1].is_writable && linked->segments[2].is_writable);
}

TEST(an_entry_has_a_context_and_its_code_has_places)
{
    tc_error err;
    const tc_linked *linked = tc_asm_rig_link(
        ".macro m\n  br $lr\n.endm\nw: exitz $m0\n.supervisor\nf: m", "ipu2", "f", &err);
    REQUIRE(linked && linked->n_symbols == 2);
    CHECK(!linked->symbols[0].is_supervisor && linked->entry->is_supervisor);
    CHECK_EQUAL(linked->entry->address, 0x4c004);
    const tc_code_place *place = &linked->instructions[1].place;
    CHECK(place->at.line == 2 && place->at.col == 3);
    CHECK_TEXT(place->macro, "m");
    CHECK(place->caller->at.line == 6 && place->caller->at.col == 4 && !place->caller->caller);
}

TEST(a_stack_size_includes_the_deepest_chain_of_callees)
{
#define CALLEES                                                           \
    "\n.section .text.g\ng: call $lr, h\nbr $lr\nDEF_STACK_SIZE_OWN 16 g" \
    "\n.section .text.h\nh: br $lr\nDEF_STACK_USAGE 32 .text.h\n"
    static const struct {
        const char *text;
        uint32_t size_bytes;
    } rows[] = {
        {"f: nop", TC_STACK_UNDECLARED},
        {"DEF_STACK_USAGE 8 e\ne: nop\nf: nop", TC_STACK_UNDECLARED},
        {"DEF_STACK_USAGE (N + 4) f\nf: nop\nN = 4", 8},
        {"DEF_STACK_USAGE 8, .text\nnop\nf: nop", 8},
        {"DEF_STACK_USAGE 8 .text\nDEF_STACK_USAGE 0 f\nnop\nf: nop", 0},
        {"DEF_STACK_USAGE 8 f\nf: call $lr, g" CALLEES, 8},
        {"DEF_STACK_SIZE_OWN 8 f\nf: call $lr, h\ncall $lr, g" CALLEES, 56},
        {"DEF_STACK_SIZE_OWN 8 f\nf: bri u\n.section .text.u\nu: bri h" CALLEES, 40},
        {"DEF_STACK_SIZE_OWN 8 f\n.supervisor\nf: setzi $m0, g\n.worker" CALLEES, 8},
        {"DEF_STACK_SIZE_OWN 8 f\nDEF_STACK_SIZE_OWN 4 e\nf: bri e\ne: bri f", 12},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_error err = {0};
        const tc_linked *linked = tc_asm_rig_link(rows[i].text, "ipu2", "f", &err);
        CHECK_THAT(linked && linked->entry->stack_bytes == rows[i].size_bytes, "%s\ngave %u %s",
                   rows[i].text, linked ? linked->entry->stack_bytes : 0, err.msg);
    }
}
