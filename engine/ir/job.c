/* The long jump out of a job. */
#include "engine/ir/job.h"

bool tc_ir_attempt(tc_ir_job *job, void (*work)(void *context), void *context)
{
    jmp_buf way_out;
    job->way_out = &way_out;
    if (setjmp(way_out)) {
        job->way_out = NULL;
        return false;
    }
    work(context);
    job->way_out = NULL;
    return true;
}

void tc_ir_leave(tc_ir_job *job)
{
    longjmp(*job->way_out, 1);
}

void tc_ir_give_up(tc_ir_job *job, tc_loc at, const char *fmt, ...)
{
    char why[sizeof job->err->msg];
    va_list args;
    va_start(args, fmt);
    vsnprintf(why, sizeof why, fmt, args);
    va_end(args);
    tc_error_set(job->err, at, "%s", why);
    tc_ir_leave(job);
}

void *tc_ir_need(tc_ir_job *job, const void *allocated)
{
    if (!allocated) {
        tc_fail_memory(job->err);
        tc_ir_leave(job);
    }
    return (void *)(uintptr_t)allocated; /* NOLINT(performance-no-int-to-ptr) */
}
