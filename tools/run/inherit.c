/* One table says which options are inherited, and under which keys a manifest has them. */
#include "tools/run/inherit.h"

#include "engine/batch/false_start.h"
#include "engine/batch/folder.h"
#include "engine/batch/intent.h"
#include "engine/batch/nonce.h"
#include "engine/batch/path.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "tools/report/reports.h"
#include "tools/run/command_line.h"

#include <stdlib.h>
#include <unistd.h>

enum { BY_RESUME = 1, BY_FAILED_IN = 2 };

/* A resumed run that lacks any other option which bears on its verdicts is refused. */
static const struct {
    const char *option, *key;
    unsigned heirs;
    bool is_switch;
} inherited[] = {
    {"--set", TC_MANIFEST_KEY_SET, BY_FAILED_IN, false},
    {TC_NONCE_OPTION, TC_MANIFEST_KEY_NONCE, BY_FAILED_IN, false},
    {"--strict", TC_MANIFEST_KEY_STRICT, BY_RESUME | BY_FAILED_IN, true},
    {"--golden", TC_MANIFEST_KEY_GOLDEN, BY_RESUME | BY_FAILED_IN, false},
    {"--timeout", TC_MANIFEST_KEY_TIMEOUT, BY_RESUME | BY_FAILED_IN, false},
    {"--dry-run", TC_MANIFEST_KEY_DRY_RUN, BY_RESUME, true},
    {"--check", TC_MANIFEST_KEY_CHECK, BY_RESUME, true},
    {"--label", TC_MANIFEST_KEY_LABEL, BY_RESUME, false},
    {"--baseline", TC_MANIFEST_KEY_BASELINE, BY_RESUME, false},
};

static void warn(const char *folder, const char *option, const char *value, const char *outcome)
{
    tc_print(stderr, "tilecheck: warning: %s had %s %s, %s\n", folder, option, value, outcome);
}

static bool is_default(const tc_manifest_line *line)
{
    if (strcmp(line->key, TC_MANIFEST_KEY_TIMEOUT) == 0)
        return strtod(line->value, NULL) == TC_DEFAULT_TIMEOUT_SECONDS;
    return strcmp(line->key, TC_MANIFEST_KEY_GOLDEN) == 0 &&
           strcmp(line->value, TC_GOLDEN_DIR) == 0;
}

/* The option that a line of a manifest hands to this heir. Its name is NULL if there is none. */
static tc_parsed_option option_of(const tc_manifest_line *line, unsigned heir)
{
    for (size_t i = 0; i < TC_COUNT(inherited); i++)
        if (inherited[i].heirs & heir && strcmp(line->key, inherited[i].key) == 0 &&
            !is_default(line))
            return (tc_parsed_option){inherited[i].option,
                                      inherited[i].is_switch ? "" : line->value};
    if (!(heir & BY_RESUME) || strcmp(line->key, TC_MANIFEST_KEY_REPORT) != 0)
        return (tc_parsed_option){0};
    for (const tc_option *report = tc_report_options; report->name; report++) {
        const size_t length = strlen(report->name);
        if (strncmp(line->value, report->name, length) == 0 && line->value[length] == ' ')
            return (tc_parsed_option){report->name, line->value + length + 1};
    }
    return (tc_parsed_option){0};
}

/* The value that the command line gives in its place, or NULL. Each key of --set stands alone. */
static const char *find_given(const tc_args *args, tc_parsed_option option)
{
    const size_t n_shared = strcmp(option.name, "--set") == 0 ? strcspn(option.value, "=") + 1 : 0;
    for (size_t i = args->n_options; i-- > 0;)
        if (strcmp(args->options[i].name, option.name) == 0 &&
            strncmp(args->options[i].value, option.value, n_shared) == 0)
            return args->options[i].value;
    return NULL;
}

static bool is_taken(const tc_args *args, tc_purpose purpose, const char *folder,
                     tc_parsed_option option)
{
    const bool is_setting = strcmp(option.name, "--set") == 0;
    const char *given = find_given(args, option);
    if (given) {
        if (is_setting && strcmp(given, option.value) != 0)
            warn(folder, option.name, option.value, "so its failures may not show here");
        return false;
    }
    if (is_setting && purpose == TC_PURPOSE_REGEN) {
        warn(folder, option.name, option.value,
             "which regen leaves out, so its failures may not show here");
        return false;
    }
    if (strcmp(option.name, "--baseline") == 0 && access(option.value, F_OK) != 0) {
        warn(folder, option.name, option.value, "which has gone");
        return false;
    }
    return true;
}

