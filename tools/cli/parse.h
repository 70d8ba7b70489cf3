/* Parses the words of a command line into tc_args. */
#ifndef TC_CLI_PARSE_H
#define TC_CLI_PARSE_H

#include "tools/cli/registry.h"

/* The command's option number `index`, over all its tables; NULL past the last. */
const tc_option *tc_command_option(const tc_command *command, size_t index);

const tc_command *tc_command_find(const char *name, tc_error *err);

/* Reads the words after the command's name. `args` already has its argc, argv and arena. */
bool tc_args_parse(tc_args *args, const tc_command *command, tc_error *err);

#endif
