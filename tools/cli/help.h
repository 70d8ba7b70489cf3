/* Prints --help from the commands' tables. */
#ifndef TC_CLI_HELP_H
#define TC_CLI_HELP_H

#include "tools/cli/command.h"

extern const char tc_help_purpose[];
extern const char tc_help_exit_status[];

/* A name and an optional value, and from `column` on a folded text. */
void tc_help_print_row(const char *name, const char *value, const char *text, int column,
                       FILE *out);
void tc_help_print_overview(FILE *out);
void tc_help_print_command(const tc_command *command, FILE *out);

#endif
