/* The limits that these tests set are too high to bind, even under AddressSanitizer. */
#include "engine/support/error.h"
#include "engine/support/host_memory.h"
#include "tests/unit/test.h"

#include <errno.h>
#include <sys/resource.h>

#define PETABYTE (UINT64_C(1) << 50)

/* False if this process already has a limit, which it may be unable to lift. */
static bool set_limits(rlim_t address_space, rlim_t data)
{
    return setrlimit(RLIMIT_AS, &(struct rlimit){address_space, RLIM_INFINITY}) == 0 &&
           setrlimit(RLIMIT_DATA, &(struct rlimit){data, RLIM_INFINITY}) == 0;
}

TEST(out_of_memory_names_each_limit_that_is_set)
{
    static const struct {
        rlim_t address_space, data;
        uint64_t lower;
        const char *text;
    } rows[] = {
        {PETABYTE, RLIM_INFINITY, PETABYTE,
         "out of memory; each process is limited to 1099511627776 KiB of address space (ulimit "
         "-v), so raise that limit, or ask the job's scheduler for more memory"},
        {2 * PETABYTE, PETABYTE, PETABYTE,
         "out of memory; each process is limited to 2199023255552 KiB of address space (ulimit -v) "
         "and 1099511627776 KiB of data (ulimit -d), so raise those limits, or ask the job's "
         "scheduler for more memory"},
        {RLIM_INFINITY, RLIM_INFINITY, UINT64_MAX, "out of memory"},
    };
    for (size_t i = 0; i < TC_COUNT(rows) && set_limits(rows[i].address_space, rows[i].data); i++) {
        tc_error err;
        tc_fail_memory(&err);
        CHECK_TEXT(err.msg, rows[i].text);
        CHECK(err.is_system && err.is_out_of_memory);
        CHECK_EQUAL(tc_host_memory_limit(), rows[i].lower);
    }
}

TEST(a_system_call_names_the_limit_only_if_it_lacked_memory)
{
    if (!set_limits(RLIM_INFINITY, PETABYTE))
        return;
    tc_error err;
    errno = ENOMEM;
    tc_fail_errno(&err, "a", "read");
    CHECK(err.is_out_of_memory && strstr(err.msg, "1099511627776 KiB of data (ulimit -d)"));
    errno = ENOSPC;
    tc_fail_errno(&err, "a", "write");
    CHECK(!err.is_out_of_memory && !strstr(err.msg, "ulimit"));
    CHECK(set_limits(RLIM_INFINITY, RLIM_INFINITY));
}
