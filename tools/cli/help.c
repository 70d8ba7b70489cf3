/* Lays out the help text, folded to 80 columns. */
#include "tools/cli/help.h"

#include "tools/cli/parse.h"

#include <string.h>

enum { WIDTH = 80, TEXT_COLUMN = 26 };

const char tc_help_purpose[] =
    "Verifies Graphcore IPU codelets and exchange plans on a software model. Cycles are "
    "estimated or simulated, and nothing is run on an IPU.";

const char tc_help_exit_status[] =
    "0: all passed, or no difference. 1: a case failed, or the runs differ. 2: bad usage, spec or "
    "stored file. 3: the work was not finished.";

/* Prints from `indent` on, folding at spaces. The cursor is already at `indent`. */
static void print_folded(const char *text, int indent, FILE *out)
{
    const size_t room = (size_t)(WIDTH - indent);
    while (*text) {
        size_t length = strcspn(text, "\n");
        const char *space = length > room ? memrchr(text, ' ', room + 1) : NULL;
        if (space)
            length = (size_t)(space - text);
        fprintf(out, "%.*s\n", (int)length, text);
        text += length + (text[length] != '\0');
        if (*text)
            fprintf(out, "%*s", indent, "");
    }
}

void tc_help_print_row(const char *name, const char *value, const char *text, int column, FILE *out)
{
    int used = fprintf(out, "  %s %s", name, value ? value : "");
    if (used >= column) {
        fputc('\n', out);
        used = 0;
    }
    fprintf(out, "%*s", column - used, "");
    print_folded(text, column, out);
}

void tc_help_print_overview(FILE *out)
{
    fputs("usage: tilecheck COMMAND [ARGUMENT...]\n\n", out);
    print_folded(tc_help_purpose, 0, out);
    fputs("\nCommands:\n", out);
    for (const tc_command *const *command = tc_commands; *command; command++)
        tc_help_print_row((*command)->name, NULL, (*command)->summary, 14, out);
    fputs("\n'tilecheck COMMAND --help' lists a command's options; 'tilecheck --version' prints\n"
          "the version. To start, run 'tilecheck init'.\n\nExit status:\n  ",
          out);
    print_folded(tc_help_exit_status, 2, out);
}

void tc_help_print_command(const tc_command *command, FILE *out)
{
    const bool has_options = tc_command_option(command, 0) != NULL;
    fprintf(out, "usage: tilecheck %s %s%s\n\n", command->name, has_options ? "[OPTION...] " : "",
            command->operands ? command->operands : "");
    print_folded(command->summary, 0, out);
    if (command->details) {
        fputc('\n', out);
        print_folded(command->details, 0, out);
    }
    if (has_options)
        fputs("\nOptions:\n", out);
    const tc_option *option;
    for (size_t i = 0; (option = tc_command_option(command, i)); i++)
        tc_help_print_row(option->name, option->value, option->help, TEXT_COLUMN, out);
}
