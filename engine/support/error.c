/* Formats and prints errors, and tells a user's mistake from a failure of the machine. */
#include "engine/support/error.h"

#include "engine/support/escape.h"
#include "engine/support/host_memory.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

void tc_error_set(tc_error *err, tc_loc at, const char *fmt, ...)
{
    if (!err)
        return;
    /* Built aside, so that the arguments may be parts of *err itself. */
    tc_error made = {.line = at.line, .col = at.col};
    snprintf(made.file, sizeof made.file, "%s", at.file ? at.file : "");
    va_list args;
    va_start(args, fmt);
    vsnprintf(made.msg, sizeof made.msg, fmt, args);
    va_end(args);
    *err = made;
}

void tc_error_set_memory(tc_error *err, const char *when)
{
    tc_error_set(err, TC_NOWHERE, "out of memory%s%s", when, tc_host_memory_advice().text);
    if (err)
        err->is_system = err->is_out_of_memory = true;
}

static bool is_users_fault(int code)
{
    return code == ENOENT || code == EACCES || code == EPERM || code == ENOTDIR || code == EISDIR ||
           code == ENAMETOOLONG || code == ELOOP || code == EEXIST;
}

void tc_error_set_errno(tc_error *err, const char *path, const char *verb)
{
    const int code = errno;
    tc_error_set(err, TC_IN_FILE(path), "cannot %s: %s%s", verb, strerror(code),
                 code == ENOMEM ? tc_host_memory_advice().text : "");
    if (!err)
        return;
    err->is_system = !is_users_fault(code);
    err->is_out_of_memory = code == ENOMEM;
}

void tc_error_print(const tc_error *err, FILE *out)
{
    char place[32] = "";
    if (err->line && err->col)
        snprintf(place, sizeof place, ":%u:%u", err->line, err->col);
    else if (err->line)
        snprintf(place, sizeof place, ":%u", err->line);
    tc_print(out, "%s%s: error: %s\n", err->file[0] ? err->file : "tilecheck", place, err->msg);
}
