/* Starts the interpreter in a process group of its own, and speaks to it over a socket. */
#include "engine/python/interpreter.h"

#include "engine/model/alarm.h"
#include "engine/support/deadline.h"
#include "engine/support/embed.h"
#include "engine/support/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

TC_EMBED(serve_py, "engine/python/serve.py");

enum { SOCKET_FD = 3, START_SECONDS_MAX = 300, EXEC_FAILED = 127 };

#define ADVICE "install numpy, or set PYTHON to an interpreter that has it"

typedef struct {
    uint32_t status, line;
    uint64_t size_bytes;
} reply_head;

typedef struct {
    tc_python *python;
    tc_deadline deadline;
    bool was_cut_short;
} conversation;

/* After a send or a receive. The socket has a timeout, so neither waits for long. */
static bool may_go_on(conversation *c, ssize_t n_moved)
{
    if (n_moved >= 0 || (errno != EAGAIN && errno != EINTR))
        return n_moved > 0;
    c->was_cut_short =
        tc_alarm_has_rung || tc_stop_is_asked() || tc_deadline_has_passed(c->deadline);
    return !c->was_cut_short;
}

static bool send_all(conversation *c, const char *bytes, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        const ssize_t n_sent =
            send(c->python->socket, bytes + done, size_bytes - done, MSG_NOSIGNAL);
        if (!may_go_on(c, n_sent))
            return false;
        done += (size_t)TC_MAX(n_sent, 0);
    }
    return true;
}

static bool receive_all(conversation *c, void *bytes, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        const ssize_t n_read = recv(c->python->socket, (char *)bytes + done, size_bytes - done, 0);
        if (!may_go_on(c, n_read))
            return false;
        done += (size_t)TC_MAX(n_read, 0);
    }
    return true;
}

static int kill_and_wait(tc_python *python)
{
    int how = 0;
    kill(python->id, SIGKILL);
    kill(-python->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(python->id, &how, 0));
    close(python->socket);
    python->id = 0;
    return how;
}

void tc_python_end(tc_python *python)
{
    if (python->id)
        kill_and_wait(python);
}

static tc_python_reply give_up(const conversation *c, tc_arena *arena)
{
    const int how = kill_and_wait(c->python);
    if (c->was_cut_short)
        return (tc_python_reply){.status = TC_PYTHON_CUT_SHORT, .body = "was still running"};
    const char *body = WIFEXITED(how)
                           ? tc_arena_printf(arena, "exited with status %d", WEXITSTATUS(how))
                           : tc_arena_printf(arena, "died of signal %d (%s)", WTERMSIG(how),
                                             strsignal(WTERMSIG(how)));
    return (tc_python_reply){.status = TC_PYTHON_DIED, .body = body ? body : ""};
}

static tc_python_reply receive_reply(conversation *c, tc_arena *arena)
{
    reply_head head;
    /* A reference can write to the socket too. */
    if (!receive_all(c, &head, sizeof head) || head.status > TC_PYTHON_UNUSABLE)
        return give_up(c, arena);
    char *body = tc_arena_bytes(arena, TC_MIN(head.size_bytes, SIZE_MAX - 1) + 1);
    if (!body || !receive_all(c, body, head.size_bytes))
        return give_up(c, arena);
    body[head.size_bytes] = '\0';
    return (tc_python_reply){(tc_python_status)head.status, head.line, head.size_bytes, body};
}

static tc_python_reply exchange(conversation *c, const tc_python_request *request, bool has_source,
                                tc_arena *arena)
{
    const tc_loaded_file *file = request->function->file;
    const tc_text *payload = request->payload;
    const int64_t sizes[] = {(int64_t)request->header->length,
                             has_source ? (int64_t)file->size_bytes : -1,
                             payload ? (int64_t)payload->length : -1};
    tc_text message = {0}; /* in one piece, so that the interpreter wakes once */
    tc_text_append(&message, sizes, sizeof sizes);
    tc_text_puts(&message, tc_text_string(request->header));
    if (payload)
        tc_text_append(&message, tc_text_string(payload), payload->length);
    if (has_source)
        tc_text_append(&message, file->bytes, file->size_bytes);
    arena->failed |= message.failed;
    const bool was_sent = !message.failed && send_all(c, message.bytes, message.length);
    tc_text_free(&message);
    return was_sent ? receive_reply(c, arena) : give_up(c, arena);
}

tc_python_reply tc_python_ask(tc_python *python, const tc_python_request *request, tc_arena *arena)
{
    conversation c = {python, .deadline = tc_deadline_after(request->most_seconds)};
    tc_alarm_has_rung = 0;
    const tc_python_reply reply = exchange(&c, request, false, arena);
    return reply.status == TC_PYTHON_NEEDS_SOURCE ? exchange(&c, request, true, arena) : reply;
}

/* posix_spawn cannot ask for a signal at the parent's death, and a hung reference needs one. */
static _Noreturn void become_interpreter(const char *program, int socket, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    signal(SIGTERM, SIG_DFL);
    signal(SIGTTOU, SIG_IGN); /* it may print, though its group does not own the terminal */
    dup2(socket, SOCKET_FD);
    fcntl(SOCKET_FD, F_SETFD, 0);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (getppid() == parent)
        execlp(program, program, "-B", "-u", "-c", serve_py, (char *)NULL);
    struct {
        reply_head head;
        tc_phrase why;
    } reply = {{TC_PYTHON_UNUSABLE, 0, sizeof reply.why}, {""}};
    tc_phrase_add(&reply.why, "'%.200s' cannot be run (%s)", program, strerror(errno));
    send(SOCKET_FD, &reply, sizeof reply, MSG_NOSIGNAL);
    _exit(EXEC_FAILED);
}

static bool spawn(tc_python *python, const char *program, tc_error *err)
{
    const struct timeval tick = {.tv_usec = TC_STOP_WATCH_MILLISECONDS * 1000L};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return tc_fail_errno(err, program, "run");
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &tick, sizeof tick);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &tick, sizeof tick);
    const pid_t parent = getpid(), child = fork();
    if (child == 0)
        become_interpreter(program, ends[1], parent);
    if (child < 0) {
        tc_fail_errno(err, program, "run");
        close(ends[0]);
    }
    close(ends[1]);
    *python = (tc_python){.id = TC_MAX(child, 0), .socket = ends[0]};
    return child > 0;
}

bool tc_python_start(tc_python *python, tc_error *err)
{
    if (python->id)
        return true;
    const char *chosen = getenv("PYTHON"), *program = chosen && *chosen ? chosen : "python3";
    if (!spawn(python, program, err))
        return false;
    tc_arena arena = {0};
    tc_alarm_has_rung = 0;
    const tc_python_reply reply = receive_reply(
        &(conversation){python, .deadline = tc_deadline_after(START_SECONDS_MAX)}, &arena);
    if (reply.status == TC_PYTHON_DONE) {
        tc_phrase_add(&python->versions, "%s", reply.body);
    } else {
        tc_python_end(python);
        if (reply.status == TC_PYTHON_UNUSABLE)
            tc_fail(err, TC_NOWHERE, "the reference needs Python, but %s; " ADVICE, reply.body);
        else
            tc_fail(
                err, TC_NOWHERE,
                "the reference needs Python, but '%.200s' %s before it had imported numpy; " ADVICE,
                program, reply.body);
    }
    tc_arena_free(&arena);
    return reply.status == TC_PYTHON_DONE;
}
