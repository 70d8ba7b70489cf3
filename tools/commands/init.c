#include "engine/support/embed.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "tools/describe/describe.h"

#include <sys/stat.h>

TC_EMBED(example_kernel, "spec/examples/axpy.c");
TC_EMBED(example_spec, "spec/examples/axpy.yaml");
TC_EMBED(example_golden, "golden/axpy.golden");

typedef struct {
    const char *name, *purpose, *text;
    bool may_exist; /* the user's own then stays */
    const char *path;
} new_file;

static bool write_files(const char *dir, new_file *files, size_t n_files, tc_arena *arena,
                        tc_error *err)
{
    struct stat info;
    for (new_file *file = files; file < files + n_files; file++) {
        if (!(file->path = tc_arena_printf(arena, "%s/%s", dir, file->name)))
            return tc_fail_memory(err);
        if (lstat(file->path, &info) != 0)
            continue;
        if (!file->may_exist)
            return tc_fail(
                err, TC_IN_FILE(file->path),
                "the file already exists, and init overwrites nothing; name another folder");
        file->path = NULL;
    }
    for (const new_file *file = files; file < files + n_files; file++) {
        if (!file->path)
            continue;
        const char *folder =
            tc_arena_string(arena, file->path, (size_t)(strrchr(file->path, '/') - file->path));
        if (!folder)
            return tc_fail_memory(err);
        if (!tc_file_make_dirs(folder, err) ||
            !tc_file_replace(file->path, file->text, strlen(file->text), err))
            return false;
        printf("  %-20s%s\n", file->name, file->purpose);
    }
    return true;
}

static void print_next_steps(const char *program, const char *dir)
{
    tc_text text = {0};
    if (strcmp(dir, ".") != 0) {
        tc_text_puts(&text, dir[0] == '-' ? "  cd ./" : "  cd ");
        tc_escape_shell(&text, dir);
        tc_text_puts(&text, "\n");
    }
    /* A relative path to the program would not survive the cd. */
    const char *name = text.length && program[0] != '/' ? "tilecheck" : program;
    tc_print(stdout,
             "\nNext:\n%s  %s run      # compiles the kernel, runs it and judges it\n"
             "  %s regen    # after you change the spec: accepts the results as golden\n"
             "Then change `i < end` to `i <= end` in spec/axpy.c, and run again.\n",
             tc_text_string(&text), name, name);
    tc_text_free(&text);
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
