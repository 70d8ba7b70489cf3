/* A Python process that runs serve.py, and the messages that pass to and from it.
 *
 * A request is three sizes of 64 bits, then a header in JSON, a payload and the file's source. The
 * last two have the size -1 if they are absent. A reply is a status and a line of 32 bits, a size
 * of 64, and a body. The first reply comes unasked, and gives the versions. */
#ifndef TC_PYTHON_INTERPRETER_H
#define TC_PYTHON_INTERPRETER_H

#include "engine/compile/python_function.h"
#include "engine/support/phrase.h"
#include "engine/support/text.h"

#include <sys/types.h>

/* A zeroed one is not running. */
typedef struct {
    pid_t id;
    int socket;
    tc_phrase versions; /* "3.11.2, numpy 1.24.2" */
} tc_python;

typedef enum {
    TC_PYTHON_DONE,
    TC_PYTHON_NEEDS_SOURCE,
    TC_PYTHON_FAILED,   /* the reference did; the body says how */
    TC_PYTHON_UNUSABLE, /* likewise, but no case could use it */
    /* After the rest, the process is no longer running. */
    TC_PYTHON_DIED, /* the body says how */
    TC_PYTHON_CUT_SHORT,
} tc_python_status;

typedef struct {
    tc_python_status status;
    uint32_t line; /* in the function's file; 0: none */
    size_t size_bytes;
    const char *body; /* followed by a NUL */
} tc_python_reply;

/* Starts $PYTHON, or else python3, unless it is running, and waits until it has imported numpy. */
bool tc_python_start(tc_python *python, tc_error *err);
/* Kills it, and whatever it has started. */
void tc_python_end(tc_python *python);

typedef struct {
    const tc_python_function *function;
    const tc_text *header;
    const tc_text *payload; /* NULL: only find the function, and list the files that it imports */
    double most_seconds;    /* 0: no limit */
} tc_python_request;

/* The case's alarm and a stop both cut the wait short. Running out of memory shows in the arena. */
tc_python_reply tc_python_ask(tc_python *python, const tc_python_request *request, tc_arena *arena);

#endif
