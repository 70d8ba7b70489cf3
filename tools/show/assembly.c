/* Prints the cycles of each line of a case's assembly, and the instructions that its contexts ran.
 */
#include "tools/wording/assembly.h"
#include "engine/support/escape.h"
#include "tools/show/show.h"
#include "tools/wording/record.h"

#include <inttypes.h>
#include <string.h>

enum {
    BAR_WIDTH = 10,
    TEXT_WIDTH_MAX = 64, /* a longer instruction pushes its own row alone to the right */
    LINES_WORTH_RANKING = 24,
    HOTTEST_SHOWN = 5,
};

typedef struct {
    int source, text;
} column_widths;

static column_widths measure(const tc_record_profile *profile)
{
    size_t source = strlen("line"), text = strlen("instruction");
    for (const tc_profile_line *it = profile->lines; it < profile->lines + profile->n_lines; it++) {
        source = TC_MAX(source, strlen(tc_phrase_source(it->source).text));
        text = TC_MAX(text, strlen(it->text));
    }
    return (column_widths){(int)source, (int)TC_MIN(text, TEXT_WIDTH_MAX)};
}

static void show_line_rows(FILE *out, tc_source_lines lines, uint64_t most_cycles, int source_width)
{
    fprintf(out, "  %10s  %6s  %*s  %10s  %-*s  %s\n", "cycles", "share", BAR_WIDTH, "", "count",
            source_width, "line", "instruction");
    for (const tc_source_line *it = lines.items; it < lines.items + lines.n_items; it++) {
        const char *calls = it->first->calls;
        const int bar = (int)(tc_percent(it->cycles, most_cycles) * (double)BAR_WIDTH / 100 + 0.5);
        tc_print(out, "  %10" PRIu64 "  %5.1f%%  %-*.*s  %10" PRIu64 "  %-*s  %s%s%s%s\n",
                 it->cycles, tc_percent(it->cycles, lines.cycles), BAR_WIDTH, bar, "##########",
                 it->count, source_width, tc_phrase_source(it->first->source).text,
                 tc_phrase_source_line(it).text, calls ? "  [" : "", calls ? calls : "",
                 calls ? "]" : "");
    }
}

static void show_profile(FILE *out, const tc_record_profile *profile, tc_arena *arena)
{
    const tc_source_lines lines = tc_source_lines_of(profile, arena);
    tc_source_lines hottest = tc_source_lines_by_cycles(lines, arena);
    if (hottest.n_items == 0)
        return;
    const int source_width = measure(profile).source;
    tc_print(out, "\nLines of %s: %" PRIu64 " simulated cycles, added up over all contexts",
             profile->kernel, lines.cycles);
    if (profile->n_vertices > 1)
        fprintf(out, " of %" PRIu64 " vertices", profile->n_vertices);
    fputc('\n', out);
    show_line_rows(out, lines, hottest.items->cycles, source_width);
    if (lines.n_items < LINES_WORTH_RANKING)
        return;
    hottest.n_items = HOTTEST_SHOWN;
    tc_print(out, "\nThe hottest lines of %s\n", profile->kernel);
    show_line_rows(out, hottest, hottest.items->cycles, source_width);
}

bool tc_show_lines(FILE *out, const tc_record *record, tc_error *err)
{
    tc_arena arena = {0};
    for (size_t i = 0; i < record->n_profiles; i++)
        show_profile(out, &record->profiles[i], &arena);
    const bool ok = !arena.failed || tc_fail_memory(err);
    tc_arena_free(&arena);
    return ok;
}

/* Returns whether a register had unknown bits. */
static bool show_history(FILE *out, const tc_record_profile *profile, const tc_history *history)
{
    const column_widths widths = measure(profile);
    bool has_unknown = false;
    fprintf(out, "  %8s  %-*s  %-*s  %s\n", "cycle", widths.source, "line", widths.text,
            "instruction", "wrote");
    for (const tc_issued *it = history->kept; it < history->kept + history->n_kept; it++) {
        const tc_profile_line *line = &profile->lines[it->line];
        const tc_phrase writes = tc_phrase_writes(it);
        const bool ends_here = !it->n_writes && !line->calls;
        tc_print(out, "  %8" PRIu64 "  %-*s  %-*s%s%s%s%s%s\n", it->cycle, widths.source,
                 tc_phrase_source(line->source).text, ends_here ? 0 : widths.text, line->text,
                 it->n_writes ? "  " : "", writes.text, line->calls ? "  [" : "",
                 line->calls ? line->calls : "", line->calls ? "]" : "");
        has_unknown |= strchr(writes.text, '?') != NULL;
    }
    return has_unknown;
}

void tc_show_instructions(FILE *out, const tc_record *record)
{
    bool has_unknown = false, was_cut = false, was_cut_at_most = false;
    for (size_t i = 0; i < record->n_vertices; i++) {
        const tc_record_vertex *vertex = &record->vertices[i];
        for (size_t j = 0; j < vertex->n_histories; j++) {
            const tc_history *history = &vertex->histories[j];
            tc_print(out, "\n%s\n",
                     tc_phrase_history(record, vertex, history, history->n_kept).text);
            has_unknown |= show_history(out, &record->profiles[vertex->profile], history);
            if (history->n_kept < history->n_issued)
                *(history->n_kept < TC_HISTORY_MAX ? &was_cut : &was_cut_at_most) = true;
        }
    }
    fputs("\nCycles are simulated, and count from the start of each vertex.\n", out);
    if (has_unknown)
        fputs("A ? is a digit with bits that come from something unwritten.\n", out);
    if (record->n_pieces > 1)
        fprintf(out, "This is one of the case's %" PRIu64 " pieces.\n", record->n_pieces);
    const uint64_t n_ran = tc_record_count_simulated(record);
    if (record->n_vertices < n_ran)
        fprintf(out, "The trace keeps %zu of the %" PRIu64 " vertices that ran.\n",
                record->n_vertices, n_ran);
    if (was_cut_at_most)
        fprintf(out, "The list is cut: a trace keeps at most %d instructions of a context.\n",
                TC_HISTORY_MAX);
    else if (was_cut || record->n_vertices < n_ran)
        fputs("To keep every instruction, run the case with --trace-level full.\n", out);
}
