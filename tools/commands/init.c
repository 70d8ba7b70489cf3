/* `tilecheck init` makes a new workspace with a working example, or drafts a spec for sources. */
#include "engine/support/embed.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "tools/describe/describe.h"
#include "tools/init/draft.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

TC_EMBED(example_kernel, "spec/examples/axpy.c");
TC_EMBED(example_spec, "spec/examples/axpy.yaml");
TC_EMBED(example_golden, "golden/axpy.golden");
TC_EMBED(assembly_kernel, "spec/examples/gain.S");
TC_EMBED(assembly_reference, "spec/examples/gain_reference.c");
TC_EMBED(assembly_spec, "spec/examples/gain.yaml");
TC_EMBED(assembly_golden, "golden/gain.golden");

static const tc_option options[] = {
    {"--assembly", NULL, "make the example's kernel IPU assembly instead of C", false},
    {"--from", "FILE", "instead, print a spec for the kernels of this C, C++ or assembly file",
     true},
    {"--class", "NAME", "with --from: only this class, template or function", false},
    {"-I", "DIR", "with --from: look for included files in this folder", true},
    {"-D", "NAME[=VALUE]", "with --from: define a macro", true},
    {"--device", "NAME", "with --from: compile for ipu1, ipu2 (the default) or ipu21", false},
    {0},
};

enum { FILES_MAX = 6 };

typedef struct {
    const char *name, *purpose, *text;
    bool may_exist; /* the user's own then stays */
    const char *path;
} new_file;

static bool exists(const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0;
}

static bool fail_existing(const new_file *file, tc_error *err)
{
    return tc_fail(err, TC_IN_FILE(file->path),
                   "the file already exists, and init overwrites nothing; name another folder");
}

/* A file that is exactly ours may be left from an init that was cut short. */
static bool check_file(const char *dir, new_file *file, tc_arena *arena, tc_error *err)
{
    if (!(file->path = tc_arena_printf(arena, "%s/%s", dir, file->name)))
        return tc_fail_memory(err);
    return file->may_exist || !exists(file->path) || tc_file_holds(file->path, file->text) ||
           fail_existing(file, err);
}

static bool make_folder_of(const char *path, tc_arena *arena, tc_error *err)
{
    const char *folder = tc_arena_string(arena, path, (size_t)(strrchr(path, '/') - path));
    return folder ? tc_file_make_dirs(folder, err) : tc_fail_memory(err);
}

/* What can refuse comes first, so that a refusal writes nothing. */
static bool write_files(const char *dir, new_file *files, size_t n_files, tc_arena *arena,
                        tc_error *err)
{
    int width = 0;
    for (size_t i = 0; i < n_files; i++)
        width = TC_MAX(width, (int)strlen(files[i].name));
    bool is_complete = true;
    for (size_t i = 0; i < n_files; i++) {
        if (!check_file(dir, &files[i], arena, err))
            return false;
        is_complete &= exists(files[i].path);
    }
    if (is_complete)
        return fail_existing(files, err);
    for (size_t i = 0; i < n_files; i++)
        if (!make_folder_of(files[i].path, arena, err))
            return false;
    for (const new_file *file = files; file < files + n_files; file++) {
        const bool is_kept = exists(file->path);
        tc_atomic_sweep(file->path);
        if (!is_kept && !tc_file_replace(file->path, file->text, strlen(file->text), err))
            return false;
        printf("  %-*s  %s\n", width, file->name,
               is_kept ? "exists, and is left as it is" : file->purpose);
    }
    return true;
}

static void print_next_steps(const char *program, const char *dir, const char *mistake)
{
    tc_text cd = {0}, name = {0};
    char absolute[PATH_MAX];
    if (strcmp(dir, ".") != 0) {
        tc_text_puts(&cd, dir[0] == '-' ? "  cd ./" : "  cd ");
        tc_escape_shell(&cd, dir);
        tc_text_puts(&cd, "\n");
        /* A relative path to the program would not survive the cd. */
        if (program[0] != '/' && strchr(program, '/') && realpath(program, absolute))
            program = absolute;
    }
    tc_escape_shell(&name, program);
    tc_print(stdout,
             "\nNext:\n%s  %s run      # compiles the kernel, runs it and judges it\n"
             "  %s regen    # after you change the spec: accepts the results as golden\n"
             "Then change %s, and run again.\n",
             tc_text_string(&cd), tc_text_string(&name), tc_text_string(&name), mistake);
    tc_text_free(&cd);
    tc_text_free(&name);
}

