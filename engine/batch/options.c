/* Gives a batch its defaults, and parses the options whose values have a spelling of their own. */
#include "engine/batch/options.h"

#include "engine/batch/board.h"

#include <sched.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

static uint64_t count_allowed_cores(void)
{
    cpu_set_t cores;
    long n_cores = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint64_t)TC_MIN(TC_MAX(n_cores, 1), TC_SEATS_MAX);
}

tc_batch_options tc_batch_defaults(tc_codelets codelets)
{
    static const char *const paths[] = {TC_SPEC_DIR};
    return (tc_batch_options){
        .purpose = TC_PURPOSE_RUN,
        .command = "tilecheck",
        .specs = {.codelets = codelets, .paths = paths, .n_paths = TC_COUNT(paths)},
        .traces_dir = TC_TRACES_DIR,
        .golden_dir = TC_GOLDEN_DIR,
        .n_runners = count_allowed_cores(),
        .timeout_seconds = TC_DEFAULT_TIMEOUT_SECONDS,
    };
}

const char *tc_batch_why_golden_is_off(const tc_batch_options *options)
{
    if (options->purpose != TC_PURPOSE_RUN)
        return options->purpose == TC_PURPOSE_REGEN ? TC_REGEN_REASON : TC_TRY_REASON;
    return options->ignores_golden ? TC_NO_GOLDEN_REASON : NULL;
}

bool tc_duration_parse(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"d", 86400}, {"h", 3600}, {"m", 60}, {"s", 1}, {"ms", 0.001}};
    *seconds = 0;
    size_t unit = 0;
    for (const char *at = text; *at; unit++) {
        char *end;
        double number = strtod(at, &end);
        if (end == at || end != at + strspn(at, "0123456789."))
            return false;
        if (!*end) {
            *seconds = number;
            return at == text && number > 0;
        }
        size_t length = strcspn(end, "0123456789.");
        while (unit < TC_COUNT(units) && (strlen(units[unit].name) != length ||
                                          strncasecmp(end, units[unit].name, length) != 0))
            unit++;
        if (unit == TC_COUNT(units))
            return false;
        *seconds += number * units[unit].seconds;
        at = end + length;
    }
    return *seconds > 0;
}

bool tc_duration_read(const char *option, const char *text, double *seconds, tc_error *err)
{
    return !text || tc_duration_parse(text, seconds) ||
           tc_fail(err, TC_NOWHERE,
                   "%s takes a time above zero, such as 30, 0.5s, 45m or 7h30m, not '%s'", option,
                   text);
}

bool tc_duration_read_until(const char *option, const char *text, double *seconds, tc_error *err)
{
    if (!text || !strchr(text, ':'))
        return tc_duration_read(option, text, seconds, err);
    const time_t now = time(NULL);
    struct tm wanted;
    localtime_r(&now, &wanted);
    wanted.tm_sec = 0;
    const char *end =
        strptime(text, strchr(text, ':') == strrchr(text, ':') ? "%R" : "%T", &wanted);
    if (!end || *end)
        return tc_fail(err, TC_NOWHERE,
                       "%s takes a time of day from 00:00 to 23:59, or a duration such as 7h30m, "
                       "not '%s'",
                       option, text);
    wanted.tm_isdst = -1; /* the clocks may change tonight */
    for (*seconds = 0; *seconds <= 0; wanted.tm_mday++) {
        struct tm day = wanted;
        *seconds = difftime(mktime(&day), now);
    }
    return true;
}

bool tc_batch_set_timeout(tc_batch_options *options, const char *text, tc_error *err)
{
    return tc_duration_read("--timeout", text, &options->timeout_seconds, err);
}

bool tc_batch_set_stop_after(tc_batch_options *options, const char *text, tc_error *err)
{
    return tc_duration_read_until("--stop-after", text, &options->stop_after_seconds, err);
}

bool tc_batch_set_keep(tc_batch_options *options, const char *text, tc_error *err)
{
    if (!text)
        return true;
    const bool is_count = !text[strspn(text, "0123456789")];
    if (is_count)
        options->n_kept = strtoull(text, NULL, 10);
    const bool has_unit = strpbrk(text, "dhmsDHMS") != NULL;
    return (is_count ? options->n_kept >= 1 && options->n_kept <= UINT32_MAX
                     : has_unit && tc_duration_parse(text, &options->kept_seconds)) ||
           tc_fail(
               err, TC_NOWHERE,
               "--keep takes a whole number of runs from 1, or an age such as 30d or 12h, not '%s'",
               text);
}

bool tc_batch_set_shard(tc_batch_options *options, const char *text, tc_error *err)
{
    return !text || tc_shard_parse(text, &options->filter.shard) ||
           tc_fail(err, TC_NOWHERE, "--shard takes I/N, with 1 <= I <= N <= %d, not '%s'",
                   TC_SHARDS_MAX, text);
}

bool tc_batch_set_trace_level(tc_batch_options *options, const char *text, tc_error *err)
{
    if (!text)
        return true;
    options->judge.keeps_whole_tensors = strcasecmp(text, TC_TRACE_LEVEL_FULL) == 0;
    return options->judge.keeps_whole_tensors || strcasecmp(text, TC_TRACE_LEVEL_NORMAL) == 0 ||
           tc_fail(err, TC_NOWHERE,
                   "--trace-level takes " TC_TRACE_LEVEL_NORMAL " or " TC_TRACE_LEVEL_FULL
                   ", not '%s'",
                   text);
}
