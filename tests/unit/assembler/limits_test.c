#include "engine/isa/assembler/limits.h"
#include "engine/support/text.h"
#include "tests/unit/assembler/rig.h"

TEST(input_past_a_limit_is_refused)
{
    static const tc_asm_refused rows[] = {
        {".macro m\nm\n.endm\nm", "a.s:2:1: limit of 100 deep"},
        {".macro m\nm\n.endm\nm",
         "a.s:2:1: through 95 more calls; in macro 'm', called at a.s:4:1)"},
        {".rept 262145\n.endr", "a.s:1:7: from 0 to 262144"},
        {".rept -1\n.endr", "a.s:1:7: from 0 to 262144"},
        {".rept 262144\n.rept 262144\n.worker\n.endr\n.endr",
         "a.s:3:1: limit of 1000000 statements"},
        {".macro m x\nm \\x\\x\n.endm\nm a", "a.s:2:1: limit of 64 MiB of text"},
        {".space 1048577", "a.s:1:8: from 0 to 1048576"},
        {".fill 1048576, 8", "a.s:1:1: limit of 1048576 bytes"},
        {".rept 3\n.space 400000\n.endr", "a.s:2:1: limit of 1048576 bytes"},
        {".p2align 16", "a.s:1:10: from 0 to 15"},
        {"a = b + 1\nb = a + 1", "a.s:2:1: is a symbol defined by way of itself?"},
    };
    tc_asm_rig_refuse(rows, TC_COUNT(rows), NULL);
}

static bool assembles(const char *start, const char *repeated, size_t count, const char *end,
                      const char *error)
{
    tc_text text = {0};
    tc_text_puts(&text, start);
    for (size_t i = 0; i < count; i++)
        for (const char *c = repeated; *c; c++)
            if (*c == 'N')
                tc_text_printf(&text, "%zu", i);
            else
                tc_text_append(&text, c, 1);
    tc_text_puts(&text, end);
    tc_error err;
    const bool is_accepted = tc_asm_rig_link(tc_text_string(&text), "ipu2", NULL, &err);
    tc_text_free(&text);
    if (!is_accepted)
        CHECK_CONTAINS(err.msg, error);
    return is_accepted;
}

TEST(each_limit_is_where_it_is_stated)
{
    for (size_t over = 0; over < 2; over++) {
        CHECK_EQUAL(assembles(".byte ", "+", TC_ASM_EXPRESSION_DEPTH_MAX + over, "0", "256 levels"),
                    !over);
        CHECK_EQUAL(
            assembles(".macro m", " pN", TC_ASM_PARAMETERS_MAX + over, "\n.endm", "64 parameters"),
            !over);
        CHECK_EQUAL(assembles("", "1:\n", TC_ASM_STATEMENTS_MAX + over, "", "1000000 statements"),
                    !over);
        CHECK_EQUAL(assembles(".macro m\n.if n\nn = n - 1\nm\n.endif\n.endm\nn = -1", "+1",
                              TC_ASM_NESTING_MAX + over, "\nm", "100 deep"),
                    !over);
    }
    CHECK(!assembles(".byte ", "(", 1000000, "", "256 levels"));
    CHECK(!assembles("l: .int l", "+1", 100000, "", "256 levels"));
}

TEST(a_nul_byte_is_refused_at_its_place)
{
    tc_arena arena = {0};
    tc_error err;
    CHECK(!tc_assemble("nop\nno\0p", 8, "a.s", tc_device_find("ipu2"), &arena, &err));
    CHECK(err.line == 2 && err.col == 3);
    CHECK_CONTAINS(err.msg, "NUL byte");
    tc_arena_free(&arena);
}
