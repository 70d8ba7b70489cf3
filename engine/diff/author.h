/* Reads a worker's number from the mark that a trace keeps of who wrote a byte. */
#ifndef TC_DIFF_AUTHOR_H
#define TC_DIFF_AUTHOR_H

#include "engine/ipu/machine.h"

/* -1 if no worker wrote it. */
static inline int32_t tc_author_worker(uint8_t author)
{
    return author >= TC_BY_WORKER ? author % TC_BY_WORKER : -1;
}

#endif
