/* Writes the man page in roff, from the same tables as `--help`. */
#include "tools/cli/help.h"
#include "tools/cli/parse.h"
#include "tools/describe/describe.h"

#include <limits.h>

/* Quotes and hyphens stay ASCII, so that commands can be copied. Only an indented line, which is an
 * example, keeps its break. */
static void print_roff(FILE *out, const char *text)
{
    static const char *const escapes[UCHAR_MAX + 1] = {
        ['-'] = "\\-",   ['\\'] = "\\e",  ['\''] = "\\(aq", ['`'] = "\\(ga",
        ['"'] = "\\(dq", ['~'] = "\\(ti", ['^'] = "\\(ha"};
    fputs("\\&", out);
    for (bool is_example = false; *text; text++) {
        if (*text == '\n') {
            fputs(is_example || text[1] == ' ' ? "\n.br\n\\&" : "\n\\&", out);
            is_example = text[1] == ' ';
        } else if (escapes[(unsigned char)*text])
            fputs(escapes[(unsigned char)*text], out);
        else
            fputc(*text, out);
    }
}

static void print_paragraph(FILE *out, const char *request, const char *text)
{
    fprintf(out, "%s\n", request);
    print_roff(out, text);
    fputc('\n', out);
}

static void print_item(FILE *out, const char *name, const char *value, const char *text)
{
    fputs(".TP\n\\fB", out);
    print_roff(out, name);
    fputs("\\fR \\fI", out);
    print_roff(out, value ? value : "");
    print_paragraph(out, "\\fR", text);
}

static void print_command(FILE *out, const tc_command *command)
{
    fprintf(out, ".SS tilecheck %s ", command->name);
    print_roff(out, command->operands ? command->operands : "");
    print_paragraph(out, "", command->summary);
    if (command->details)
        print_paragraph(out, ".PP", command->details);
    const tc_option *option;
    for (size_t i = 0; (option = tc_command_option(command, i)); i++)
        print_item(out, option->name, option->value, option->help);
}

void tc_describe_man_page(FILE *out, tc_codelets codelets)
{
    static const char *const variables[][2] = {
        {"CC, CXX", "the compilers of users' kernels: gcc or clang, g++ or clang++"},
        {"CLANG", "the clang that compiles kernels with path: ipu"},
        {"XDG_CACHE_HOME", "compiled kernels are kept in its folder tilecheck (default: ~/.cache)"},
        {"TILECHECK_SIMD", "scalar, avx2 or avx512 forces that conversion path"},
        {"TMPDIR", "where large runs are sorted"},
        {"NO_COLOR", "keeps colour off the progress bar"},
    };
    fputs(".TH TILECHECK 1 \"\" \"tilecheck " TC_VERSION
          "\"\n.nh\n.ad l\n.SH NAME\ntilecheck \\- verify IPU codelets and exchange plans on a "
          "model\n"
          ".SH SYNOPSIS\n.B tilecheck\n.I COMMAND\n[\\fIARGUMENT\\fR...]\n",
          out);
    print_paragraph(out, ".SH DESCRIPTION", tc_help_purpose);
    print_paragraph(
        out, ".PP",
        "A spec that names a source file compiles and runs that code, with your rights.");
    fputs(".SH COMMANDS\n", out);
    for (const tc_command *const *command = tc_commands; *command; command++)
        print_command(out, *command);
    fputs(".SH CODELETS\n", out);
    for (size_t i = 0; i < codelets.n_items; i++)
        print_item(out, codelets.items[i]->name, NULL, codelets.items[i]->help);
    fputs(".SH FINDINGS\n", out);
    for (size_t kind = TC_NOTE + 1; kind < TC_KIND_COUNT; kind++)
        print_item(out, tc_kinds[kind].name, NULL, tc_kinds[kind].meaning);
    fputs(".SH ENVIRONMENT\n", out);
    for (size_t i = 0; i < TC_COUNT(variables); i++)
        print_item(out, variables[i][0], NULL, variables[i][1]);
    print_paragraph(out, ".SH EXIT STATUS", tc_help_exit_status);
    print_paragraph(out, ".SH SEE ALSO",
                    "The manual is in share/doc/tilecheck, and the shipped suites in "
                    "share/tilecheck, under the installation's prefix.");
}
