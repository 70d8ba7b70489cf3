/* The `describe` command lists what specs can say, and prints the schema, man page and completion
 * script. */
#include "tools/describe/describe.h"

#include "engine/support/suggest.h"

#include <strings.h>

static const tc_option options[] = {
    {"--schema", NULL, "print the JSON Schema of specs", false},
    {"--man", NULL, "print the man page", false},
    {"--completion", NULL, "print the completion script for bash", false},
    {0},
};

static bool describe_codelet(const char *name, tc_codelets codelets, tc_error *err)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, name);
    for (size_t i = 0; i < codelets.n_items; i++) {
        if (strcasecmp(codelets.items[i]->name, name) == 0) {
            tc_describe_codelet(stdout, codelets.items[i]);
            return true;
        }
        tc_suggest_offer(&suggest, codelets.items[i]->name);
    }
    return tc_fail(err, TC_NOWHERE, "unknown codelet '%.80s'; %s", name, tc_suggest_hint(&suggest));
}

static bool print_schema(tc_codelets codelets, tc_error *err)
{
    tc_text schema = {0};
    tc_describe_schema(&schema, codelets);
    const bool ok = !schema.failed || tc_fail_memory(err);
    fputs(ok ? schema.bytes : "", stdout);
    tc_text_free(&schema);
    return ok;
}

static int describe(const tc_args *args)
{
    tc_error err;
    bool ok = true;
    if (args->n_options + args->n_operands > 1)
        ok = tc_fail(&err, TC_NOWHERE, "describe takes one codelet or one option");
    else if (args->n_operands)
        ok = describe_codelet(args->operands[0], args->codelets, &err);
    else if (tc_args_has(args, "--schema"))
        ok = print_schema(args->codelets, &err);
    else if (tc_args_has(args, "--man"))
        tc_describe_man_page(stdout, args->codelets);
    else if (tc_args_has(args, "--completion"))
        tc_describe_completion(stdout, args->codelets);
    else
        tc_describe_overview(stdout, args->codelets);
    return ok ? TC_EXIT_OK : tc_command_fail(&err);
}

const tc_command tc_command_describe = {
    .name = "describe",
    .operands = "[CODELET]",
    .summary = "list codelets and spec keys, or a codelet's parameters, tensors and defaults",
    .max_operands = 1,
    .options = {options},
    .run = describe,
};
