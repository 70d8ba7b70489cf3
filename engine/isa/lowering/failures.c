/* The table of those functions, by patterns of their names. */
#include "engine/isa/lowering/failures.h"

#include <fnmatch.h>
#include <stdio.h>

bool tc_low_matches(const char *patterns, const char *name)
{
    char group[256];
    snprintf(group, sizeof group, "@(%s)", patterns);
    return fnmatch(group, name, FNM_EXTMATCH) == 0;
}

const char *tc_low_find_failure(const char *name)
{
    static const char *const failures[][2] = {
        {"tc_kernel_fail", "*"},
        {"__assert_fail", "assert(*) failed"},
        {"abort|_ZSt9terminatev", "it called abort()"},
        {"exit|_exit|_Exit|quick_exit", "it called exit()"},
        {"llvm.ubsantrap", "it indexes outside an array or a vector"},
        {"llvm.*trap",
         "it hit a trap, as __builtin_trap and the end of a function that must return "
         "a value do"},
        {"_ZSt*__throw_*|_ZSt*assert_fail*", "the C++ library refused its arguments"},
        {"__cxa_pure_virtual", "it called a pure virtual function"},
        {"_ZdlPv*", "it deleted an object, but a tile has no heap"},
    };
    for (size_t i = 0; i < TC_COUNT(failures); i++)
        if (tc_low_matches(failures[i][0], name))
            return failures[i][1];
    return NULL;
}
