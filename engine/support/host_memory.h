/* The limits that a shell or a cluster sets on this process's memory. */
#ifndef TC_SUPPORT_HOST_MEMORY_H
#define TC_SUPPORT_HOST_MEMORY_H

#include "engine/support/phrase.h"

/* The lower of `ulimit -v` and `ulimit -d`, in bytes; UINT64_MAX if neither is set. */
uint64_t tc_host_memory_limit(void);
/* The end of a sentence, which names them and says what to do. It is empty if neither is set. */
tc_phrase tc_host_memory_advice(void);

#endif
