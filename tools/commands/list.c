/* `tilecheck list` prints the ids of the selected cases, and runs none. */
#include "tools/run/console.h"
#include "tools/run/inherit.h"
#include "tools/run/request.h"

#include <inttypes.h>

static bool print_ids(const tc_specs *specs, const tc_ordinals *cases, tc_error *err)
{
    tc_arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < tc_ordinals_count(cases) && !ferror(stdout); i++) {
        tc_case c;
        tc_arena_reset(&arena);
        ok = tc_specs_case(specs, tc_ordinals_items(cases)[i], &arena, &c) == TC_SLOT_CASE;
        if (ok)
            puts(c.id);
    }
    tc_arena_free(&arena);
    return ok || tc_fail_memory(err);
}

static int list(const tc_args *args)
{
    tc_error err;
    tc_batch_options options;
    const tc_args all = tc_inherit_options(args, TC_PURPOSE_RUN);
    if (!tc_request_parse(&options, &all, TC_PURPOSE_RUN, &err))
        return tc_command_fail(&err);
    tc_batch_result batch;
    int status = tc_console_batch(tc_batch_select, &options, &batch);
    const tc_selection *selection = &batch.selection;
    if (status == TC_EXIT_OK && !print_ids(batch.specs, &selection->cases, &err))
        status = tc_command_fail(&err);
    if (status == TC_EXIT_OK && selection->n_nightly_left)
        fprintf(stderr, "tilecheck: %" PRIu64 " more with --nightly\n", selection->n_nightly_left);
    tc_batch_result_free(&batch);
    return status;
}

const tc_command tc_command_list = {
    .name = "list",
    .operands = "[SPEC|DIR...]",
    .summary = "print the id of each case that `run` would run",
    .details = "The specs are checked as for a run, so this also finds their errors.",
    .max_operands = SIZE_MAX,
    .options = {tc_selection_options},
    .run = list,
};
