/* Starts a program with posix_spawn, and collects its output through a pipe. */
#include "engine/support/process.h"

#include "engine/support/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns 0 or an errno value. */
static int spawn(const char *const argv[], int output_fd, pid_t *child)
{
    /* exec takes `char *const *` for history's sake, and changes nothing. */
    char *const *words;
    memcpy(&words, &argv, sizeof words);
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code)
        return code;
    code = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!code)
        code = posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    if (!code)
        code = posix_spawn_file_actions_adddup2(&actions, output_fd, STDERR_FILENO);
    if (!code)
        code = posix_spawnp(child, argv[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

/* False if a stop is asked for while the program is silent. */
static bool drain(int fd, tc_text *output)
{
    char buffer[4096];
    while (tc_stop_await_input(fd)) {
        const ssize_t n_read = TEMP_FAILURE_RETRY(read(fd, buffer, sizeof buffer));
        if (n_read <= 0)
            return true;
        tc_text_append(output, buffer, (size_t)n_read);
    }
    return false;
}

bool tc_process_start(const char *const argv[], tc_process *process, tc_error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return tc_fail_errno(err, argv[0], "run");
    *process = (tc_process){.name = argv[0], .output_fd = ends[0]};
    const int code = spawn(argv, ends[1], &process->id);
    close(ends[1]);
    if (!code)
        return true;
    close(ends[0]);
    errno = code;
    return tc_fail_errno(err, argv[0], "run");
}

bool tc_process_finish(tc_process process, tc_text *output, int *status, tc_error *err)
{
    if (!drain(process.output_fd, output))
        kill(process.id, SIGTERM);
    close(process.output_fd);
    int how;
    if (TEMP_FAILURE_RETRY(waitpid(process.id, &how, 0)) < 0)
        return tc_fail_errno(err, process.name, "run");
    *status = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
    return !output->failed || tc_fail_memory(err);
}

bool tc_process_run(const char *const argv[], tc_text *output, int *status, tc_error *err)
{
    tc_process process = {0};
    return tc_process_start(argv, &process, err) && tc_process_finish(process, output, status, err);
}
