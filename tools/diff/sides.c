/* A revision takes the selection of a stored run, or of the command line if it faces another. */
#include "tools/diff/sides.h"

#include "tools/git/checkout.h"
#include "tools/run/request.h"
#include "tools/run/revision.h"

#include <unistd.h>

static bool parse_selection(const tc_args *args, tc_batch_options *options, tc_error *err)
{
    tc_args selecting = *args;
    selecting.operands = tc_args_values(args, "--spec", &selecting.n_operands);
    return selecting.operands ? tc_request_parse(options, &selecting, TC_PURPOSE_RUN, err)
                              : tc_fail_memory(err);
}

static bool check_selects_nothing(const tc_args *args, tc_error *err)
{
    return !(tc_args_has(args, "--spec") || tc_args_has(args, "--nightly")) ||
           tc_fail(err, TC_NOWHERE,
                   "--spec and --nightly are for comparing two revisions; a stored run has its own "
                   "cases, which -k can narrow");
}

static bool find_side(tc_revision *side, const char *name, tc_arena *arena, tc_error *err)
{
    if (access(name, F_OK) != 0 && !strchr(name, ':') && tc_git_find_commit(name, arena, err))
        return tc_fail(err, TC_IN_FILE(name),
                       "there is no such run; for the git revision, write git:%s", name);
    return tc_revision_find(side, name, arena, err);
}

int tc_diff_find_sides(const tc_args *args, const char *folders[2])
{
    tc_error err;
    tc_revision sides[2];
    tc_batch_options options;
    if (!find_side(&sides[0], args->operands[0], args->arena, &err) ||
        !find_side(&sides[1], args->operands[1], args->arena, &err) ||
        !(sides[0].commit && sides[1].commit ? parse_selection(args, &options, &err)
                                             : check_selects_nothing(args, &err)))
        return tc_command_fail(&err);
    for (size_t i = 0; i < 2; i++) {
        const tc_revision other = sides[1 - i];
        folders[i] = sides[i].name;
        if (!sides[i].commit)
            continue;
        const int status = other.commit
                               ? tc_revision_run(args, sides[i], &options, &folders[i])
                               : tc_revision_run_like(args, sides[i], other.name, &folders[i]);
        if (status != TC_EXIT_OK)
            return status;
        if (!folders[i]) {
            tc_fail(&err, TC_NOWHERE, "nothing to compare: %s has none of the specs%s",
                    sides[i].name,
                    other.commit ? " in this folder; name them with --spec" : " of the other run");
            return tc_command_fail(&err);
        }
    }
    return TC_EXIT_OK;
}
