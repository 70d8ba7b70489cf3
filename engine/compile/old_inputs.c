/* Decides on the second try, and keeps the first one's error. */
#include "engine/compile/old_inputs.h"

#include <string.h>

/* A source that only stores to an input is wrong under either rule, so it stays an error. */
bool tc_old_inputs_may_help(const char *messages)
{
    static const char *const complaints[] = {"qualifier", "value of type 'const", "conversion from",
                                             "conflicting types"};
    for (size_t i = 0; i < TC_COUNT(complaints); i++)
        if (strstr(messages, complaints[i]) && strstr(messages, "const "))
            return true;
    return false;
}

bool tc_old_inputs_try(bool (*compile)(void *context), void *context, bool *are_old, tc_text *held,
                       tc_error *err)
{
    if (compile(context))
        return true;
    if (err->is_system || !tc_old_inputs_may_help(tc_text_string(held)))
        return false;
    const tc_error first = *err;
    const size_t first_length = held->length;
    *are_old = true;
    *are_old = compile(context);
    tc_text_truncate(held, *are_old ? 0 : first_length);
    if (!*are_old && !err->is_system)
        *err = first;
    return *are_old;
}
