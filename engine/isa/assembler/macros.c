/* Collects bodies, and expands them into new frames. */
#include "engine/isa/assembler/macros.h"

#include "engine/isa/assembler/arguments.h"
#include "engine/isa/assembler/conditions.h"
#include "engine/isa/assembler/expression.h"
#include "engine/support/phrase.h"

#include <string.h>
#include <strings.h>

struct tc_asm_macro {
    const char *name;
    tc_loc at;
    size_t n_parameters;
    tc_asm_parameter *parameters;
    tc_asm_block body;
};

typedef struct {
    const char *openers[5], *closers[3];
} bracket;
static const bracket macro_bracket = {{".macro"}, {".endm", ".endmacro"}};
static const bracket repeat_bracket = {{".rept", ".rep", ".irp", ".irpc"}, {".endr"}};

static bool is_among(tc_asm_word word, const char *const *names)
{
    for (; *names; names++)
        if (strlen(*names) == word.length && strncasecmp(word.start, *names, word.length) == 0)
            return true;
    return false;
}

static tc_asm_word name_after_labels(const char *text)
{
    for (;;) {
        const tc_asm_word name = tc_asm_name_at(text);
        if (name.start[name.length] != ':')
            return name;
        text = tc_asm_skip_blanks(name.start + name.length + 1);
    }
}

/* Takes the statements up to the closing directive out of the current frame. */
static bool read_body(tc_assembler *as, const bracket *kind, tc_asm_block *body)
{
    tc_asm_frame *frame = &as->frames[as->n_frames - 1];
    const tc_code_place place = tc_asm_place(as, as->name);
    if (!tc_asm_expect_end(as))
        return false;
    *body = (tc_asm_block){0, frame->block.items + frame->next};
    for (size_t n_open = 1; frame->next < frame->block.n_items; body->n_items++) {
        const char *text = frame->block.items[frame->next++].text;
        if (!tc_asm_spend(as, 0, strlen(text) + sizeof *body->items, place))
            return false;
        n_open += is_among(name_after_labels(text), kind->openers);
        n_open -= is_among(tc_asm_name_at(text), kind->closers);
        if (n_open == 0)
            return true;
    }
    return tc_asm_fail_at(as->err, place, "this '%.*s' is never closed; end it with '%s'",
                          TC_ASM_SHOW(tc_asm_name_at(as->name)), kind->closers[0]);
}

static bool read_parameter(tc_assembler *as, tc_asm_macro *macro)
{
    const char *at = as->next;
    if (macro->n_parameters == TC_ASM_PARAMETERS_MAX)
        return tc_asm_fail(as, at, "this macro has more than the limit of %d parameters",
                           TC_ASM_PARAMETERS_MAX);
    if (macro->n_parameters && macro->parameters[macro->n_parameters - 1].takes_rest)
        return tc_asm_fail(as, at, "a ':vararg' parameter must be the last");
    tc_asm_parameter parameter = {.value = tc_asm_word_of("")};
    if (!tc_asm_read_name(as, "the name of a parameter", &parameter.name))
        return false;
    if (tc_asm_parameter_find(macro->parameters, macro->n_parameters, parameter.name) <
        macro->n_parameters)
        return tc_asm_fail(as, at, "the macro already has a parameter '%.*s'; rename this one",
                           TC_ASM_SHOW(parameter.name));
    if (tc_asm_accept(as, ":") && !(parameter.is_required = tc_asm_accept(as, "req")) &&
        !(parameter.takes_rest = tc_asm_accept(as, "vararg")))
        return tc_asm_expected(as, "'req' or 'vararg'");
    if (tc_asm_accept(as, "=") && !tc_asm_read_argument(as, &parameter.value))
        return false;
    macro->parameters =
        tc_arena_grow(&as->scratch, macro->parameters, macro->n_parameters, sizeof parameter);
    if (!macro->parameters)
        return tc_fail_memory(as->err);
    macro->parameters[macro->n_parameters++] = parameter;
    return true;
}

