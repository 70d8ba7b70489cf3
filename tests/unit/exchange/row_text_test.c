/* Words become text and text becomes words again, exactly. */
#include "engine/exchange/explain.h"
#include "engine/exchange/row_text.h"
#include "engine/support/random.h"
#include "engine/support/text.h"
#include "tests/unit/test.h"

#include <stdlib.h>
#include <string.h>

enum { ROW_WORDS = 24 };

static bool read_text(const char *text, tc_arena *arena, tc_row_reader *reader, tc_error *err)
{
    *reader = (tc_row_reader){.arena = arena};
    return tc_row_read_lines(reader, text, text + strlen(text), (tc_loc){"row.txt", 1, 1}, 1,
                             err) &&
           tc_row_finish(reader, err);
}

/* An instruction with random operands, such a one with a bit flipped, or any word at all. */
static uint32_t random_word(tc_random *random)
{
    const tc_row_form *form = &tc_row_forms[tc_random_below(random, TC_ROW_FORM_COUNT)];
    const uint32_t any = (uint32_t)tc_random_next(random), kind = tc_random_below(random, 6);
    const uint32_t operands = kind == 0 ? 0 : kind == 1 ? UINT32_MAX : any;
    const uint32_t word = form->opcode | (operands & ~form->mask);
    return kind == 2 ? any : kind == 3 ? word ^ 1U << tc_random_below(random, 32) : word;
}

static const char *spell_row(const uint32_t *words, size_t n_words, tc_arena *arena)
{
    tc_text all = {0};
    for (size_t i = 0; i < n_words;) {
        tc_instruction_text one;
        i += tc_instruction_spell(words + i, n_words - i, &one);
        tc_text_printf(&all, "%s\n", one.text);
    }
    return tc_text_take(&all, arena);
}

static void require_words(const char *text, const uint32_t *words, size_t n_words, tc_arena *arena,
                          tc_row_reader *reader)
{
    tc_error err = {0};
    const bool is_same = read_text(text, arena, reader, &err) && reader->n_words == n_words &&
                         (!n_words || memcmp(reader->words, words, 4 * n_words) == 0);
    CHECK_THAT(is_same, "line %u: %s\n%s", err.line, err.msg, text);
    REQUIRE(is_same);
}

static size_t random_row(tc_random *random, uint32_t *words)
{
    const size_t n_words = 1 + tc_random_below(random, ROW_WORDS);
    for (size_t i = 0; i < n_words; i++)
        words[i] = random_word(random);
    return n_words;
}

TEST(random_rows_become_text_and_the_same_words_and_the_same_text)
{
    tc_random random = {31};
    tc_arena arena = {0};
    for (size_t i = 0; i < 10000; i++) {
        uint32_t words[ROW_WORDS];
        const size_t n_words = random_row(&random, words);
        tc_row_reader reader;
        tc_arena_reset(&arena);
        const char *text = spell_row(words, n_words, &arena);
        require_words(text, words, n_words, &arena, &reader);
        CHECK_TEXT(spell_row(reader.words, reader.n_words, &arena), text);
    }
    tc_arena_free(&arena);
}

static char *explain(const char *text, tc_arena *arena)
{
    char *listing = NULL;
    size_t size_bytes;
    tc_error err;
    FILE *out = open_memstream(&listing, &size_bytes);
    const tc_plan_file *plan = tc_plan_file_scan("row.txt", text, strlen(text), arena, &err);
    REQUIRE(out && plan && tc_explain_plan(plan, out, &err));
    fclose(out);
    return listing;
}

TEST(the_listing_of_a_random_row_reads_back_as_that_row)
{
    tc_random random = {32};
    tc_arena arena = {0};
    for (size_t i = 0; i < 3000; i++) {
        uint32_t words[ROW_WORDS];
        const size_t n_words = random_row(&random, words);
        if (i % 8 == 0) {
            words[0] = tc_random_below(&random, 8);
            words[1] = 0x41800003;
        }
        tc_row_reader reader;
        tc_arena_reset(&arena);
        char *listing = explain(spell_row(words, n_words, &arena), &arena);
        require_words(listing, words, n_words, &arena, &reader);
        free(listing);
    }
    tc_arena_free(&arena);
}

TEST(only_a_word_that_no_instruction_gives_is_spelt_as_a_directive)
{
    static const uint32_t words[] = {0, 0x70102000, 0x70101000, 0x43a00001, 0xf0000000};
    tc_arena arena = {0};
    CHECK_TEXT(spell_row(words, TC_COUNT(words), &arena),
               ".word 0x00000000\n.word 0x70102000\nsendpic 0, mux 0x1000\n.word 0x43a00001\n"
               ".word 0xf0000000\n");
    tc_arena_free(&arena);
}

