/* The program starts here. It finds the command, answers --help and --version, and runs it. */
#include "tools/cli/help.h"
#include "tools/cli/parse.h"
#include "tools/cli/registry.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(int argc, char *const *argv)
{
    for (int i = 2; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (is_help(argv[i]))
            return true;
    return false;
}

static int dispatch(tc_args *args)
{
    if (args->argc < 2) {
        tc_help_print_overview(stderr);
        return TC_EXIT_USAGE;
    }
    const char *first = args->argv[1];
    if (strcmp(first, "--version") == 0) {
        puts("tilecheck " TC_VERSION);
        return TC_EXIT_OK;
    }
    const bool starts_with_help = is_help(first) || strcmp(first, "help") == 0;
    if (starts_with_help && args->argc == 2) {
        tc_help_print_overview(stdout);
        return TC_EXIT_OK;
    }
    tc_error err;
    const tc_command *command = tc_command_find(starts_with_help ? args->argv[2] : first, &err);
    if (!command)
        return tc_command_fail(&err);
    if (starts_with_help || asks_for_help(args->argc, args->argv)) {
        tc_help_print_command(command, stdout);
        return TC_EXIT_OK;
    }
    return tc_args_parse(args, command, &err) ? command->run(args) : tc_command_fail(&err);
}

/* Otherwise the next file to be opened would take a closed stream's place, and get its text. Writes
 * to standard output must still fail. */
static bool fill_closed_streams(void)
{
    static const char *const stand_ins[] = {"/dev/null", "/dev/full", "/dev/null"};
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open(stand_ins[fd], O_RDWR) != fd)
            return false;
    return true;
}

int main(int argc, char **argv)
{
    if (!fill_closed_streams())
        return TC_EXIT_UNFINISHED;
    /* A file size limit should fail a write, as a full disk does, rather than kill us. */
    signal(SIGXFSZ, SIG_IGN);
    tc_arena arena = {0};
    tc_args args = {
        .argc = argc, .argv = argv, .codelets = tc_registry_codelets(), .arena = &arena};
    int status = dispatch(&args);
    tc_arena_free(&arena);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("tilecheck: error: cannot write to standard output\n", stderr);
        status = TC_EXIT_UNFINISHED;
    }
    return status;
}
