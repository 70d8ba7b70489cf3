/* Grows the stack by touching the far end of a large array, once it is sure to have room. */
#include "engine/model/host_stack.h"

#include "engine/support/host_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum { RESERVED_BYTES = 4 * 1024 * 1024 };

static bool has_room(size_t size_bytes)
{
    void *trial = mmap(NULL, size_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size_bytes) == 0;
}

__attribute__((noinline)) static void grow(size_t size_bytes)
{
    volatile uint8_t *far_end = __builtin_alloca(size_bytes);
    *far_end = 0;
}

bool tc_host_stack_reserve(void)
{
    struct rlimit stack;
    if (tc_host_memory_limit() == UINT64_MAX || getrlimit(RLIMIT_STACK, &stack) != 0)
        return true;
    /* The arguments, the environment and the callers have the other half. */
    const size_t size_bytes = TC_MIN(stack.rlim_cur / 2, RESERVED_BYTES);
    if (!has_room(2 * size_bytes))
        return false;
    grow(size_bytes);
    return true;
}
