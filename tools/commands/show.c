/* The `show` command prints a stored run's summary, notes or verdicts, or one of its cases. */
#include "tools/show/show.h"

#include "engine/batch/false_start.h"
#include "engine/support/escape.h"
#include "engine/support/pattern.h"
#include "tools/report/notes.h"
#include "tools/report/ordered.h"
#include "tools/report/summary.h"
#include "tools/run/execute.h"
#include "tools/show/pick.h"
#include "tools/show/tensor.h"
#include "tools/wording/findings.h"
#include "tools/wording/record.h"

static const tc_option options[] = {
    {"-k", "TEXT", "list the verdict of each case that matches", true},
    {"--notes", NULL, "list every note of the run, and how many cases have it", false},
    {"--tensor", "NAME", "print a tensor's values", false},
    {"--raw", NULL, "with --tensor: only its final little-endian bytes", false},
    {"--npy", "FILE", "with --tensor: write it as a NumPy file", false},
    {"--step", "N", "with --tensor: as it was after that step of a program", false},
    {"--profile", NULL, "print cycles by step and by line of assembly, and memory by tile", false},
    {"--instructions", NULL,
     "print the assembly that each context ran, and the registers that it wrote", false},
    {"--all", NULL, "leave long lists uncut", false},
    {0},
};

static const char *name_earlier_run(const tc_run *run, tc_arena *arena)
{
    const char *earlier = tc_false_start_earlier_run(tc_run_folder(run), arena);
    return earlier ? tc_arena_printf(arena, "The last run with any results is %s\n", earlier)
                   : NULL;
}

/* Returns an exit status. *folder is NULL if there is no baseline. */
static int find_baseline(const tc_args *args, const char **folder)
{
    tc_error err;
    tc_revision revision;
    if (!tc_revision_find(&revision, tc_args_value(args, "--baseline"), args->arena, &err))
        return tc_command_fail(&err);
    const char *earlier =
        revision.name ? tc_false_start_earlier_run(revision.name, args->arena) : NULL;
    *folder = earlier ? earlier : revision.name;
    revision.takes_golden = true;
    return revision.commit ? tc_revision_run_like(args, revision, args->operands[0], folder)
                           : TC_EXIT_OK;
}

static bool show_summary(const tc_args *args, tc_run *run, const char *baseline, tc_error *err)
{
    const char *remarks = name_earlier_run(run, args->arena);
    if (args->arena->failed)
        return tc_fail_memory(err);
    tc_tally tally = {.run = run,
                      .names_command = true,
                      .baseline.run = baseline ? tc_run_open(baseline, err) : NULL};
    const bool ok = (tally.baseline.run || !baseline) && tc_tally_count(&tally, err) &&
                    tc_summary_print(stdout, &tally, args->argv[0], remarks, err);
    tc_run_close(tally.baseline.run);
    tc_tally_free(&tally);
    return ok;
}

static bool list_notes(tc_run *run, tc_error *err)
{
    if (!tc_notes_print_all(stdout, run, err))
        return false;
    tc_summary_print_unfinished(stdout, run);
    return true;
}

static void render_verdict(tc_text *out, const tc_entry_summary *entry, const tc_record *record,
                           void *context)
{
    (void)record;
    *(bool *)context = true;
    tc_text_printf(out, "%s: %s\n", entry->id, tc_phrase_verdict(entry->status, entry->kinds).text);
}

static void emit_verdict(const char *rendered, size_t length, void *context)
{
    (void)length;
    (void)context;
    tc_print(stdout, "%s", rendered);
}

static bool list_verdicts(const tc_args *args, tc_run *run, tc_error *err)
{
    bool has_matched = false;
    tc_ordered_walk walk = {render_verdict, emit_verdict, &has_matched, .needs_no_records = true};
    if (!tc_pick_patterns(args, run, &walk.patterns, &walk.n_patterns, err) ||
        !tc_ordered_each(run, &walk, err))
        return false;
    tc_summary_print_unfinished(stdout, run);
    return has_matched || tc_fail(err, TC_IN_FILE(tc_run_folder(run)), "no case matches -k '%s'",
                                  walk.patterns[0].text);
}

