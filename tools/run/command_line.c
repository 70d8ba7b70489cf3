/* Every word is quoted for a shell, so that users' text stays text. */
#include "tools/run/command_line.h"

#include "engine/batch/false_start.h"
#include "engine/batch/path.h"
#include "engine/support/escape.h"

#include <sys/stat.h>

const char *tc_recorded_command(const tc_args *args)
{
    tc_text line = {0};
    tc_text_puts(&line, "tilecheck");
    for (int i = 1; i < args->argc; i++) {
        const char *word = args->argv[i], *attached = word[0] == '-' ? strstr(word, "=/") : NULL;
        const char *value = attached ? attached + 1 : word;
        tc_text_printf(&line, " %.*s", (int)(value - word), word);
        tc_escape_shell(&line, tc_path_recorded(value, args->arena));
    }
    return tc_text_take(&line, args->arena);
}

const char *tc_run_path(const char *path, tc_arena *arena)
{
    struct stat info;
    if (!path)
        return NULL;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const char *name = tc_arena_string(arena, path, length);
    if (!name)
        return path;
    bool is_link = lstat(name, &info) == 0 && S_ISLNK(info.st_mode);
    return is_link ? tc_path_relative(name, ".", arena) : name;
}

const char *tc_started_run_path(const char *path, tc_arena *arena)
{
    const char *earlier = path ? tc_false_start_earlier_run(path, arena) : NULL;
    return earlier ? earlier : tc_run_path(path, arena);
}

void tc_put_operands(tc_text *command, const tc_args *args)
{
    for (size_t i = 0; i < args->n_operands; i++) {
        tc_text_puts(command, args->operands[i][0] == '-' ? " ./" : " ");
        tc_escape_shell(command, args->operands[i]);
    }
}

void tc_put_option(tc_text *command, tc_parsed_option option, tc_arena *arena)
{
    tc_text_printf(command, " %s", option.name);
    if (!*option.value)
        return;
    bool names_a_run =
        strcmp(option.name, "--failed-in") == 0 || strcmp(option.name, "--baseline") == 0;
    tc_text_puts(command, option.value[0] == '-' ? "=" : " ");
    tc_escape_shell(command, names_a_run ? tc_started_run_path(option.value, arena) : option.value);
}

void tc_put_options(tc_text *command, const tc_args *args, const tc_option *options)
{
    for (const tc_option *option = options; option->name; option++)
        for (size_t i = 0; i < args->n_options; i++)
            if (strcmp(args->options[i].name, option->name) == 0)
                tc_put_option(command, args->options[i], args->arena);
}
