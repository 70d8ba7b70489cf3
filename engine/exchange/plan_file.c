/* Parses a plan file in two passes. The first only finds the labelled lines, so a damaged line is
 * an error only when its tile's row is asked for. */
#include "engine/exchange/plan_file.h"

#include "engine/exchange/plan_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { TILES_LISTED = 12 };

const char *const tc_party_names[2] = {"sender", "receiver"};
static const char *const row_labels[2] = {"row0", "row1"};

/* Whether what follows a label is a row that lacks its colon. A title may quote one number. */
static bool looks_like_row(const char *at, const char *end)
{
    const bool starts_with_word = isxdigit((unsigned char)*at);
    at += strspn(at, "=;.->");
    const size_t n_words = tc_plan_skip_words(&at, end);
    return n_words > 1 || (n_words && starts_with_word && at == end);
}

static bool read_label(const char *at, tc_plan_line *line)
{
    tc_plan_skip_gaps(&at, line->end);
    line->tile = TC_ANY_TILE;
    line->party = strncasecmp(at, "re", 2) == 0 || strncasecmp(at, row_labels[TC_RECEIVER], 4) == 0
                      ? TC_RECEIVER
                      : TC_SENDER;
    if (tc_plan_take(&at, tc_party_names[line->party])) {
        tc_plan_skip_gaps(&at, line->end);
        if (!isdigit((unsigned char)*at))
            return false;
        char *end;
        const unsigned long tile = strtoul(at, &end, strncasecmp(at, "0x", 2) == 0 ? 16 : 10);
        line->tile = tile < TC_TILES_MAX ? (uint32_t)tile : TC_NO_SUCH_TILE;
        at = end;
    } else if (!tc_plan_take(&at, row_labels[line->party]) || isalnum((unsigned char)*at)) {
        return false;
    }
    tc_plan_skip_gaps(&at, line->end);
    line->has_colon = tc_plan_take(&at, ":");
    line->words = at;
    return line->has_colon || (line->tile != TC_NO_SUCH_TILE && looks_like_row(at, line->end));
}

typedef struct {
    tc_plan_file *plan;
    const tc_plan_line **link;
    const char *comment_end; /* of the latest block comment of several lines */
    tc_loc unclosed;         /* the first block comment that nothing ends; else line 0 */
    tc_arena *arena;
    tc_error *err;
} scanner;

static tc_loc place(const tc_plan_file *plan, const tc_plan_line *line, const char *at)
{
    return (tc_loc){plan->path, line->number, (unsigned)(at - line->start) + 1};
}

static bool add_row(scanner *s, tc_plan_line line)
{
    line.earlier = s->plan->last[line.party][line.tile];
    tc_plan_line *kept = tc_arena_copy(s->arena, &line, sizeof line);
    if (!kept)
        return tc_fail_memory(s->err);
    *s->link = s->plan->last[line.party][line.tile] = kept;
    s->link = &kept->next;
    return true;
}

static bool scan_line(scanner *s, tc_plan_line *line)
{
    if (s->comment_end > line->end)
        return true;
    const char *const text = s->comment_end > line->start ? s->comment_end : line->start;
    const bool is_row = read_label(text, line);
    if (!is_row && tc_plan_holds_words(text, line->end, TC_ROW_WORDS))
        s->plan->last_unlabelled = line->number;
    const char *open = s->unclosed.line ? NULL : tc_plan_find_open_comment(text, line->end, is_row);
    const char *close = open ? strstr(line->end, "*/") : NULL;
    if (close)
        s->comment_end = close + 2;
    else if (open)
        s->unclosed = place(s->plan, line, open);
    return !is_row || add_row(s, *line);
}

/* A block comment that nothing ends covers only its own line. Where that decides which row is used,
 * it is too likely that its end was forgotten. */
static bool check_unclosed(const scanner *s)
{
    for (const tc_plan_line *it = s->plan->first; it && it->number <= s->unclosed.line;
         it = it->next) {
        const tc_plan_line *winner = tc_plan_file_find(s->plan, it->party, it->tile);
        if (winner->number > s->unclosed.line)
            return tc_fail(s->err, s->unclosed,
                           "this comment has no end, so line %u would replace line %u; end the "
                           "comment with */",
                           winner->number, it->number);
    }
    return true;
}

static bool index_lines(scanner *s, const char *at, size_t size_bytes)
{
    const char *const end = at + size_bytes;
    tc_plan_take(&at, "\xef\xbb\xbf");
    for (unsigned number = 1; at < end; number++) {
        tc_plan_line line = {.number = number, .start = at, .end = at + strcspn(at, "\r\n")};
        at = line.end;
        if (at < end && !tc_plan_take(&at, "\r\n"))
            at++;
        if (!scan_line(s, &line))
            return false;
    }
    return check_unclosed(s);
}

const tc_plan_file *tc_plan_file_scan(const char *path, const char *bytes, size_t size_bytes,
                                      tc_arena *arena, tc_error *err)
{
    if (memchr(bytes, '\0', size_bytes)) {
        tc_fail(err, TC_IN_FILE(path),
                "the file holds NUL bytes, as UTF-16 does; save the plan as UTF-8 or ASCII");
        return NULL;
    }
    tc_plan_file *plan = TC_NEW(arena, tc_plan_file, 1);
    if (!plan) {
        tc_fail_memory(err);
        return NULL;
    }
    plan->path = path;
    scanner s = {
        .plan = plan, .link = &plan->first, .comment_end = bytes, .arena = arena, .err = err};
    return index_lines(&s, bytes, size_bytes) ? plan : NULL;
}

