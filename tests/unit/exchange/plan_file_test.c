#include "engine/exchange/plan_file.h"
#include "tests/unit/test.h"

#include <string.h>

#define EIGHT "0x2 0x3 0x4 0x5 0x6 0x7 0x8 0xabcdef09"
#define NINE "0x1 " EIGHT
#define OTHERS "0x9 " EIGHT

static bool read_bytes(const char *bytes, size_t size_bytes, tc_plan_row *row, tc_error *err)
{
    tc_arena arena = {0};
    const tc_plan_file *plan = tc_plan_file_scan("p.txt", bytes, size_bytes, &arena, err);
    const bool ok = plan && tc_plan_file_row(plan, TC_SENDER, 10, row, err);
    tc_arena_free(&arena);
    return ok;
}

TEST(rows_are_taken_as_people_save_them)
{
    static const char *const texts[] = {
        "sender 10: " NINE,
        "row0:" NINE "\n",
        "\xef\xbb\xbfsender 10: " NINE "\r\n",
        "A title\r\r\t  Sender  010 : " NINE "\r",
        "sender 10: [0X1, 0x2,0x3, 0x4, 0x5, 0x6, 0x7, 0x00000008, 0XABCDEF09],",
        "sender 10: {" NINE "}; // was 0x5",
        "sender\xc2\xa0"
        "10: " NINE "# 0x10 0x11",
        "sender 10: " OTHERS "\nsender 10: " NINE,
        "sender 10: " OTHERS "\nrow0: " NINE,
        "row0: " OTHERS "\nsender 10: " NINE,
        "sender 10: " NINE "\nsender 1: 0x1\nsender 100: no\nreceiver 10: 0x1\nrow1: 0x1\n"
        "# sender 10: 0x1\nsender 4294967306: 0x1\nsender 10 is physical 320\nrow00: 0x1",
        "sender 10: " NINE "\n/* old\nsender 10: " OTHERS "\nsender 10 0x1 0x2\n*/",
        "sender 10: " NINE " /* old\r\nsender 10: " OTHERS " */\r\n",
        "sender 10: {" NINE "}; /* old\nrow0: " OTHERS "\n*/",
        "sender 10: " NINE "\n/* a */ /*/\nsender 10: " OTHERS "\n# */",
        "sender 10: " OTHERS "\n/* new\n*/ sender 10: " NINE,
        "sender 10: " OTHERS "\n/* new */ sender /* tile */ 10: 0x1 /* sync */ " EIGHT,
        "sender 10: " NINE " /* was */ 0x5",
        "sender 10: " OTHERS "\n# /* no block\nsender 10: " NINE "\n/* end */",
        "sender 10: " OTHERS "\nFrom plans/*.txt\nsender 10: " NINE "\n/* end */",
        "/* a remark without an end\nsender 10: " NINE " /* another",
        "sender 10\nSender 10 (0x140)\nsender 10 0x140 is its id\nsender 10: " NINE,
        "sender 10: " NINE "\nsender 11 " OTHERS,
        "sender 10: " NINE " ; sync 3\ndelay 4",
        "sender 10: .word 1; " EIGHT,
        "sender 10: 0x1 /* old\ndelay 1 */\n\n0x2 0x3 0x4 0x5 0x6 0x7\nbr $m10\n0xabcdef09\nA "
        "title",
    };
    for (size_t i = 0; i < TC_COUNT(texts); i++) {
        tc_plan_row row = {{0}};
        tc_error err = {0};
        CHECK_THAT(read_bytes(texts[i], strlen(texts[i]), &row, &err), "%zu: %s", i, err.msg);
        CHECK_THAT(row.words[0] == 1 && row.words[8] == 0xabcdef09, "text %zu", i);
    }
}

TEST(utf16_is_refused_by_name)
{
    static const char wide[] = "\xff\xfer\0o\0w\0";
    tc_plan_row row;
    tc_error err = {0};
    CHECK(!read_bytes(wide, sizeof wide - 1, &row, &err));
    CHECK_CONTAINS(err.msg, "UTF-16");
}

TEST(errors_name_the_line_or_the_tiles)
{
    static const struct {
        const char *text;
        unsigned line, col;
        const char *message;
    } rows[] = {
        {"\r\nsender 10: " EIGHT, 2, 1, "line 2 has 8 words"},
        {"row0: " NINE " 0x0", 1, 1, "has 10 words"},
        {"sender 10:\n" NINE, 1, 1, "has 0 words"},
        {"sender 10: 0x1\nsender 10: " NINE, 1, 1, "has 1 word;"},
        {"sender 10: 0x123456789 " EIGHT, 1, 12, "9 hex digits"},
        {"sender 10: 41800003 " EIGHT, 1, 12, "'41800003', which is not a word"},
        {"sender 10: 0x12g4 " EIGHT, 1, 12, "'0x12g4', which is not a word"},
        {"sender 10: 0x " EIGHT, 1, 12, "'0x', which is not a word"},
        {"sender 10: " NINE "\nsender 10 " OTHERS, 2, 11, "line 2 lacks its colon"},
        {"sender 10 " OTHERS "\nsender 10: " NINE, 1, 11, "lacks its colon"},
        {"sender 10: " NINE "\r\nROW0\t[" OTHERS "]", 2, 6, "lacks its colon"},
        {"sender 10: " NINE "\nsender 10 = " OTHERS, 2, 11, "lacks its colon"},
        {"sender 10: " NINE "\nsender 10; " OTHERS, 2, 10, "lacks its colon"},
        {"sender 10: " NINE "\nsender 10 0x1", 2, 11, "lacks its colon"},
        {"sender 10: " NINE "\nsender 10 41800003 40a00086", 2, 11, "lacks its colon"},
        {"sender 10: " NINE "\n  /* old\nsender 10: " OTHERS, 2, 3, "line 3 would replace line 1"},
        {"/*\nsender 10: " NINE "\n*/", 0, 0, "no line starts with 'sender 10:'"},
        {"sender 7: " NINE "\nsender 3: " NINE "\nreceiver 9: " NINE, 0, 0,
         "rows for sender 3, 7, and for receiver 9"},
        {"sender 10: snyc 3", 1, 12, "did you mean 'sync'?"},
        {"sender 10:\r\n sync 3\r\n A title\r\n br $m10", 3, 2, "'A' is not an exchange"},
        {"sender 10: sync 3\n" NINE, 1, 1, "has 10 words; a lookup's row has at most 9"},
        {"sender 10: sync 3 /* a\ndelay 1", 1, 19, "comment has no end"},
        {"", 0, 0, "no line starts with 'sender 10:' or 'row0:'"},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_plan_row row;
        tc_error err = {0};
        CHECK(!read_bytes(rows[i].text, strlen(rows[i].text), &row, &err));
        CHECK_CONTAINS(err.msg, rows[i].message);
        CHECK_EQUAL(err.line, rows[i].line);
        CHECK_EQUAL(err.col, rows[i].col);
    }
}
