/* This is the parent's side. It sends the test as YAML, so each try is of text that could be
 * printed, and it enforces the time limit. */
#include "tools/search/trier.h"

#include "engine/batch/interrupt.h"
#include "engine/spec/yaml_write.h"
#include "engine/support/stop.h"
#include "engine/trace/wire.h"
#include "tools/search/trial_server.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const double GRACE_SECONDS = 2; /* from SIGALRM to SIGKILL */

static void end_process(tc_trier *trier)
{
    if (!trier->process)
        return;
    kill(trier->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(trier->process, NULL, 0));
    close(trier->socket);
    trier->process = 0;
}

void tc_trier_end(tc_trier *trier)
{
    end_process(trier);
    tc_text_free(&trier->message);
}

/* Waiting is counted in ticks, so that time in which the command was suspended is not. */
static bool await_reply(tc_trier *trier, double most_seconds, bool *is_overdue)
{
    struct pollfd wanted = {.fd = trier->socket, .events = POLLIN};
    for (double waited = 0; !tc_interrupted() && waited < most_seconds + GRACE_SECONDS;) {
        const int n_ready = poll(&wanted, 1, TC_STOP_WATCH_MILLISECONDS);
        if (n_ready > 0)
            return tc_trial_receive(trier->socket, &trier->message);
        waited += n_ready == 0 ? (double)TC_STOP_WATCH_MILLISECONDS / 1000 : 0;
        if ((*is_overdue = waited >= most_seconds))
            kill(trier->process, SIGALRM);
    }
    return false;
}

static bool fail_stopped(tc_error *err)
{
    tc_error_set(err, TC_NOWHERE, "stopped by %s", tc_interrupted());
    err->is_system = true;
    return false;
}

static bool start_process(tc_trier *trier, tc_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return tc_fail_errno(err, "tilecheck", "start a process");
    fflush(NULL);
    const pid_t parent = getpid(), child = fork();
    if (child == 0) {
        close(ends[0]);
        tc_trial_serve(trier->specs, ends[1], parent);
    }
    if (child < 0) {
        tc_fail_errno(err, "tilecheck", "start a process");
        close(ends[0]);
    }
    close(ends[1]);
    trier->process = TC_MAX(child, 0);
    trier->socket = ends[0];
    /* Python's start does not count against the first try. */
    if (child < 0 || await_reply(trier, TC_TRIAL_START_SECONDS_MAX, &(bool){0}))
        return child > 0;
    end_process(trier);
    return tc_interrupted() ? fail_stopped(err) : tc_fail_memory(err);
}

static void write_request(tc_text *out, const tc_variant *variant)
{
    tc_text_truncate(out, 0);
    tc_wire_put(out, variant->test.ordinal);
    tc_yaml_write_test(out, variant->test.node);
    tc_wire_put(out, 0);
    tc_wire_put(out, variant->n_inputs);
    for (size_t i = 0; i < variant->n_inputs; i++) {
        const tc_tensor *it = &variant->inputs[i];
        tc_wire_put_string(out, it->name);
        tc_wire_put(out, it->type);
        tc_wire_put(out, it->n_elems);
        tc_wire_put_bytes(out, it->initial, tc_tensor_bytes(it));
    }
}

static bool read_reply(const tc_text *message, tc_arena *arena, tc_attempt *attempt,
                       bool *is_tainted, tc_error *err)
{
    const void *bytes = tc_arena_copy(arena, message->bytes, message->length);
    if (!bytes)
        return tc_fail_memory(err);
    tc_wire in = tc_wire_over(bytes, message->length);
    const uint64_t state = tc_wire_get64(&in);
    *is_tainted = state != TC_TRIAL_SOUND;
    if (state == TC_TRIAL_HOST_FAILED) {
        tc_wire_copy(&in, err, sizeof *err);
        return false;
    }
    attempt->n_findings = tc_wire_get(&in, TC_FINDINGS_MAX);
    attempt->findings = TC_NEW(arena, tc_finding, attempt->n_findings);
    for (size_t i = 0; attempt->findings && i < attempt->n_findings; i++) {
        tc_finding *it = &attempt->findings[i];
        it->kind = (tc_kind)tc_wire_get(&in, TC_KIND_COUNT - 1);
        it->message = tc_wire_get_string(&in);
        it->tensor = tc_wire_get_string(&in);
        it->source.file = tc_wire_get_string(&in);
        it->source.line = tc_wire_get32(&in);
    }
    attempt->n_points = tc_wire_get(&in, tc_wire_left(&in));
    attempt->points = TC_NEW(arena, uint32_t, attempt->n_points);
    for (size_t i = 0; attempt->points && i < attempt->n_points; i++)
        attempt->points[i] = tc_wire_get32(&in);
    return !arena->failed || tc_fail_memory(err);
}

static bool record_death(bool is_overdue, tc_arena *arena, tc_attempt *attempt, tc_error *err)
{
    const tc_finding death = {.kind = is_overdue ? TC_TIMEOUT : TC_CRASH,
                              .message = is_overdue ? "the case was killed, as its time was up"
                                                    : "the case's process died"};
    *attempt = (tc_attempt){1, tc_arena_copy(arena, &death, sizeof death), 0, NULL};
    return attempt->findings || tc_fail_memory(err);
}

bool tc_trier_try(tc_trier *trier, const tc_variant *variant, tc_arena *arena, tc_attempt *attempt,
                  tc_error *err)
{
    *attempt = (tc_attempt){0};
    if (!trier->process && !start_process(trier, err))
        return false;
    trier->n_tries++;
    write_request(&trier->message, variant);
    if (trier->message.failed)
        return tc_fail_memory(err);
    bool is_overdue = false, is_tainted = true;
    const bool has_reply = tc_trial_send(trier->socket, &trier->message) &&
                           await_reply(trier, trier->timeout_seconds, &is_overdue);
    const bool ok = tc_interrupted()        ? fail_stopped(err)
                    : trier->message.failed ? tc_fail_memory(err)
                    : has_reply ? read_reply(&trier->message, arena, attempt, &is_tainted, err)
                                : record_death(is_overdue, arena, attempt, err);
    if (is_tainted || is_overdue)
        end_process(trier);
    return ok;
}
