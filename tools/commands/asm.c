/* `tilecheck asm` assembles and links files, and lists the result. */
#include "engine/compile/assembly.h"
#include "tools/asm/listing.h"
#include "tools/asm/manual.h"
#include "tools/asm/options.h"
#include "tools/cli/command.h"

static const tc_option options[] = {
    {"-I", "DIR", "look for included files in this folder", true},
    {"-D", "NAME[=VALUE]", "define a macro for the C preprocessor", true},
    {"--device", "NAME", "assemble for ipu1, ipu2 (the default) or ipu21", false},
    {"--instructions", NULL, "print the list of instructions, in Markdown", false},
    {0},
};

static bool make_request(const tc_args *args, tc_assembly_request *request, tc_error *err)
{
    if (args->n_operands == 0)
        return tc_fail(err, TC_NOWHERE, "too few arguments; usage: tilecheck asm FILE...");
    for (size_t i = 0; i < args->n_operands; i++) {
        if (!tc_assembly_is_source(args->operands[i]))
            return tc_fail(err, TC_IN_FILE(args->operands[i]),
                           "the name of an assembly file ends in .S, or in .s if it needs no "
                           "preprocessor");
        tc_words_add(&request->paths, args->arena, args->operands[i]);
    }
    request->flags = tc_source_flags(args);
    return (!args->arena->failed || tc_fail_memory(err)) &&
           (request->device = tc_source_device(args, err));
}

static bool list_files(const tc_args *args, tc_error *err)
{
    tc_assembly_request request = {.keeps_paths = true};
    if (!make_request(args, &request, err))
        return false;
    tc_loaded_files files = {0};
    tc_assemblies *assemblies = tc_assemblies_new(&files);
    if (!assemblies)
        return tc_fail_memory(err);
    const tc_linked *linked = tc_assemblies_link(assemblies, &request, err);
    const bool ok = linked && tc_listing_print(linked, &files, args->arena, err);
    if (ok && linked->n_instructions == 0 && linked->n_segments == 0)
        fprintf(stderr, "tilecheck: note: there is no code or data to list\n");
    tc_assemblies_free(assemblies);
    tc_arena_free(&files.arena);
    return ok;
}

static int assemble(const tc_args *args)
{
    tc_error err;
    if (!tc_args_has(args, "--instructions"))
        return list_files(args, &err) ? TC_EXIT_OK : tc_command_fail(&err);
    if (args->n_operands || args->n_options > 1) {
        tc_fail(&err, TC_NOWHERE, "--instructions takes no files and no other options");
        return tc_command_fail(&err);
    }
    tc_manual_print_instructions();
    return TC_EXIT_OK;
}

const tc_command tc_command_asm = {
    .name = "asm",
    .operands = "FILE...",
    .summary = "assemble IPU assembly, and list it",
    .details = "The files are linked together. Each line of the listing has an address, an "
               "instruction and its source line. A .S file goes through the preprocessor of $CC "
               "first, and a .s file does not.",
    .max_operands = SIZE_MAX,
    .options = {options},
    .run = assemble,
};
