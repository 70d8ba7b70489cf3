/* Decides on the second try, and keeps the first one's error. */
#include "engine/compile/old_inputs.h"

#include <string.h>

/* A store to an input was wrong under either rule. */
bool tc_old_inputs_may_help(const char *messages)
{
    return strstr(messages, "const ") && !strstr(messages, "read-only") &&
           !strstr(messages, "cannot assign");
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
