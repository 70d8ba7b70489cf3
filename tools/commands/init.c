/* `tilecheck init` makes a new workspace with a working example. */
#include "engine/support/embed.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "tools/describe/describe.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

TC_EMBED(example_kernel, "spec/examples/axpy.c");
TC_EMBED(example_spec, "spec/examples/axpy.yaml");
TC_EMBED(example_golden, "golden/axpy.golden");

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

static bool check_file(const char *dir, new_file *file, tc_arena *arena, tc_error *err)
{
    if (!(file->path = tc_arena_printf(arena, "%s/%s", dir, file->name)))
        return tc_fail_memory(err);
    return file->may_exist || !exists(file->path) ||
           tc_fail(err, TC_IN_FILE(file->path),
                   "the file already exists, and init overwrites nothing; name another folder");
}

static bool make_folder_of(const char *path, tc_arena *arena, tc_error *err)
{
    const char *folder = tc_arena_string(arena, path, (size_t)(strrchr(path, '/') - path));
    return folder ? tc_file_make_dirs(folder, err) : tc_fail_memory(err);
}

/* What can refuse comes first: half a workspace would make the next init refuse too. */
static bool write_files(const char *dir, new_file *files, size_t n_files, tc_arena *arena,
                        tc_error *err)
{
    for (size_t i = 0; i < n_files; i++)
        if (!check_file(dir, &files[i], arena, err))
            return false;
    for (size_t i = 0; i < n_files; i++)
        if (!make_folder_of(files[i].path, arena, err))
            return false;
    for (const new_file *file = files; file < files + n_files; file++) {
        const bool is_kept = exists(file->path);
        if (!is_kept && !tc_file_replace(file->path, file->text, strlen(file->text), err))
            return false;
        printf("  %-20s%s\n", file->name, is_kept ? "exists, and is left as it is" : file->purpose);
    }
    return true;
}

static void print_next_steps(const char *program, const char *dir)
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
             "Then change `i < end` to `i <= end` in spec/axpy.c, and run again.\n",
             tc_text_string(&cd), tc_text_string(&name), tc_text_string(&name));
    tc_text_free(&cd);
    tc_text_free(&name);
}

static int init(const tc_args *args)
{
    tc_error err;
    const char *dir = args->n_operands && args->operands[0][0] ? args->operands[0] : ".";
    tc_text schema = {0};
    tc_describe_schema(&schema, args->codelets);
    new_file files[] = {
        {"spec/axpy.c", "a kernel and its reference", example_kernel, false, NULL},
        {"spec/axpy.yaml", "its tests",
         tc_arena_printf(args->arena, "# yaml-language-server: $schema=schema.json\n%s",
                         example_spec),
         false, NULL},
        {"golden/axpy.golden", "their accepted results; commit it", example_golden, false, NULL},
        {"spec/schema.json", "completion for editors", tc_text_string(&schema), true, NULL},
        {".gitignore", "keeps traces/ out of git", "/traces/\n", true, NULL},
    };
    const bool ok = schema.failed || args->arena->failed
                        ? tc_fail_memory(&err)
                        : write_files(dir, files, TC_COUNT(files), args->arena, &err);
    tc_text_free(&schema);
    if (!ok)
        return tc_command_fail(&err);
    print_next_steps(args->argv[0], dir);
    return TC_EXIT_OK;
}

const tc_command tc_command_init = {
    .name = "init",
    .operands = "[DIR]",
    .summary = "make a workspace with a small kernel, its reference and its spec",
    .details = "DIR is the current folder by default. No file is overwritten.",
    .max_operands = 1,
    .run = init,
};
