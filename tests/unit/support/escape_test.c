/* Tests that users' text stays text in each place where it is written. */
#include "engine/support/escape.h"
#include "tests/unit/test.h"

TEST(text_stays_text)
{
    static const struct {
        void (*escape)(tc_text *, const char *);
        const char *text, *expected;
    } rows[] = {
        {tc_escape_json, "a\"b\\c\n", "\"a\\\"b\\\\c\\u000a\""},
        {tc_escape_json, "</script>", "\"\\u003c/script>\""},
        {tc_escape_json, "\xc3\xa9\xff\xed\xa0\x80", "\"\xc3\xa9\\ufffd\\ufffd\\ufffd\\ufffd\""},
        {tc_escape_xml, "<a b='c'>&\"\n", "&lt;a b=&#39;c&#39;&gt;&amp;&quot;&#10;"},
        {tc_escape_xml, "\x01\xef\xbf\xbf\xc3", "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd"},
        {tc_escape_shell, "cast/t/a=1,b=2+3", "cast/t/a=1,b=2+3"},
        {tc_escape_shell, "it's $(x)", "'it'\\''s $(x)'"},
        {tc_escape_shell, "", "''"},
        {tc_escape_id, "a b/\xc3\xa9%_.+-", "a%20b%2F%C3%A9%25_.+-"},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_text out = {0};
        rows[i].escape(&out, rows[i].text);
        CHECK_TEXT(tc_text_string(&out), rows[i].expected);
        tc_text_free(&out);
    }
}

TEST(control_characters_never_reach_the_terminal)
{
    char printed[64] = "";
    FILE *out = fmemopen(printed, sizeof printed, "w");
    REQUIRE(out);
    tc_print(out, "%s\n", "\x1b[2J\r\xc2\x9b\x9b\xc3\xa9");
    fclose(out);
    CHECK_TEXT(printed, "\\x1b[2J\\x0d\\xc2\\x9b\\x9b\xc3\xa9\n");
}