static bool check_instructions(const tc_args *args, const tc_run *run, const tc_record *record,
                               tc_error *err)
{
    if (record->n_vertices > 0)
        return true;
    if (record->n_profiles > 0)
        return tc_show_fail_as_not_kept(
            args, run, record, "the trace does not keep the instructions of a case that passed",
            err);
    return tc_fail(err, TC_IN_FILE(tc_run_folder(run)), "%s has no instructions: %s", record->id,
                   record->outcome.n_steps
                       ? "its kernel is C or C++, and instructions are kept only for a kernel that "
                         "is all assembly; leave out "
                         "--instructions to see its loads and stores"
                       : "it was skipped, never started, lost or run elsewhere");
}

static bool show_views(const tc_args *args, const tc_record *record, tc_error *err)
{
    const bool has_profile = tc_args_has(args, "--profile");
    if (has_profile) {
        tc_show_cycles(stdout, record);
        if (!tc_show_lines(stdout, record, err))
            return false;
        fputs(record->n_profiles ? "\n" : "", stdout);
        tc_show_memory(stdout, record);
    }
    if (tc_args_has(args, "--instructions"))
        tc_show_instructions(stdout, record);
    else if (!has_profile)
        tc_show_trace(stdout, record, tc_args_has(args, "--all"));
    return true;
}

static bool show_case(const tc_args *args, tc_run *run, tc_error *err)
{
    tc_record record;
    const char *text = args->n_operands > 1 ? args->operands[1] : tc_args_value(args, "-k");
    if (!tc_pick_case(run, text, args->arena, &record, err))
        return false;
    tc_summary_print_unfinished(stderr, run);
    const char *tensor = tc_args_value(args, "--tensor");
    if (tensor)
        return tc_show_one_tensor(args, run, &record, tensor, err);
    if (tc_args_has(args, "--instructions") && !check_instructions(args, run, &record, err))
        return false;
    tc_text findings = {0};
    tc_findings_text(&findings, "  ", args->argv[0], run, &record);
    tc_print(stdout, "%s: %s\n%s", record.id,
             tc_phrase_verdict(record.status, tc_entry_of(&record).kinds).text,
             tc_text_string(&findings));
    const bool ok = !findings.failed || tc_fail_memory(err);
    tc_text_free(&findings);
    return ok && show_views(args, &record, err);
}

static int show(const tc_args *args)
{
    tc_error err;
    if (!tc_show_check_tensor_options(args, &err))
        return tc_command_fail(&err);
    if (tc_args_has(args, "--notes") && args->n_operands + args->n_options > 2) {
        tc_fail(&err, TC_NOWHERE,
                "--notes covers the whole run, and takes no case or other option; `show RUN CASE` "
                "prints one case's notes");
        return tc_command_fail(&err);
    }
    const char *baseline = NULL;
    const int status = find_baseline(args, &baseline);
    if (status != TC_EXIT_OK)
        return status;
    tc_run *run = tc_run_open(args->operands[0], &err);
    if (!run)
        return tc_command_fail(&err);
    const bool is_of_one_case = args->n_operands > 1 || tc_args_has(args, "--tensor") ||
                                tc_args_has(args, "--profile") ||
                                tc_args_has(args, "--instructions");
    const bool ok = is_of_one_case                 ? show_case(args, run, &err)
                    : tc_args_has(args, "-k")      ? list_verdicts(args, run, &err)
                    : tc_args_has(args, "--notes") ? list_notes(run, &err)
                                                   : show_summary(args, run, baseline, &err);
    const bool is_whole = is_of_one_case || tc_run_is_finished(run);
    tc_run_close(run);
    return !ok ? tc_command_fail(&err) : is_whole ? TC_EXIT_OK : TC_EXIT_UNFINISHED;
}

const tc_command tc_command_show = {
    .name = "show",
    .operands = "RUN [CASE]",
    .summary = "print a run's summary, or one case's trace",
    .details = "CASE is an id, or text or a * pattern that matches one case. The status is 0 "
               "whatever the verdicts are, and 3 for the summary of an unfinished run.",
    .min_operands = 1,
    .max_operands = 2,
    .options = {options, tc_baseline_options},
    .run = show,
};