static bool read_macro(tc_assembler *as, int variant)
{
    (void)variant;
    tc_asm_word name;
    if (!tc_asm_read_name(as, "the macro's name", &name))
        return false;
    const tc_asm_macro *earlier = tc_asm_names_get(&as->macros, name);
    if (earlier)
        return tc_asm_fail(as, as->name,
                           "the macro '%.*s' is already defined, at %s:%u; rename this one, or "
                           "remove that one with '.purgem'",
                           TC_ASM_SHOW(name), earlier->at.file, earlier->at.line);
    tc_asm_macro *macro = TC_NEW(&as->scratch, tc_asm_macro, 1);
    if (!macro || !(macro->name = tc_arena_string(as->arena, name.start, name.length)) ||
        !tc_asm_names_put(&as->macros, name, macro, &as->scratch))
        return tc_fail_memory(as->err);
    macro->at = as->statement->at;
    while (tc_asm_accept(as, ","), tc_asm_peek(as))
        if (!read_parameter(as, macro))
            return false;
    return read_body(as, &macro_bracket, &macro->body);
}

static tc_phrase list_parameters(const tc_asm_macro *macro)
{
    tc_phrase list = {0};
    tc_phrase_add(&list, macro->n_parameters ? "its parameters are " : "it has no parameters");
    for (size_t i = 0; i < macro->n_parameters; i++)
        tc_phrase_add(&list, "%s%.*s", i ? ", " : "", TC_ASM_SHOW(macro->parameters[i].name));
    return list;
}

/* Reads "NAME=" if it is next, and sets *index to that parameter's. */
static bool read_keyword(tc_assembler *as, const tc_asm_macro *macro, size_t *index)
{
    const tc_asm_word name = tc_asm_name_at(as->next);
    const char *after = tc_asm_skip_blanks(name.start + name.length);
    if (!name.length || after[0] != '=' || after[1] == '=')
        return true;
    *index = tc_asm_parameter_find(macro->parameters, macro->n_parameters, name);
    as->next = after + 1;
    return *index < macro->n_parameters ||
           tc_asm_fail(as, name.start, "the macro '%.80s' has no parameter '%.*s'; %s", macro->name,
                       TC_ASM_SHOW(name), list_parameters(macro).text);
}

static bool read_arguments(tc_assembler *as, const tc_asm_macro *macro, tc_asm_parameter *given)
{
    for (size_t position = 0; tc_asm_peek(as); position++) {
        size_t index = position;
        if (!read_keyword(as, macro, &index))
            return false;
        if (index >= macro->n_parameters)
            return tc_asm_fail(as, as->next, "too many arguments for the macro '%.80s'; %s",
                               macro->name, list_parameters(macro).text);
        tc_asm_word value;
        if (given[index].takes_rest)
            value = tc_asm_read_rest(as);
        else if (!tc_asm_read_argument(as, &value))
            return false;
        if (value.length || as->next[-1] == '"') {
            given[index].value = value;
            given[index].is_required = false;
        }
        tc_asm_accept(as, ",");
    }
    for (size_t i = 0; i < macro->n_parameters; i++)
        if (given[i].is_required)
            return tc_asm_fail(as, as->name, "the macro '%.80s' needs a value for '%.*s'",
                               macro->name, TC_ASM_SHOW(given[i].name));
    return true;
}

bool tc_asm_macro_call(tc_assembler *as, const tc_asm_macro *macro)
{
    tc_asm_parameter given[TC_ASM_PARAMETERS_MAX];
    for (size_t i = 0; i < macro->n_parameters; i++)
        given[i] = macro->parameters[i];
    const tc_code_place call = tc_asm_place(as, as->name);
    tc_asm_frame frame = {.is_macro = true,
                          .macro = macro->name,
                          .caller = tc_arena_copy(as->arena, &call, sizeof call)};
    if (!frame.caller)
        return tc_fail_memory(as->err);
    if (!read_arguments(as, macro, given) ||
        !tc_asm_substitute(as, macro->body, given, macro->n_parameters, &frame.block))
        return false;
    as->n_macro_calls++;
    return tc_asm_push(as, frame);
}

