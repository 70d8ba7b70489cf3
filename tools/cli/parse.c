/* Matches each word against the command's option tables, and suggests a name for a misspelt one. */
#include "tools/cli/parse.h"

#include "engine/support/suggest.h"

#include <string.h>

const tc_option *tc_command_option(const tc_command *command, size_t index)
{
    for (size_t i = 0; i < TC_COUNT(command->options); i++)
        for (const tc_option *option = command->options[i]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

const tc_command *tc_command_find(const char *name, tc_error *err)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, name);
    for (const tc_command *const *command = tc_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        tc_suggest_offer(&suggest, (*command)->name);
    }
    tc_fail(err, TC_NOWHERE, "unknown command '%s'; %s", name, tc_suggest_hint(&suggest));
    return NULL;
}

/* Matches "--out", "--out=RUN", "-j" and "-j2". *attached is the value inside the word, or NULL. */
static const tc_option *match_option(const tc_command *command, const char *word,
                                     const char **attached)
{
    const tc_option *option;
    for (size_t i = 0; (option = tc_command_option(command, i)); i++) {
        const size_t length = strlen(option->name);
        if (strncmp(word, option->name, length) != 0)
            continue;
        const char *rest = word + length;
        if (*rest && *rest != '=' && !(length == 2 && option->value))
            continue;
        *attached = *rest == '=' ? rest + 1 : *rest ? rest : NULL;
        return option;
    }
    return NULL;
}

static bool fail_unknown_option(const tc_command *command, const char *word, tc_error *err)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    tc_suggest suggest;
    tc_suggest_start(&suggest, name);
    const tc_option *option;
    for (size_t i = 0; (option = tc_command_option(command, i)); i++)
        tc_suggest_offer(&suggest, option->name);
    return tc_fail(err, TC_NOWHERE, "'%s' has no option '%s'; %s", command->name, name,
                   tc_suggest_hint(&suggest));
}

static bool take_value(const tc_args *args, const tc_option *option, int *at, const char **value,
                       tc_error *err)
{
    if (!option->repeats && option->value && tc_args_has(args, option->name))
        return tc_fail(err, TC_NOWHERE, "%s is given twice; give it once", option->name);
    if (!option->value && *value)
        return tc_fail(err, TC_NOWHERE, "%s takes no value", option->name);
    if (!option->value) {
        *value = "";
        return true;
    }
    if (!*value && *at + 1 < args->argc && strncmp(args->argv[*at + 1], "--", 2) != 0)
        *value = args->argv[++*at];
    if (!*value || !**value)
        return tc_fail(err, TC_NOWHERE, "%s needs a value: %s %s", option->name, option->name,
                       option->value);
    return true;
}

static bool check_operand_count(const tc_args *args, const tc_command *command, tc_error *err)
{
    if (args->n_operands < command->min_operands)
        return tc_fail(err, TC_NOWHERE, "too few arguments; usage: tilecheck %s %s", command->name,
                       command->operands);
    if (args->n_operands > command->max_operands)
        return tc_fail(err, TC_NOWHERE, "unexpected argument '%s'; usage: tilecheck %s %s",
                       args->operands[command->max_operands], command->name, command->operands);
    return true;
}

static bool looks_like_option(const char *word)
{
    return word[0] == '-' && word[1] && (word[1] < '0' || word[1] > '9');
}

bool tc_args_parse(tc_args *args, const tc_command *command, tc_error *err)
{
    const size_t n_words = (size_t)args->argc;
    tc_parsed_option *options = TC_NEW(args->arena, tc_parsed_option, n_words);
    const char **operands = TC_NEW(args->arena, const char *, n_words);
    const char **rest = TC_NEW(args->arena, const char *, n_words);
    if (!options || !operands || !rest)
        return tc_fail_memory(err);
    args->options = options;
    args->operands = operands;
    args->rest = rest;

    bool options_ended = false;
    for (int at = 2; at < args->argc; at++) {
        const char *word = args->argv[at], *value = NULL;
        const bool is_option = !options_ended && looks_like_option(word);
        const tc_option *option = is_option ? match_option(command, word, &value) : NULL;
        if (option) {
            if (!take_value(args, option, &at, &value, err))
                return false;
            options[args->n_options++] = (tc_parsed_option){option->name, value};
        } else if (is_option && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (is_option && !command->keeps_unknown_options) {
            return fail_unknown_option(command, word, err);
        } else if (options_ended && command->takes_rest) {
            rest[args->n_rest++] = word;
        } else {
            operands[args->n_operands++] = word;
        }
    }
    return check_operand_count(args, command, err);
}