TEST(text_is_taken_as_people_write_it)
{
    static const uint32_t words[] = {0x41800003, 0x6402864a, 0x43a00000};
    static const char *const texts[] = {
        "sync 3\ndelayxpic 10, mux 0x64a\nbr $m10",
        "\xef\xbb\xbf SYNC\t3\r\n\r\n  DelayXpic 010 ,MUX 1610\rBR $M10\r\n",
        "sync 3; delayxpic 0xa,\xc2\xa0mux 0X64A;; br $m10;",
        "# a title; delay 1\nsync 3 // one\n0x6402864a -- two\n/* delay 1\n*/ br $m10 /* three */",
        "{0x41800003, 0x6402864A,\n 0x43a00000};",
        ".word 0x41800003\n0x6402864a\n0x43a00000 br $m10",
        "sync 3\n1  delayxpic 10, mux 0x64a  cycles 1..11: waits; more\nbr $m10",
    };
    tc_arena arena = {0};
    for (size_t i = 0; i < TC_COUNT(texts); i++)
        require_words(texts[i], words, TC_COUNT(words), &arena, &(tc_row_reader){0});
    tc_arena_free(&arena);
}

TEST(an_error_says_where_and_what_would_be_right)
{
    static const struct {
        const char *text;
        unsigned line, col;
        const char *message;
    } rows[] = {
        {"sync 3\r\n  dealy 4", 2, 3, "did you mean 'delay'?"},
        {"sync 3; wait for it", 1, 9, "write sync, sans, br, delay, delaypic, delayxpic, send,"},
        {"@", 1, 1, "'@' is not an exchange instruction"},
        {"send 64, 0, 1", 1, 6,
         "operand n of send cannot be '64'; give a whole number from 0 to 63"},
        {"send 1, 0x60000, 1", 1, 9, "to 262143 (0x3ffff), which counts words and not bytes"},
        {"send 1, 0, 8", 1, 12, "direction of send cannot be '8'; give a whole number from 0 to 7"},
        {"send 1, , 1", 1, 9, "address of send cannot be ''"},
        {"sendoff 1, 1024, 1", 1, 12, "from -1024 to 1023"},
        {"delay -1", 1, 7, "from 0 to 524287"},
        {"delay 99999999999999999999", 1, 7, "from 0 to 524287"},
        {"delay 3 cycles ; delay 4", 1, 7, "cannot be '3 cycles'"},
        {"delayxpic 1, muxpair 0x2000", 1, 22, "the muxpair of delayxpic"},
        {".word 0x100000000", 1, 7, "to 4294967295"},
        {"delay", 1, 1, "takes 1 operand, not 0; write 'delay n'"},
        {"send 1, 0, 1,", 1, 1, "not 4; write 'send n, ADDRESS, DIRECTION'"},
        {"sendpicp 1, 2, 3, 4, 5, 6, 7", 1, 1, "takes 5 operands, not 7"},
        {"delaypic 1, mux 3", 1, 13, "write 'delaypic n, pointer P'"},
        {"sendpic 1, 3", 1, 12, "'sendpic n, mux X' or 'sendpic n, pointer P'"},
        {"br $m9", 1, 4, "write 'br $m10'"},
        {"sync 3 delay 4", 1, 1, "another instruction follows this sync"},
        {"0x1 41800003", 1, 5, "'41800003' is not a word"},
        {"0x123456789", 1, 1, "1 to 8 hex digits"},
        {"  1  0x40a00086  delay 133", 1, 6, "is 0x40a00086, but its instruction gives 0x40a00085"},
        {"sendpicp 0, 0, 0, mux 0, pointer 1\n 1 0x2 (its second word)", 2, 4, "gives 0x00000001"},
        {"sync 3\n 1 0x2 (its second word)", 2, 8, "no sendpicp stands before"},
        {"sync 3 /* one\ndelay 1", 1, 8, "comment has no end"},
    };
    tc_arena arena = {0};
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_error err = {0};
        CHECK(!read_text(rows[i].text, &arena, &(tc_row_reader){0}, &err));
        CHECK_CONTAINS(err.msg, rows[i].message);
        CHECK_THAT(err.line == rows[i].line && err.col == rows[i].col, "%s: at %u:%u", rows[i].text,
                   err.line, err.col);
    }
    tc_arena_free(&arena);
}

TEST(the_longest_row_fills_the_memory_that_holds_code)
{
    const tc_device *device = tc_device_find("ipu2");
    CHECK_EQUAL(4 * TC_ROW_WORDS_MAX, device->interleaved_address - device->first_address);
}
