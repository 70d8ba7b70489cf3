/* Tests the JSON writer against documents that are spelt out in full. */
#include "engine/support/json.h"
#include "tests/unit/test.h"

#include <string.h>

static tc_text text;

static tc_json start(void)
{
    tc_text_free(&text);
    return (tc_json){.text = &text};
}

TEST(commas_and_brackets_follow_the_nesting)
{
    tc_json json = start();
    tc_json_open_object(&json, NULL);
    tc_json_open_array(&json, "empty");
    tc_json_close(&json);
    tc_json_open_array(&json, "values");
    tc_json_signed(&json, NULL, INT64_MIN);
    tc_json_unsigned(&json, NULL, UINT64_MAX);
    tc_json_open_object(&json, NULL);
    tc_json_close(&json);
    tc_json_string(&json, NULL, "[");
    tc_json_string(&json, NULL, NULL);
    tc_json_close(&json);
    tc_json_bool(&json, "yes", true);
    tc_json_bool(&json, "no", false);
    tc_json_close(&json);
    CHECK_TEXT(text.bytes,
               "{\"empty\":[],\"values\":[-9223372036854775808,18446744073709551615,{},\"[\",null],"
               "\"yes\":true,\"no\":false}");
}

TEST(the_deepest_nesting_closes_in_order)
{
    tc_json json = start();
    tc_json_open_object(&json, NULL);
    for (int i = 1; i < TC_JSON_DEPTH_MAX; i++)
        tc_json_open_array(&json, i == 1 ? "a" : NULL);
    for (int i = 0; i < TC_JSON_DEPTH_MAX; i++)
        tc_json_close(&json);
    CHECK_TEXT(strchr(text.bytes, ']') + TC_JSON_DEPTH_MAX - 2, "]}");
}

TEST(keys_and_formatted_strings_are_escaped)
{
    for (int keeps = 0; keeps < 2; keeps++) {
        tc_json json = start();
        json.keeps_less_than = keeps;
        tc_json_open_object(&json, NULL);
        tc_json_format(&json, "<\"", "%s:%d", "</a>\n", 7);
        tc_json_close(&json);
        CHECK_TEXT(text.bytes, keeps ? "{\"<\\\"\":\"</a>\\u000a:7\"}"
                                     : "{\"\\u003c\\\"\":\"\\u003c/a>\\u000a:7\"}");
    }
}

TEST(an_unknown_value_leaves_its_key_out)
{
    tc_json json = start();
    tc_json_open_object(&json, NULL);
    tc_json_string_if_known(&json, "a", NULL);
    tc_json_number_if_known(&json, "b", 0);
    tc_json_number_if_known(&json, "c", -1);
    tc_json_string_if_known(&json, "d", "");
    tc_json_close(&json);
    CHECK_TEXT(text.bytes, "{\"b\":0,\"d\":\"\"}");
}

TEST(a_line_break_follows_the_comma)
{
    tc_json json = start();
    tc_json_open_array(&json, NULL);
    for (int i = 0; i < 2; i++) {
        tc_json_break_line(&json);
        tc_json_signed(&json, NULL, i);
    }
    tc_json_signed(&json, NULL, 2);
    tc_json_break_line(&json);
    tc_json_close(&json);
    tc_json_end(&json);
    tc_json_null(&json, NULL);
    CHECK_TEXT(text.bytes, "[\n0,\n1,2\n]\nnull");
}

TEST(the_text_may_be_emptied_midway)
{
    tc_json json = start();
    tc_json_open_array(&json, NULL);
    tc_json_signed(&json, NULL, 1);
    tc_text_truncate(&text, 0);
    tc_json_signed(&json, NULL, 2);
    tc_json_close(&json);
    CHECK_TEXT(text.bytes, ",2]");
}

TEST(lists_are_gathered_apart_and_copied_in)
{
    tc_text list = {0};
    for (int i = 0; i < 2; i++) {
        tc_json adder = tc_json_extend_list(&list);
        tc_json_signed(&adder, NULL, i);
    }
    tc_json json = start();
    tc_json_open_array(&json, NULL);
    tc_json_copy_list(&json, &(tc_text){0});
    tc_json_copy_list(&json, &list);
    tc_json_copy_list(&json, &(tc_text){0});
    tc_json_copy_list(&json, &list);
    tc_json_close(&json);
    CHECK_TEXT(text.bytes, "[0,1,0,1]");
    CHECK(!text.failed);
    tc_json_copy_list(&json, &(tc_text){.failed = true});
    CHECK(text.failed);
    tc_text_free(&list);
}

TEST(rewinding_forgets_commas_and_open_brackets)
{
    tc_json json = start();
    tc_json_open_array(&json, NULL);
    const tc_json_mark mark = tc_json_mark_here(&json);
    tc_json_open_object(&json, NULL);
    tc_json_null(&json, "a");
    tc_json_rewind(&json, mark);
    tc_json_signed(&json, NULL, 1);
    tc_json_close(&json);
    CHECK_TEXT(text.bytes, "[1]");
}
