/* Looks up the options of a parsed command line, and checks those that are numbers. */
#include "tools/cli/command.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *tc_args_value(const tc_args *args, const char *name)
{
    for (size_t i = 0; i < args->n_options; i++)
        if (strcmp(args->options[i].name, name) == 0)
            return args->options[i].value;
    return NULL;
}

bool tc_args_has(const tc_args *args, const char *name)
{
    return tc_args_value(args, name) != NULL;
}

const char *const *tc_args_values(const tc_args *args, const char *name, size_t *n_values)
{
    *n_values = 0;
    const char **values = TC_NEW(args->arena, const char *, args->n_options + 1);
    for (size_t i = 0; values && i < args->n_options; i++)
        if (strcmp(args->options[i].name, name) == 0)
            values[(*n_values)++] = args->options[i].value;
    return values;
}

bool tc_args_integer(const tc_args *args, const char *name, uint64_t min, uint64_t max,
                     uint64_t *number, tc_error *err)
{
    const char *text = tc_args_value(args, name);
    if (!text)
        return true;
    char *end;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || value < min || value > max)
        return tc_fail(err, TC_NOWHERE,
                       "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                       min, max, text);
    *number = value;
    return true;
}

bool tc_args_real(const tc_args *args, const char *name, double min, double max, double *number,
                  tc_error *err)
{
    const char *text = tc_args_value(args, name);
    if (!text)
        return true;
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= min && value <= max))
        return tc_fail(err, TC_NOWHERE, "%s takes a number from %g to %g, not '%s'", name, min, max,
                       text);
    *number = value;
    return true;
}

int tc_command_fail(const tc_error *err)
{
    fflush(stdout);
    tc_error_print(err, stderr);
    return err->is_system ? TC_EXIT_UNFINISHED : TC_EXIT_USAGE;
}
