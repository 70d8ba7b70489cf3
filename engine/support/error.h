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
    char msg[1024];
} tc_error;

/* All three return false. */
bool tc_fail(tc_error *err, tc_loc at, const char *fmt, ...) TC_PRINTF(3, 4);
/* "PATH: error: cannot VERB: strerror(errno)". A missing or forbidden file is the user's error;
 * any other errno is a system error. */
bool tc_fail_errno(tc_error *err, const char *path, const char *verb);
bool tc_fail_memory(tc_error *err);

/* Prints "file:line:col: error: message", with control characters escaped. */
void tc_error_print(const tc_error *err, FILE *out);

#endif
