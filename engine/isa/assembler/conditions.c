/* Keeps the stack of open conditions, and makes their tests. */
#include "engine/isa/assembler/conditions.h"

#include "engine/isa/assembler/expression.h"

#include <string.h>

struct tc_asm_condition {
    tc_asm_condition *outer;
    tc_code_place place;
    bool is_taken, is_decided, has_else;
};

/* A test, which may be added to NOT. */
enum { NONZERO, POSITIVE, NEGATIVE, DEFINED, BLANK, SAME_TEXT, SAME_STRING, NOT = 8 };

bool tc_asm_is_skipping(const tc_assembler *as)
{
    return as->condition && !as->condition->is_taken;
}

static bool are_equal(tc_asm_word a, tc_asm_word b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static bool test_texts(tc_assembler *as, bool *holds)
{
    const char *start = as->next;
    while (*as->next && *as->next != ',')
        as->next = tc_asm_skip_item(as->next);
    const tc_asm_word first = tc_asm_trim(start, as->next);
    if (!tc_asm_accept(as, ","))
        return tc_asm_expected(as, "a comma and a second text");
    *holds = are_equal(first, tc_asm_read_rest(as));
    return true;
}

static bool test(tc_assembler *as, int kind, bool *holds)
{
    tc_asm_word first, second;
    int64_t number;
    switch (kind) {
    case SAME_TEXT:
        return test_texts(as, holds);
    case BLANK:
        *holds = tc_asm_read_rest(as).length == 0;
        return true;
    case SAME_STRING:
        if (!tc_asm_read_string(as, &first) ||
            !(tc_asm_accept(as, ",") || tc_asm_expected(as, "a comma and a second string")) ||
            !tc_asm_read_string(as, &second))
            return false;
        *holds = are_equal(first, second);
        return true;
    case DEFINED: {
        if (!tc_asm_read_name(as, "a symbol", &first))
            return false;
        const tc_asm_symbol *symbol = tc_asm_names_get(&as->symbols, first);
        *holds = symbol && symbol->kind != TC_ASM_UNDEFINED;
        return true;
    }
    default:
        if (!tc_asm_read_number(as, "a condition", INT64_MIN, INT64_MAX, &number))
            return false;
        *holds = kind == POSITIVE ? number > 0 : kind == NEGATIVE ? number < 0 : number != 0;
        return true;
    }
}

static bool try_branch(tc_assembler *as, int variant)
{
    tc_asm_condition *condition = as->condition;
    condition->is_taken = false;
    if (condition->is_decided) {
        tc_asm_read_rest(as);
        return true;
    }
    bool holds = false;
    if (!test(as, variant % NOT, &holds))
        return false;
    condition->is_decided = condition->is_taken = holds != (variant >= NOT);
    return true;
}

static bool read_if(tc_assembler *as, int variant)
{
    const tc_asm_condition condition = {as->condition, tc_asm_place(as, as->name),
                                        .is_decided = tc_asm_is_skipping(as)};
    if (!(as->condition = tc_arena_copy(&as->scratch, &condition, sizeof condition)))
        return tc_fail_memory(as->err);
    as->n_conditions++;
    return try_branch(as, variant);
}

static bool check_open(tc_assembler *as, bool starts_branch)
{
    const tc_asm_word name = tc_asm_name_at(as->name);
    if (!as->condition)
        return tc_asm_fail(as, as->name, "this '%.*s' has no '.if' before it", TC_ASM_SHOW(name));
    if (starts_branch && as->condition->has_else)
        return tc_asm_fail(as, as->name,
                           "this '%.*s' follows the '.else' of the '.if' on line %u; only "
                           "'.endif' may",
                           TC_ASM_SHOW(name), as->condition->place.at.line);
    return true;
}

static bool read_elseif(tc_assembler *as, int variant)
{
    return check_open(as, true) && try_branch(as, variant);
}

static bool read_else(tc_assembler *as, int variant)
{
    (void)variant;
    if (!check_open(as, true))
        return false;
    as->condition->is_taken = !as->condition->is_decided;
    as->condition->has_else = true;
    return true;
}

void tc_asm_conditions_leave(tc_assembler *as, size_t count)
{
    for (; as->n_conditions > count; as->n_conditions--)
        as->condition = as->condition->outer;
}

static bool read_endif(tc_assembler *as, int variant)
{
    (void)variant;
    if (!check_open(as, false))
        return false;
    tc_asm_conditions_leave(as, as->n_conditions - 1);
    return true;
}

bool tc_asm_conditions_finish(const tc_assembler *as)
{
    return !as->condition || tc_asm_fail_at(as->err, as->condition->place,
                                            "this '.if' is never closed; end it with '.endif'");
}

const tc_asm_directive tc_asm_condition_directives[] = {
    {".if", read_if, NONZERO},
    {".ifne", read_if, NONZERO},
    {".ifeq", read_if, NOT + NONZERO},
    {".ifgt", read_if, POSITIVE},
    {".ifle", read_if, NOT + POSITIVE},
    {".iflt", read_if, NEGATIVE},
    {".ifge", read_if, NOT + NEGATIVE},
    {".ifdef", read_if, DEFINED},
    {".ifndef", read_if, NOT + DEFINED},
    {".ifnotdef", read_if, NOT + DEFINED},
    {".ifb", read_if, BLANK},
    {".ifnb", read_if, NOT + BLANK},
    {".ifc", read_if, SAME_TEXT},
    {".ifnc", read_if, NOT + SAME_TEXT},
    {".ifeqs", read_if, SAME_STRING},
    {".ifnes", read_if, NOT + SAME_STRING},
    {".elseif", read_elseif, NONZERO},
    {".else", read_else, 0},
    {".endif", read_endif, 0},
    {0},
};