static void announce(const char *folder, const tc_parsed_option *options, size_t n_options,
                     tc_arena *arena)
{
    tc_text words = {0};
    for (size_t i = 0; i < n_options; i++)
        tc_put_option(&words, options[i], arena);
    if (words.length)
        tc_print(stderr, "tilecheck: taken from %s:%s\n", folder, tc_text_string(&words));
    tc_text_free(&words);
}

static void inherit_from(tc_args *args, tc_purpose purpose, const char *folder, unsigned heir)
{
    tc_manifest manifest;
    tc_error ignored; /* whoever opens the run reports it */
    const char *source = heir == BY_RESUME ? tc_intent_find(folder, args->arena) : folder;
    if (!source || !tc_manifest_read(&manifest, source, args->arena, &ignored))
        return;
    tc_parsed_option *options =
        TC_NEW(args->arena, tc_parsed_option, manifest.n_lines + args->n_options);
    if (!options)
        return;
    size_t n_taken = 0;
    for (size_t i = 0; i < manifest.n_lines; i++) {
        const tc_parsed_option option = option_of(&manifest.lines[i], heir);
        if (option.name && is_taken(args, purpose, folder, option))
            options[n_taken++] = option;
    }
    announce(folder, options, n_taken, args->arena);
    memcpy(options + n_taken, args->options, args->n_options * sizeof *options);
    args->options = options;
    args->n_options += n_taken;

    /* It is not inherited, because trying a card's failures on the model is the usual next step. */
    const char *results = tc_manifest_get(&manifest, TC_MANIFEST_KEY_EXTERNAL);
    if (heir == BY_FAILED_IN && results && !tc_args_has(args, "--results"))
        warn(folder, "--results", results, "so its failures may not show on the model");
}

static bool is_finished(const char *folder, tc_arena *arena)
{
    tc_manifest manifest;
    tc_end_record end;
    tc_error ignored; /* whoever opens the run reports it */
    return tc_manifest_read_with_end(&manifest, &end, folder, arena, &ignored) && end.is_present;
}

/* Adds --out for the run that --label leads to, if that has started. Last night's verdict must not
 * pass for tonight's, so `run` leaves a finished one alone. */
static void follow_label(tc_args *args, tc_purpose purpose)
{
    const char *label = tc_args_value(args, "--label");
    if (!label || tc_args_has(args, "--out") || !tc_label_check(TC_TRACES_DIR, label, NULL))
        return;
    const char *link = tc_arena_printf(args->arena, TC_TRACES_DIR "/%s", label);
    tc_parsed_option *options = TC_NEW(args->arena, tc_parsed_option, args->n_options + 1);
    if (!options || !tc_intent_find(link, args->arena) ||
        tc_false_start_earlier_run(link, args->arena) ||
        (purpose == TC_PURPOSE_RUN && is_finished(link, args->arena)))
        return;
    memcpy(options, args->options, args->n_options * sizeof *options);
    options[args->n_options++] = (tc_parsed_option){"--out", link};
    args->options = options;
}

tc_args tc_inherit_options(const tc_args *args, tc_purpose purpose)
{
    tc_args all = *args;
    if (tc_args_has(args, "--resume")) {
        follow_label(&all, purpose);
        inherit_from(&all, purpose, tc_args_value(&all, "--out"), BY_RESUME);
    }
    inherit_from(&all, purpose,
                 tc_started_run_path(tc_args_value(args, "--failed-in"), args->arena),
                 BY_FAILED_IN);
    return all;
}

tc_manifest tc_inherit_record(const tc_args *args, const char *baseline)
{
    tc_arena *arena = args->arena;
    tc_manifest lines = {0};
    if (tc_args_has(args, "--dry-run") || tc_args_has(args, "--check"))
        tc_manifest_add(&lines, arena, TC_MANIFEST_KEY_DRY_RUN, "yes");
    if (tc_args_has(args, "--check"))
        tc_manifest_add(&lines, arena, TC_MANIFEST_KEY_CHECK, "yes");
    if (baseline)
        tc_manifest_add(&lines, arena, TC_MANIFEST_KEY_BASELINE, "%s",
                        tc_path_recorded(baseline, arena));
    for (const tc_option *report = tc_report_options; report->name; report++) {
        const char *path = tc_args_value(args, report->name);
        /* Standard output, a pipe or a device belongs to one command. */
        if (path && !tc_file_is_stream(path))
            tc_manifest_add(&lines, arena, TC_MANIFEST_KEY_REPORT, "%s %s", report->name,
                            tc_path_recorded(path, arena));
    }
    return lines;
}
