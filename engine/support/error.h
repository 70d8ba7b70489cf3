/* An error says where and what. Fill it once, where the most is known; callers pass `false` up. */
#ifndef TC_SUPPORT_ERROR_H
#define TC_SUPPORT_ERROR_H

#include "engine/support/common.h"

#include <stdio.h>

typedef struct {
    const char *file;   /* NULL: no file */
    unsigned line, col; /* 1-based; line 0: the whole file */
} tc_loc;

#define TC_NOWHERE ((tc_loc){0})
#define TC_IN_FILE(path) ((tc_loc){.file = (path)})

typedef struct {
    char file[512]; /* a copy, so that an error outlives whatever named the file */
    unsigned line, col;
    bool is_system; /* the machine failed (disk, memory), not the input: exit status 3, not 2 */
    bool is_out_of_memory;
    char msg[1024];
} tc_error;

/* `err` may be NULL when nobody wants the reason. */
TC_COLD void tc_error_set(tc_error *err, tc_loc at, const char *fmt, ...) TC_PRINTF(3, 4);
TC_COLD void tc_error_set_errno(tc_error *err, const char *path, const char *verb);
/* "out of memory", then `when` (such as " in case X"), then any limit that is set and what to do.
 */
TC_COLD void tc_error_set_memory(tc_error *err, const char *when);

/* The tc_fail family is always false, in a way that compilers and analysers can see. */
static inline bool tc_false(void)
{
    return false;
}

#define tc_fail(...) (tc_error_set(__VA_ARGS__), tc_false())

/* "PATH: error: cannot VERB: strerror(errno)". A missing or forbidden file is the user's error;
 * any other errno is a system error. */
static inline bool tc_fail_errno(tc_error *err, const char *path, const char *verb)
{
    tc_error_set_errno(err, path, verb);
    return false;
}

static inline bool tc_fail_memory(tc_error *err)
{
    tc_error_set_memory(err, "");
    return false;
}

/* Prints "file:line:col: error: message", with control characters escaped. */
void tc_error_print(const tc_error *err, FILE *out);

#endif