static bool read_word(const tc_plan_file *plan, const tc_plan_line *line, const char **at,
                      uint32_t *word, tc_error *err)
{
    const char *const start = *at;
    const size_t n_digits = tc_plan_take(at, "0x") ? strspn(*at, TC_PLAN_HEX_DIGITS) : 0;
    const char *const digits_end = *at + n_digits;
    while (!tc_plan_ends_word(*at, line->end))
        ++*at;
    const int shown = (int)TC_MIN(*at - start, 40);
    if (!n_digits || *at != digits_end)
        return tc_fail(err, place(plan, line, start),
                       "line %u holds '%.*s', which is not a word; write each of the nine as 0x "
                       "and hex digits, and start a comment with #",
                       line->number, shown, start);
    if (n_digits > TC_PLAN_WORD_DIGITS)
        return tc_fail(err, place(plan, line, start),
                       "the word '%.*s' on line %u is too long: it has %zu hex digits, and a "
                       "32-bit word has at most 8",
                       shown, start, line->number, n_digits);
    *word = (uint32_t)strtoul(start, NULL, 16);
    return true;
}

bool tc_plan_file_words(const tc_plan_file *plan, const tc_plan_line *line, tc_plan_row *row,
                        tc_error *err)
{
    if (!line->has_colon)
        return tc_fail(err, place(plan, line, line->words),
                       "the %s's row on line %u lacks its colon; write one before the words, or "
                       "start the line with # if it is no row",
                       tc_party_names[line->party], line->number);
    size_t n_words = 0;
    for (const char *at = line->words;;) {
        /* After the last word, a comment of any kind runs to the end of the line. */
        if (n_words < TC_ROW_WORDS)
            tc_plan_skip_gaps(&at, line->end);
        tc_plan_skip_blanks(&at);
        uint32_t word;
        if (at == line->end || tc_plan_starts_comment(at))
            break;
        if (tc_plan_is_punctuation(*at))
            at++;
        else if (!read_word(plan, line, &at, &word, err))
            return false;
        else if (n_words++ < TC_ROW_WORDS)
            row->words[n_words - 1] = word;
    }
    return n_words == TC_ROW_WORDS ||
           tc_fail(err, place(plan, line, line->start),
                   "the %s's row on line %u has %zu word%s; a row has exactly 9, on one line, "
                   "padded with 0x00000000",
                   tc_party_names[line->party], line->number, n_words, tc_plural(n_words));
}

const tc_plan_line *tc_plan_file_find(const tc_plan_file *plan, tc_party party, uint32_t tile)
{
    const tc_plan_line *own = plan->last[party][tile], *any = plan->last[party][TC_ANY_TILE];
    return own && (!any || own->number > any->number) ? own : any;
}

typedef struct {
    char text[128];
} tile_list;

static tile_list list_tiles(const tc_plan_file *plan, tc_party party)
{
    tile_list list;
    size_t used = 0, n_tiles = 0;
    for (uint32_t tile = 0; tile < TC_TILES_MAX; tile++)
        if (plan->last[party][tile] && n_tiles++ < TILES_LISTED)
            used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s %" PRIu32,
                                     used ? "," : tc_party_names[party], tile);
    if (n_tiles > TILES_LISTED)
        snprintf(list.text + used, sizeof list.text - used, " and %zu more",
                 n_tiles - TILES_LISTED);
    else if (!n_tiles)
        snprintf(list.text, sizeof list.text, "%s %s",
                 plan->last[party][TC_ANY_TILE] ? "any" : "no", tc_party_names[party]);
    return list;
}

bool tc_plan_file_row(const tc_plan_file *plan, tc_party party, uint32_t tile, tc_plan_row *row,
                      tc_error *err)
{
    const tc_plan_line *winner = tc_plan_file_find(plan, party, tile);
    if (!winner)
        return tc_fail(err, TC_IN_FILE(plan->path),
                       "no line starts with '%s %" PRIu32
                       ":' or '%s:'; the file has rows for %s, and for %s",
                       tc_party_names[party], tile, row_labels[party],
                       list_tiles(plan, TC_SENDER).text, list_tiles(plan, TC_RECEIVER).text);
    const tc_plan_line *const chains[] = {plan->last[party][tile], plan->last[party][TC_ANY_TILE]};
    for (size_t i = 0; i < TC_COUNT(chains); i++)
        for (const tc_plan_line *line = chains[i]; line; line = line->earlier)
            if (!tc_plan_file_words(plan, line, line == winner ? row : &(tc_plan_row){0}, err))
                return false;
    return true;
}

void tc_plan_file_print(FILE *out, tc_party party, uint32_t tile, const tc_plan_row *row)
{
    fprintf(out, "%s %" PRIu32 ":", tc_party_names[party], tile);
    for (size_t i = 0; i < TC_ROW_WORDS; i++)
        fprintf(out, " 0x%08" PRIx32, row->words[i]);
    fputc('\n', out);
}