static new_file spec_file(const char *name, const char *text, tc_arena *arena)
{
    return (new_file){
        name, "its tests",
        tc_arena_printf(arena, "# yaml-language-server: $schema=schema.json\n%s", text), false,
        NULL};
}

static new_file golden_file(const char *name, const char *text)
{
    return (new_file){name, "their accepted results; commit it", text, false, NULL};
}

/* These two return the number of files. */
static size_t list_c_example(new_file *files, tc_arena *arena)
{
    files[0] = (new_file){"spec/axpy.c", "a kernel and its reference", example_kernel, false, NULL};
    files[1] = spec_file("spec/axpy.yaml", example_spec, arena);
    files[2] = golden_file("golden/axpy.golden", example_golden);
    return 3;
}

static size_t list_assembly_example(new_file *files, tc_arena *arena)
{
    files[0] = (new_file){"spec/gain.S", "a kernel in assembly", assembly_kernel, false, NULL};
    files[1] =
        (new_file){"spec/gain_reference.c", "its reference", assembly_reference, false, NULL};
    files[2] = spec_file("spec/gain.yaml", assembly_spec, arena);
    files[3] = golden_file("golden/gain.golden", assembly_golden);
    return 4;
}

static int make_workspace(const tc_args *args)
{
    tc_error err;
    const char *dir = args->n_operands && args->operands[0][0] ? args->operands[0] : ".";
    tc_text schema = {0};
    tc_describe_schema(&schema, args->codelets);
    const bool is_assembly = tc_args_has(args, "--assembly");
    new_file files[FILES_MAX];
    size_t n_files = (is_assembly ? list_assembly_example : list_c_example)(files, args->arena);
    files[n_files++] = (new_file){"spec/schema.json", "completion for editors",
                                  tc_text_string(&schema), true, NULL};
    files[n_files++] =
        (new_file){".gitignore", "keeps traces/ out of git", "/traces/\n", true, NULL};
    const bool ok = schema.failed || args->arena->failed
                        ? tc_fail_memory(&err)
                        : write_files(dir, files, n_files, args->arena, &err);
    tc_text_free(&schema);
    if (!ok)
        return tc_command_fail(&err);
    print_next_steps(args->argv[0], dir,
                     is_assembly ? "`brnz` to `brpos` in spec/gain.S"
                                 : "`i < end` to `i <= end` in spec/axpy.c");
    return TC_EXIT_OK;
}

static bool check_usage(const tc_args *args, bool is_draft, tc_error *err)
{
    for (const tc_parsed_option *it = args->options; it < args->options + args->n_options; it++) {
        if (is_draft && strcmp(it->name, "--assembly") == 0)
            return tc_fail(
                err, TC_NOWHERE,
                "--assembly chooses an example, and --from needs none; remove one of them");
        if (!is_draft && strcmp(it->name, "--assembly") != 0)
            return tc_fail(err, TC_NOWHERE, "%s needs --from FILE, the source to draft a spec for",
                           it->name);
    }
    return is_draft || args->n_operands <= 1 ||
           tc_fail(err, TC_NOWHERE, "unexpected argument '%s'; usage: tilecheck init [DIR]",
                   args->operands[1]);
}

static int init(const tc_args *args)
{
    tc_error err;
    const bool is_draft = tc_args_has(args, "--from");
    if (!check_usage(args, is_draft, &err) || (is_draft && !tc_draft_print(args, &err)))
        return tc_command_fail(&err);
    return is_draft ? TC_EXIT_OK : make_workspace(args);
}

const tc_command tc_command_init = {
    .name = "init",
    .operands = "[DIR]",
    .summary = "make a workspace with a small kernel, its reference and its spec",
    .details = "DIR is the current folder by default. No file is overwritten. With --from, init "
               "writes no file, and prints a spec with the fields of each kernel filled in. Any "
               "other arguments are then further source files.",
    .max_operands = SIZE_MAX,
    .options = {options},
    .run = init,
};
