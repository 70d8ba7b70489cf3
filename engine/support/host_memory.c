/* Reads the limits from the system each time, so that a test may change them. */
#include "engine/support/host_memory.h"

#include <inttypes.h>
#include <sys/resource.h>

static const struct {
    unsigned resource;
    const char *what, *command;
} memory_limits[] = {{RLIMIT_AS, "address space", "ulimit -v"}, {RLIMIT_DATA, "data", "ulimit -d"}};

static uint64_t limit_bytes(size_t row)
{
    struct rlimit limit;
    return getrlimit(memory_limits[row].resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? limit.rlim_cur
               : UINT64_MAX;
}

uint64_t tc_host_memory_limit(void)
{
    return TC_MIN(limit_bytes(0), limit_bytes(1));
}

tc_phrase tc_host_memory_advice(void)
{
    tc_phrase advice = {""};
    size_t n_set = 0;
    for (size_t i = 0; i < TC_COUNT(memory_limits); i++)
        if (limit_bytes(i) != UINT64_MAX)
            tc_phrase_add(&advice, "%s %" PRIu64 " KiB of %s (%s)",
                          n_set++ ? " and" : "; each process is limited to", limit_bytes(i) / 1024,
                          memory_limits[i].what, memory_limits[i].command);
    if (n_set)
        tc_phrase_add(&advice, ", so raise %s, or ask the job's scheduler for more memory",
                      n_set > 1 ? "those limits" : "that limit");
    return advice;
}
