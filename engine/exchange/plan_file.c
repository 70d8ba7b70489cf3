/* Finds the labelled lines of a plan file. Their rows are read later, so a damaged one is an error
 * only when its tile's row is asked for. */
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

/* Whether the rest of a label is that of a listing's title, as in " (physical 53), line 3". */
static bool ends_title(const char *at, tc_plan_line *line)
{
    line->has_colon = true;
    line->words = line->end;
    if (tc_plan_take(&at, "(physical "))
        at += strspn(at, "0123456789)");
    else if (!tc_plan_take(&at, "on any tile"))
        return false;
    return tc_plan_take(&at, ", line ");
}

static bool read_label(const char *at, bool reads_titles, tc_plan_line *line)
{
    tc_plan_skip_gaps(&at, line->end);
    line->tile = TC_ANY_TILE;
    line->party = strncasecmp(at, "re", 2) == 0 || strncasecmp(at, row_labels[TC_RECEIVER], 4) == 0
                      ? TC_RECEIVER
                      : TC_SENDER;
    if (tc_plan_take(&at, tc_party_names[line->party])) {
        tc_plan_skip_gaps(&at, line->end);
        if (!isdigit((unsigned char)*at))
            return reads_titles && ends_title(at, line);
        char *end;
        const unsigned long tile = strtoul(at, &end, strncasecmp(at, "0x", 2) == 0 ? 16 : 10);
        line->tile = tile < TC_TILES_MAX ? (uint32_t)tile : TC_NO_SUCH_TILE;
        at = end;
    } else if (!tc_plan_take(&at, row_labels[line->party]) || isalnum((unsigned char)*at)) {
        return false;
    }
    tc_plan_skip_gaps(&at, line->end);
    if (reads_titles)
        return ends_title(at, line);
    line->has_colon = tc_plan_take(&at, ":");
    line->words = at;
    return line->has_colon || (line->tile != TC_NO_SUCH_TILE && looks_like_row(at, line->end));
}

typedef struct {
    tc_plan_file *plan;
    const tc_plan_line **link;
    const char *comment_end; /* of the latest block comment of several lines */
    tc_loc unclosed;         /* the first block comment that nothing ends; else line 0 */
    bool reads_titles;       /* those of a listing, in place of labels */
    tc_arena *arena;
    tc_error *err;
} scanner;

tc_loc tc_plan_file_place(const tc_plan_file *plan, const tc_plan_line *line, const char *at)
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
    const bool is_row = read_label(text, s->reads_titles, line);
    if (!is_row && tc_plan_holds_words(text, line->end, TC_ROW_WORDS))
        s->plan->last_unlabelled = line->number;
    const char *open = s->unclosed.line ? NULL : tc_plan_find_open_comment(text, line->end, is_row);
    const char *close = open ? strstr(line->end, "*/") : NULL;
    if (close)
        s->comment_end = close + 2;
    else if (open)
        s->unclosed = tc_plan_file_place(s->plan, line, open);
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

static bool index_lines(tc_plan_file *plan, bool reads_titles, tc_arena *arena, tc_error *err)
{
    scanner s = {.plan = plan,
                 .link = &plan->first,
                 .comment_end = plan->start,
                 .reads_titles = reads_titles,
                 .arena = arena,
                 .err = err};
    const char *at = plan->start;
    for (unsigned number = 1; at < plan->end; number++) {
        tc_plan_line line = {.number = number, .start = at, .end = at + strcspn(at, "\r\n")};
        at = tc_plan_next_line(line.end);
        if (!scan_line(&s, &line))
            return false;
    }
    return check_unclosed(&s);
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
    plan->start = bytes;
    plan->end = bytes + size_bytes;
    tc_plan_take(&plan->start, "\xef\xbb\xbf");
    /* A listing that is pasted among labelled rows must not replace them. */
    const bool ok =
        index_lines(plan, false, arena, err) &&
        (plan->first || !strcasestr(bytes, ", line ") || index_lines(plan, true, arena, err));
    return ok ? plan : NULL;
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
