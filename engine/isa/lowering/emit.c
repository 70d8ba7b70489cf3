/* Appends to the assembler's text, and to the table of its lines' actions and places. */
#include "engine/isa/lowering/emit.h"

#include "engine/support/file.h"

#include <inttypes.h>

tc_low_word tc_low_new_slot(tc_lowering *l)
{
    return (tc_low_word){.slot = l->function.n_slots++};
}

tc_action *tc_low_start(tc_lowering *l, tc_action_kind kind)
{
    tc_action *action = TC_IR_NEW(l->keeper, tc_action, 1);
    *action = (tc_action){kind, .is_in_library = l->is_in_library};
    return action;
}

static tc_low_word apply(tc_lowering *l, const char *name, uint32_t first, tc_low_word a,
                         tc_low_word b)
{
    tc_action *action = tc_low_start(l, TC_DO_INSTRUCTION);
    tc_low_take(l, action, first + 1, a);
    tc_low_take(l, action, first + 2, b);
    const tc_low_word result = tc_low_give(l, action, first);
    tc_low_emit(l, action, "%s %s, %s, %s", name, tc_register_names[first],
                tc_register_names[first + 1], tc_register_names[first + 2]);
    return result;
}

/* The same word as a constant, or as a slot with nothing added. */
static tc_low_word settle(tc_lowering *l, tc_low_word word)
{
    if (word.symbol) {
        tc_action *action = tc_low_start(l, TC_DO_INSTRUCTION);
        word.slot = tc_low_give(l, action, TC_M0).slot;
        tc_low_emit(l, action, "setzi $m0, %s", word.symbol);
        word.symbol = NULL;
    }
    if (!word.slot || !word.number)
        return word;
    return apply(l, "add", TC_M0, (tc_low_word){.slot = word.slot}, tc_low_constant(word.number));
}

void tc_low_take(tc_lowering *l, tc_action *action, uint32_t number, tc_low_word word)
{
    word = settle(l, word);
    *TC_IR_APPEND(l->keeper, action->taken, action->n_taken) =
        (tc_action_word){word.slot ? word.slot : word.number, !word.slot, (uint8_t)number};
}

void tc_low_give_to(tc_lowering *l, tc_action *action, uint32_t number, tc_low_word slot)
{
    *TC_IR_APPEND(l->keeper, action->given, action->n_given) =
        (tc_action_word){slot.slot, false, (uint8_t)number};
}

tc_low_word tc_low_give(tc_lowering *l, tc_action *action, uint32_t number)
{
    const tc_low_word slot = tc_low_new_slot(l);
    tc_low_give_to(l, action, number, slot);
    return slot;
}

void tc_low_emit(tc_lowering *l, const tc_action *action, const char *fmt, ...)
{
    /* Each takes four bytes of a tile, so the assembler would refuse this many anyway. */
    if (l->n_lines > TC_ADDRESS_END / 4)
        tc_ir_give_up(l->job, l->request->named_at,
                      "this kernel's code does not fit a tile, as tilecheck compiles it without "
                      "optimising; test a smaller part of it, or inline less");
    *TC_IR_APPEND(l->job, l->lines, l->n_lines) = (tc_low_line){action, l->at};
    va_list args;
    va_start(args, fmt);
    const char *text = tc_arena_vprintf(l->job->arena, fmt, args);
    va_end(args);
    tc_text_printf(&l->code, "# %zu \"" TC_LOW_COMPILED_FILE "\"\n%s\n", l->n_lines,
                   (const char *)tc_ir_need(l->job, text));
}

const char *tc_low_keep(tc_lowering *l, const char *text)
{
    return TC_IR_PRINTF(l->keeper, "%s", text);
}

void tc_low_copy(tc_lowering *l, const tc_low_word *to, const tc_low_word *from, size_t n_words)
{
    tc_action *action = tc_low_start(l, TC_DO_COPY);
    for (size_t i = 0; i < n_words; i++) {
        tc_low_take(l, action, TC_NO_REGISTER, from[i]);
        tc_low_give_to(l, action, TC_NO_REGISTER, to[i]);
    }
    tc_low_emit(l, action, "nop");
}

