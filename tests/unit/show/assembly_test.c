/* Tests what `show` says of histories that a real run would take long to make. */
#include "tests/unit/test.h"
#include "tests/unit/trace/assembly_sample.h"
#include "tools/show/show.h"

#include <stdlib.h>

static const char *const code[] = {"ld32 $m0, $m1, $mzero, 0", "exitz $mzero"};

static void check_printed(const assembly_sample *s, const char *part)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    REQUIRE(out);
    tc_show_instructions(out, &s->base.record);
    fclose(out);
    CHECK_CONTAINS(text, part);
    free(text);
}

TEST(unknown_bits_hide_their_digits)
{
    static assembly_sample s;
    assembly_sample_make(&s, code, "ab");
    s.writes[0] = (tc_register_write){17, 0x12345678, 0xff000010};
    check_printed(&s, "0  k.S:1  ld32 $m0, $m1, $mzero, 0  $a1=0x??3456?8\n");
    check_printed(&s, "A ? is a digit");
}

TEST(what_a_trace_left_out_is_said)
{
    static assembly_sample s;
    assembly_sample_make(&s, code, "ab");
    s.profile.n_vertices = 9;
    check_printed(&s, "keeps 1 of the 9 vertices that ran.\nTo keep every instruction");
    tc_issued *most = calloc(TC_HISTORY_MAX, sizeof *most);
    REQUIRE(most);
    s.histories[0] = (tc_history){0, TC_HISTORY_MAX + 1, TC_HISTORY_MAX, most};
    check_printed(&s, "The list is cut: a trace keeps at most 1048576 instructions");
    free(most);
}
