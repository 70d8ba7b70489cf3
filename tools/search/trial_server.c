/* Reads a variant back, judges it, and replies with its findings and the points that it reached. */
#include "tools/search/trial_server.h"

#include "engine/batch/interrupt.h"
#include "engine/codelet/case.h"
#include "engine/judge/judge.h"
#include "engine/numeric/simd.h"
#include "engine/spec/lone.h"
#include "engine/spec/state.h"
#include "engine/trace/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static bool send_all(int socket, const void *bytes, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        const ssize_t n_sent = TEMP_FAILURE_RETRY(
            send(socket, (const char *)bytes + done, size_bytes - done, MSG_NOSIGNAL));
        if (n_sent <= 0)
            return false;
        done += (size_t)n_sent;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        const ssize_t n_read =
            TEMP_FAILURE_RETRY(recv(socket, (char *)bytes + done, size_bytes - done, 0));
        if (n_read <= 0)
            return false;
        done += (size_t)n_read;
    }
    return true;
}

bool tc_trial_send(int socket, const tc_text *message)
{
    return send_all(socket, &message->length, sizeof message->length) &&
           send_all(socket, message->bytes, message->length);
}

bool tc_trial_receive(int socket, tc_text *message)
{
    size_t size_bytes;
    tc_text_truncate(message, 0);
    char *bytes = receive_all(socket, &size_bytes, sizeof size_bytes)
                      ? tc_text_extend(message, size_bytes)
                      : NULL;
    return bytes && receive_all(socket, bytes, size_bytes);
}

/* They go before the test's own, and keep any shape that those give to a tensor. */
static void read_inputs(tc_wire *in, tc_arena *arena, tc_case *c)
{
    const size_t n_new = tc_wire_get(in, tc_wire_left(in));
    tc_data *inputs = TC_NEW(arena, tc_data, n_new + c->n_inputs);
    if (!inputs)
        return;
    for (tc_data *it = inputs; it < inputs + n_new; it++) {
        const char *name = tc_wire_get_string(in);
        const tc_type type = (tc_type)tc_wire_get(in, TC_TYPE_COUNT - 1);
        const uint64_t n_elems = tc_wire_get64(in);
        const tc_data *listed = tc_case_input(c, name);
        *it = listed ? *listed : (tc_data){name, c->at, n_elems, .rank = 1, .shape = {n_elems}};
        it->file_bytes = tc_wire_get_bytes(in, n_elems * tc_type_size(type));
        snprintf(it->file_descr, sizeof it->file_descr, "%s", tc_types[type].npy_descr);
    }
    for (size_t i = 0; i < c->n_inputs; i++)
        inputs[n_new + i] = c->inputs[i];
    c->inputs = inputs;
    c->n_inputs += n_new;
}

static bool read_case(const tc_specs *specs, const tc_text *request, tc_arena *arena, tc_case *c,
                      tc_error *err)
{
    tc_wire in = tc_wire_over(request->bytes, request->length);
    const uint64_t ordinal = tc_wire_get64(&in);
    const char *text = tc_wire_get_string(&in);
    const tc_test *origin = tc_specs_test_at(specs, ordinal);
    tc_reporter reporter = tc_reporter_into(err);
    const tc_node *documents =
        tc_yaml_parse(origin->base.at.file, text, strlen(text), arena, &reporter);
    if (!documents ||
        !tc_lone_expand((tc_lone_test){origin, ordinal, documents->items[0]->items[0]}, arena, c,
                        err))
        return false;
    read_inputs(&in, arena, c);
    return !arena->failed || tc_fail_memory(err);
}

static void write_reply(tc_text *out, const tc_record *record, tc_hits *hits)
{
    size_t n_failing = 0;
    for (size_t i = 0; i < record->n_findings; i++)
        n_failing += !record->findings[i].is_note;
    tc_wire_put(out, n_failing);
    for (size_t i = 0; i < record->n_findings; i++) {
        const tc_finding *it = &record->findings[i];
        if (it->is_note)
            continue;
        tc_wire_put(out, it->kind);
        tc_wire_put_string(out, it->message);
        tc_wire_put_string(out, it->tensor);
        tc_wire_put_string(out, it->source.file);
        tc_wire_put(out, it->source.line);
    }
    tc_wire_put(out, hits->n_reached);
    for (size_t i = 0; i < hits->n_reached; i++)
        tc_wire_put(out, hits->reached[i]);
    tc_hits_clear(hits);
}

static void leave_the_terminal(pid_t parent)
{
    tc_interrupt_leave_to(parent);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

_Noreturn void tc_trial_serve(const tc_specs *specs, int socket, pid_t parent)
{
    leave_the_terminal(parent);
    tc_error err;
    tc_loader *loader = tc_specs_loader(specs);
    tc_coverage *coverage = tc_loader_coverage(loader);
    tc_judge *judge = tc_judge_new(&(tc_judge_options){0});
    const bool is_ready =
        judge ? tc_simd_select(&err) && tc_judge_prepare(judge, &(tc_case){.loader = loader}, &err)
              : tc_fail_memory(&err);
    tc_text request = {0}, reply = {0};
    tc_arena arena = {0};
    while (!reply.failed && tc_trial_send(socket, &reply) && tc_trial_receive(socket, &request)) {
        tc_case c;
        tc_record record = {0};
        tc_arena_reset(&arena);
        tc_text_truncate(&reply, 0);
        const bool is_judged = is_ready && read_case(specs, &request, &arena, &c, &err) &&
                               tc_judge_case(judge, &c, (tc_golden_view){0}, &record, &err);
        if (!is_judged && (!is_ready || err.is_system)) {
            tc_wire_put(&reply, TC_TRIAL_HOST_FAILED);
            tc_wire_put_bytes(&reply, &err, sizeof err);
            continue;
        }
        tc_wire_put(&reply, tc_judge_is_tainted(judge) ? TC_TRIAL_TAINTED : TC_TRIAL_SOUND);
        write_reply(&reply, is_judged ? &record : &(tc_record){0},
                    coverage ? &coverage->hits : &(tc_hits){0});
    }
    _exit(EXIT_SUCCESS);
}