void tc_low_fail(tc_lowering *l, const char *text, const tc_low_word *string)
{
    tc_action *action = tc_low_start(l, TC_DO_FAIL);
    action->text = tc_low_keep(l, text);
    if (string)
        tc_low_take(l, action, TC_NO_REGISTER, *string);
    tc_low_emit(l, action, "nop");
}

/* An operand of inline assembly may have to be a constant, and is one for the card's compiler if
 * inlining makes it so. */
static bool fold(const char *name, uint32_t a, uint32_t b, uint32_t *result)
{
    const struct {
        const char *name;
        uint32_t result;
    } results[] = {
        {"sub", a - b},       {"mul", a * b},
        {"and", a & b},       {"or", a | b},
        {"xor", a ^ b},       {"shl", a << b % 32},
        {"shr", a >> b % 32}, {"shrs", (uint32_t)((int32_t)a >> b % 32)},
        {"cmpeq", a == b},    {"cmpne", a != b},
        {"cmpult", a < b},    {"cmpslt", (int32_t)a < (int32_t)b},
    };
    for (size_t i = 0; i < TC_COUNT(results); i++) {
        if (tc_low_is(name, results[i].name)) {
            *result = results[i].result;
            return true;
        }
    }
    return false;
}

static bool changes_nothing(const char *name, uint32_t number)
{
    return tc_low_is(name, "mul")   ? number == 1
           : tc_low_is(name, "and") ? number == UINT32_MAX
                                    : number == 0 && !tc_low_starts(name, "cmp");
}

tc_low_word tc_low_main(tc_lowering *l, const char *name, tc_low_word a, tc_low_word b)
{
    uint32_t folded;
    if (tc_low_is_constant(a) && tc_low_is_constant(b) && fold(name, a.number, b.number, &folded))
        return tc_low_constant(folded);
    if (tc_low_is_constant(b) && (tc_low_is(name, "add") || tc_low_is(name, "sub")))
        return tc_low_plus(a, tc_low_is(name, "add") ? b.number : -b.number);
    if (tc_low_is_constant(b) && changes_nothing(name, b.number))
        return a;
    if (tc_low_is_constant(a) && (tc_low_is(name, "add") || tc_low_is(name, "or")) &&
        !tc_low_is_constant(b))
        return tc_low_main(l, name, b, a);
    return apply(l, name, TC_M0, a, b);
}

tc_low_word tc_low_main_by(tc_lowering *l, const char *name, tc_low_word a, uint32_t number)
{
    return tc_low_main(l, name, a, tc_low_constant(number));
}

tc_low_word tc_low_aux_of_one(tc_lowering *l, const char *name, tc_low_word a, const char *ending)
{
    tc_action *action = tc_low_start(l, TC_DO_INSTRUCTION);
    tc_low_take(l, action, TC_A0 + 1, a);
    const tc_low_word result = tc_low_give(l, action, TC_A0);
    tc_low_emit(l, action, "%s $a0, $a1%s", name, ending);
    return result;
}

tc_low_word tc_low_aux(tc_lowering *l, const char *name, tc_low_word a, tc_low_word b)
{
    return apply(l, name, TC_A0, a, b);
}

static bool is_inside(const char *path, const char *folder)
{
    return tc_low_starts(path, folder) && path[strlen(folder)] == '/';
}

bool tc_low_is_library_file(const tc_lowering *l, const char *path)
{
    for (size_t i = 0; i < l->request->n_library_folders; i++)
        if (is_inside(path, l->request->library_folders[i]))
            return true;
    return false;
}

const char *tc_low_path(tc_lowering *l, const char *path)
{
    static const char paths = 0;
    void **kept = tc_ir_place(l->job, &l->names, tc_map_text(&paths, path));
    const char *here = l->request->current_folder;
    if (!*kept)
        *kept = TC_IR_PRINTF(
            l->keeper, "%s",
            tc_file_without_dots(is_inside(path, here) ? path + strlen(here) + 1 : path));
    return *kept;
}

void tc_low_move_to(tc_lowering *l, const char *location)
{
    while (location) {
        const tc_loc at = tc_ir_locate(l->modules[l->unit], &location);
        if (!at.line)
            return;
        l->is_in_library = tc_low_is_library_file(l, at.file);
        l->at = (tc_loc){tc_low_path(l, at.file), at.line, at.col};
        if (!l->is_in_library)
            return;
    }
}
