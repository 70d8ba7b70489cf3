/* --help, from the commands' tables. */
#ifndef TC_CLI_HELP_H
#define TC_CLI_HELP_H

#include "tools/cli/command.h"

extern const char tc_help_purpose[];
extern const char tc_help_exit_status[];

void tc_help_print_overview(FILE *out);
void tc_help_print_command(const tc_command *command, FILE *out);

#endif
