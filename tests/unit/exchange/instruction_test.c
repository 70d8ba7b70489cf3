#include "engine/exchange/instruction.h"
#include "tests/unit/test.h"

TEST(every_form_decodes_and_encodes_again)
{
    static const struct {
        uint32_t words[2];
        const char *text;
        uint32_t cycles;
    } rows[] = {
        {{0x41800003}, "sync 3", 0},
        {{0x40c00000}, "sans 0", 0},
        {{0x43a00000}, "br $m10", 0},
        {{0x40a7ffff}, "delay 524287", 524288},
        {{0x61994000}, "delaypic 51, pointer 0x14000", 52},
        {{0x67ffc640}, "delayxpic 4095, mux 0x640", 4096},
        {{0x7fea0002}, "send 63, 0x14000, 2", 64},
        {{0x766fc001}, "sendoff 4083, 0, 1", 4084},
        {{0x70300640}, "sendpic 1, mux 0x640", 2},
        {{0x70395000}, "sendpic 1, pointer 0x15000", 2},
        {{0xf6600000, 0x03014048}, "sendpicp 51, 0, 0, mux 0xc0, pointer 0x14048", 52},
        {{0x78000016}, "send 0, 2, 6", 1},
        {{0x70003ff9}, "sendoff 0, -1, 1", 1},
        {{0x70001ffd}, "sendoff 0, 1023, 5", 1},
        {{0x600c0002}, "delaypic 1, format 2", 2},
        {{0x64006082}, "delayxpic 1, muxpair 0x82", 2},
        {{0x70140640}, "sendpic 0, muxpair 0x640", 1},
        {{0x701c0001}, "sendpic 0, format 1", 1},
        {{0xf8000004, 0x80040002}, "sendpicp 0, 0, 4, muxpair 1, format 2", 1},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        const tc_instruction it = tc_instruction_decode(rows[i].words[0], rows[i].words[1]);
        uint32_t again[2] = {0};
        tc_instruction_encode(&it, again);
        CHECK_TEXT(tc_instruction_format(&it).text, rows[i].text);
        CHECK_EQUAL(tc_instruction_cycles(&it), rows[i].cycles);
        CHECK_EQUAL(again[0], rows[i].words[0]);
        CHECK_EQUAL(again[1], rows[i].words[1]);
    }
}

TEST(other_words_are_no_instructions)
{
    static const uint32_t words[] = {0, 1, 0x43a00001, 0x41800100, 0x40a80000, 0x68000000};
    for (size_t i = 0; i < TC_COUNT(words); i++)
        CHECK_EQUAL(tc_instruction_decode(words[i], 0).op, TC_OP_NONE);
}
