/* Calls the function, and turns each way in which it can go wrong into a finding of its case. */
#include "engine/judge/python_reference.h"

#include "engine/judge/reference.h"
#include "engine/python/answer.h"
#include "engine/python/request.h"

static tc_python_reply call(tc_python *python, const tc_program *program)
{
    tc_text header = {0}, payload = {0};
    tc_python_reply reply = {.status = TC_PYTHON_FAILED, .body = ""};
    tc_python_write_call(program, &header, &payload);
    program->arena->failed |= header.failed || payload.failed;
    if (!program->arena->failed)
        reply = tc_python_ask(python,
                              &(tc_python_request){program->python->function, &header, &payload, 0},
                              program->arena);
    tc_text_free(&header);
    tc_text_free(&payload);
    return reply;
}

static void report(tc_program *program, tc_python_reply reply)
{
    const tc_python_function *function = program->python->function;
    const bool is_late = reply.status == TC_PYTHON_CUT_SHORT;
    tc_finding *finding = tc_findings_add(
        program->findings, is_late ? TC_TIMEOUT : TC_CRASH,
        "the reference %s:%s, not the kernel, is at fault: %s%s%s", function->file->path,
        function->name, reply.status >= TC_PYTHON_DIED ? "Python " : "", reply.body,
        is_late ? " when the case's time was up" : "");
    if (reply.line)
        finding->source = (tc_source){function->file->path, reply.line, false};
    tc_reference_forget_values(program);
}

bool tc_python_reference_compute(tc_python *python, tc_program *program, tc_model *model,
                                 bool *has_failed, tc_error *err)
{
    if (!tc_python_start(python, err))
        return false;
    tc_python_reply reply = call(python, program);
    tc_phrase why = {""};
    if (reply.status == TC_PYTHON_DONE &&
        !tc_python_take_answer(program, reply.body, reply.size_bytes, &why))
        reply = (tc_python_reply){.status = TC_PYTHON_FAILED, .body = why.text};
    *has_failed = reply.status != TC_PYTHON_DONE;
    if (*has_failed)
        report(program, reply);
    /* The runner must ask whether the alarm was this case's own. */
    model->has_tainted_process |= reply.status == TC_PYTHON_CUT_SHORT;
    return !program->arena->failed || tc_fail_memory(err);
}
