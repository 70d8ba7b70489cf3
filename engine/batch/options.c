/* Gives a batch its defaults, and parses the options whose values have a spelling of their own. */
#include "engine/batch/options.h"

#include "engine/batch/board.h"

#include <sched.h>
#include <stdlib.h>
#include <strings.h>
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

static bool parse_duration(const char *name, const char *text, double *seconds, tc_error *err)
{
    return !text || tc_duration_parse(text, seconds) ||
           tc_fail(err, TC_NOWHERE,
                   "%s takes a time above zero, such as 30, 0.5s, 45m or 7h30m, not '%s'", name,
                   text);
}

bool tc_batch_set_timeout(tc_batch_options *options, const char *text, tc_error *err)
{
    return parse_duration("--timeout", text, &options->timeout_seconds, err);
}

bool tc_batch_set_stop_after(tc_batch_options *options, const char *text, tc_error *err)
{
    return parse_duration("--stop-after", text, &options->stop_after_seconds, err);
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
