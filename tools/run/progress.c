/* Works out the rate and the time left, and decides when to draw or log them. */
#include "tools/run/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_COLUMNS_MIN = 5, BAR_COLUMNS_MAX = 30, DEFAULT_COLUMNS = 80 };
static const double REDRAW_SECONDS = 0.1;
/* Log lines start close together and thin out. */
static const double LOG_GAP_SECONDS_MIN = 5, LOG_GAP_SECONDS_MAX = 300;

void tc_progress_start(tc_progress *progress, FILE *out, uint64_t n_earlier, uint64_t n_cases)
{
    const char *term = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    bool is_terminal = isatty(fileno(out)) && !(term && strcmp(term, "dumb") == 0);
    *progress = (tc_progress){
        .out = out,
        .is_terminal = is_terminal,
        .has_colour = is_terminal && !(no_colour && *no_colour),
        .n_earlier = n_earlier,
        .n_cases = n_cases,
        .due_seconds = is_terminal ? 0 : LOG_GAP_SECONDS_MIN,
    };
}

static int terminal_columns(FILE *out)
{
    struct winsize size;
    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                     : DEFAULT_COLUMNS;
}

/* The line is padded, not erased, so that NO_COLOR leaves no escape sequence at all. */
static void draw_bar(tc_progress *progress, double fraction, bool has_failures, const char *figures)
{
    int room = terminal_columns(progress->out) - 1;
    int width = TC_MIN(room - (int)strlen(figures) - (int)strlen("[] "), BAR_COLUMNS_MAX);
    fputc('\r', progress->out);
    if (width >= BAR_COLUMNS_MIN) {
        char bar[BAR_COLUMNS_MAX + 1] = "";
        memset(bar, '-', (size_t)width);
        memset(bar, '#', (size_t)(fraction * width));
        if (progress->has_colour)
            fprintf(progress->out, "[\033[%dm%s\033[0m] ", has_failures ? 31 : 32, bar);
        else
            fprintf(progress->out, "[%s] ", bar);
        room -= width + (int)strlen("[] ");
    }
    fprintf(progress->out, "%-*.*s", room, room, figures);
    progress->is_drawn = true;
}

void tc_progress_update(tc_progress *progress, uint64_t n_judged, uint64_t n_failed, double seconds)
{
    if (seconds < progress->due_seconds || seconds <= 0)
        return;
    uint64_t n_done = progress->n_earlier + n_judged;
    double rate = (double)n_judged / seconds;
    char left[48] = "?", figures[192];
    if (n_judged) {
        uint64_t total = (uint64_t)((double)(progress->n_cases - n_done) / rate + 0.5);
        snprintf(left, sizeof left, "%" PRIu64 ":%02" PRIu64 ":%02" PRIu64, total / 3600,
                 total / 60 % 60, total % 60);
    }
    snprintf(figures, sizeof figures,
             "%" PRIu64 "/%" PRIu64 " cases, %" PRIu64 " failing, %.*f/s, %s left", n_done,
             progress->n_cases, n_failed, rate < 10 ? 2 : 0, rate, left);
    if (progress->is_terminal) {
        draw_bar(progress, (double)n_done / (double)progress->n_cases, n_failed > 0, figures);
        progress->due_seconds = seconds + REDRAW_SECONDS;
    } else {
        fprintf(progress->out, "tilecheck: %s\n", figures);
        progress->due_seconds = seconds + TC_MIN(seconds, LOG_GAP_SECONDS_MAX);
    }
    fflush(progress->out);
}

void tc_progress_end(tc_progress *progress)
{
    if (progress->is_drawn)
        fprintf(progress->out, "\r%*s\r", terminal_columns(progress->out) - 1, "");
    progress->is_drawn = false;
}