static bool read_exitm(tc_assembler *as, int variant)
{
    (void)variant;
    size_t depth = as->n_frames;
    while (depth && !as->frames[depth - 1].is_macro)
        depth--;
    if (!depth)
        return tc_asm_fail(as, as->name, "'.exitm' belongs inside a macro");
    tc_asm_conditions_leave(as, as->frames[depth - 1].n_conditions);
    for (tc_asm_frame *frame = &as->frames[depth - 1]; frame < as->frames + as->n_frames; frame++) {
        frame->next = frame->block.n_items;
        frame->n_repeats_left = 0;
    }
    return true;
}

static bool read_purgem(tc_assembler *as, int variant)
{
    (void)variant;
    tc_asm_word name;
    if (!tc_asm_read_name(as, "the name of a macro", &name))
        return false;
    if (!tc_asm_names_get(&as->macros, name))
        return tc_asm_fail(as, as->name, "there is no macro '%.*s' to remove", TC_ASM_SHOW(name));
    return tc_asm_names_put(&as->macros, name, NULL, &as->scratch) || tc_fail_memory(as->err);
}

static bool read_rept(tc_assembler *as, int variant)
{
    (void)variant;
    int64_t count;
    tc_asm_frame frame = {0};
    if (!tc_asm_read_number(as, "the count of '.rept'", 0, TC_ASM_REPEATS_MAX, &count) ||
        !read_body(as, &repeat_bracket, &frame.block))
        return false;
    frame.n_repeats_left = (size_t)count - 1;
    return count == 0 || frame.block.n_items == 0 || tc_asm_push(as, frame);
}

/* The body is found first, and then the values are read again, one for each copy. */
static bool read_irp(tc_assembler *as, int by_character)
{
    tc_asm_parameter parameter = {0};
    tc_asm_block body;
    if (!tc_asm_read_name(as, "the name of a parameter", &parameter.name))
        return false;
    if (!tc_asm_accept(as, ",") && tc_asm_peek(as))
        return tc_asm_expected(as, "a comma and the values");
    const char *values = tc_asm_read_rest(as).start;
    if (!read_body(as, &repeat_bracket, &body))
        return false;
    as->next = values;
    tc_asm_frame frame = {0};
    do {
        tc_asm_word value;
        if (!tc_asm_read_argument(as, &value))
            return false;
        const size_t step = by_character && value.length ? 1 : value.length;
        size_t done = 0;
        do {
            parameter.value = (tc_asm_word){value.start + done, step};
            if (!tc_asm_spend(as, 1, 0, tc_asm_place(as, as->name)) ||
                !tc_asm_substitute(as, body, &parameter, 1, &frame.block))
                return false;
        } while ((done += step) < value.length);
    } while (tc_asm_accept(as, ",") || tc_asm_peek(as));
    return tc_asm_push(as, frame);
}

static bool refuse_closer(tc_assembler *as, int closes_macro)
{
    return tc_asm_fail(as, as->name, "this '%.*s' has no %s before it",
                       TC_ASM_SHOW(tc_asm_name_at(as->name)),
                       closes_macro ? "'.macro'" : "'.rept' or '.irp'");
}

const tc_asm_directive tc_asm_macro_directives[] = {
    {".macro", read_macro, 0},
    {".endm", refuse_closer, true},
    {".endmacro", refuse_closer, true},
    {".exitm", read_exitm, 0},
    {".purgem", read_purgem, 0},
    {".rept", read_rept, 0},
    {".rep", read_rept, 0},
    {".irp", read_irp, false},
    {".irpc", read_irp, true},
    {".endr", refuse_closer, false},
    {0},
};
