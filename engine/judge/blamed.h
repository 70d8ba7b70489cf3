/* The worker, line and step that a wrong byte is laid to. */
#ifndef TC_JUDGE_BLAMED_H
#define TC_JUDGE_BLAMED_H

#include "engine/model/model.h"
#include "engine/support/phrase.h"

#define TC_NO_STEP SIZE_MAX

typedef struct {
    int32_t tile, worker; /* -1: unknown. The tile is the worker's, or else the byte's */
    tc_source source;
    tc_phrase clause;   /* "; stored by worker 5 at k.c:12", or "" */
    size_t step;        /* TC_NO_STEP but in a user's program */
    const char *vertex; /* may be NULL */
    tc_moment moment;
} tc_blame;

#endif
