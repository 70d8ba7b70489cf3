/* Parses a plan file in two passes. The first only finds the labelled lines, so a damaged line is
 * an error only when its tile's row is asked for. */
#include "engine/exchange/plan_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { WORD_DIGITS_MAX = 8, TILES_LISTED = 12 };

const char *const tc_party_names[2] = {"sender", "receiver"};
static const char *const row_labels[2] = {"row0", "row1"};

/* Moves past `text`, in any letter case, if it comes next. */
static bool take(const char **at, const char *text)
{
    const size_t length = strlen(text);
    if (strncasecmp(*at, text, length) != 0)
        return false;
    *at += length;
    return true;
}

/* Blanks include the no-break space of pasted text, and a BOM, which joined files have anywhere. */
static void skip_blanks(const char **at)
{
    while (take(at, " ") || take(at, "\t") || take(at, "\xc2\xa0") || take(at, "\xef\xbb\xbf"))
        continue;
}

static bool read_label(const char *at, tc_plan_line *line)
{
    skip_blanks(&at);
    line->tile = TC_ANY_TILE;
    line->party = strncasecmp(at, "re", 2) == 0 || strncasecmp(at, row_labels[TC_RECEIVER], 4) == 0
                      ? TC_RECEIVER
                      : TC_SENDER;
    if (take(&at, tc_party_names[line->party])) {
        skip_blanks(&at);
        if (!isdigit((unsigned char)*at))
            return false;
        char *end;
        const unsigned long tile = strtoul(at, &end, strncasecmp(at, "0x", 2) == 0 ? 16 : 10);
        line->tile = tile < TC_TILES_MAX ? (uint32_t)tile : TC_NO_SUCH_TILE;
        at = end;
    } else if (!take(&at, row_labels[line->party])) {
        return false;
    }
    skip_blanks(&at);
    line->words = at + 1;
    return *at == ':';
}

static bool index_lines(tc_plan_file *plan, const char *at, size_t size_bytes, tc_arena *arena)
{
    const char *const end = at + size_bytes;
    const tc_plan_line **link = &plan->first;
    take(&at, "\xef\xbb\xbf");
    for (unsigned number = 1; at < end; number++) {
        tc_plan_line line = {.number = number, .start = at};
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        line.end = at;
        if (at < end && !take(&at, "\r\n"))
            at++;
        if (!read_label(line.start, &line))
            continue;
        line.earlier = plan->last[line.party][line.tile];
        tc_plan_line *kept = tc_arena_copy(arena, &line, sizeof line);
        if (!kept)
            return false;
        *link = plan->last[line.party][line.tile] = kept;
        link = &kept->next;
    }
    return true;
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
    if (plan && index_lines(plan, bytes, size_bytes, arena)) {
        plan->path = path;
        return plan;
    }
    tc_fail_memory(err);
    return NULL;
}

static bool is_punctuation(char c)
{
    return strchr(",[](){}", c) != NULL;
}

static bool starts_comment(const char *at)
{
    return take(&at, "#") || take(&at, ";") || take(&at, "//") || take(&at, "/*") ||
           take(&at, "--");
}

static bool ends_word(const char *at, const char *end)
{
    const char *after_blanks = at;
    skip_blanks(&after_blanks);
    return at == end || after_blanks > at || is_punctuation(*at) || starts_comment(at);
}

static tc_loc place(const tc_plan_file *plan, const tc_plan_line *line, const char *at)
{
    return (tc_loc){plan->path, line->number, (unsigned)(at - line->start) + 1};
}

static bool read_word(const tc_plan_file *plan, const tc_plan_line *line, const char **at,
                      uint32_t *word, tc_error *err)
{
    const char *const start = *at;
    const size_t n_digits = take(at, "0x") ? strspn(*at, "0123456789abcdefABCDEF") : 0;
    const char *const digits_end = *at + n_digits;
    while (!ends_word(*at, line->end))
        ++*at;
    const int shown = (int)TC_MIN(*at - start, 40);
    if (!n_digits || *at != digits_end)
        return tc_fail(err, place(plan, line, start),
                       "line %u holds '%.*s', which is not a word; write each of the nine as 0x "
                       "and hex digits, and start a comment with #",
                       line->number, shown, start);
    if (n_digits > WORD_DIGITS_MAX)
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
    size_t n_words = 0;
    for (const char *at = line->words;;) {
        skip_blanks(&at);
        uint32_t word;
        if (at == line->end || starts_comment(at))
            break;
        if (is_punctuation(*at))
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
