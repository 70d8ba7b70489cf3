/* Works out, once, all that does not change from one run of an instruction to the next. */
#include "engine/isa/simulator/decode.h"

#include "engine/isa/actions/actions.h"
#include "engine/isa/core/flow.h"
#include "engine/isa/core/lineage.h"

enum { CALLS_NAMED_MAX = 4 };

static tc_op decode_op(const tc_linked *linked, uint32_t place)
{
    const tc_linked_instruction *instruction = &linked->instructions[place];
    const tc_form *form = instruction->form;
    tc_op op = {.execute = form->execute,
                .form = form,
                .place = place,
                .next_place = place + (instruction->starts_bundle ? 2 : 1)};
    for (size_t i = 0; i < TC_OPERANDS_MAX; i++) {
        const uint32_t written = instruction->operands[i];
        const bool is_register = tc_operand_is_register(&form->operands[i]);
        op.from[i] = (uint8_t)(is_register ? written : TC_MZERO);
        op.to[i] =
            (uint8_t)(is_register && tc_register_is_writable(written) ? written : TC_DISCARDED);
        op.numbers[i] = is_register ? 0 : written;
        op.broadcasts[i] = (uint8_t)instruction->broadcasts[i];
        if (form->operands[i].kind == TC_OPERAND_TARGET)
            op.plain_target = tc_flow_plain_target(linked, written);
    }
    tc_lineage_decode(&op);
    return op;
}

static void hold_aux_result(tc_issue_group *group)
{
    tc_op *aux = &group->first;
    for (size_t i = 0; i < TC_OPERANDS_MAX; i++) {
        if (aux->form->operands[i].use & TC_WRITES) {
            group->n_held = aux->form->operands[i].size;
            group->held_for = aux->to[i];
            aux->to[i] = TC_HELD;
        }
    }
}

/* Such as `nop` and `fnop`. */
static bool does_nothing(const tc_op *op)
{
    return strcmp(op->form->name, "setzi") == 0 && op->to[0] == TC_DISCARDED;
}

static void join_bundle(tc_issue_group *group, tc_op main, tc_op aux)
{
    group->cycles = TC_MAX(main.form->cycles, aux.form->cycles);
    group->modes = (main.form->flags | aux.form->flags) & (TC_CONTROL | TC_SYSTEM)
                       ? TC_WORKING
                       : TC_WORKING | TC_REPEATING;
    group->first = does_nothing(&aux) ? main : aux;
    if (does_nothing(&aux) || does_nothing(&main))
        return;
    group->second = main;
    if (tc_op_registers(&aux, TC_WRITES) & tc_op_registers(&main, TC_READS))
        hold_aux_result(group);
}

static const char *name_calls(const tc_code_place *place, tc_arena *arena)
{
    tc_phrase calls = {""};
    for (size_t depth = 0; place->caller; place = place->caller, depth++) {
        /* The outermost call says which vertex it is, so it is always named. */
        if (depth >= CALLS_NAMED_MAX && place->caller->caller)
            continue;
        tc_phrase_add(&calls, "%sin %s, called at %s:%u", depth ? ", " : "", place->macro,
                      place->caller->at.file, place->caller->at.line);
    }
    return calls.text[0] ? tc_arena_string(arena, calls.text, strlen(calls.text)) : NULL;
}

static bool can_run(const tc_linked_instruction *instruction)
{
    return instruction->form && !instruction->undefined;
}

static tc_issue_group decode_group(const tc_linked *linked, uint32_t place, tc_arena *arena)
{
    const tc_linked_instruction *first = &linked->instructions[place];
    tc_issue_group group = {
        .place = place, .text = first->text, .calls = name_calls(&first->place, arena)};
    if (!can_run(first) || (first->starts_bundle && !can_run(first + 1)))
        return group;
    const tc_op op = decode_op(linked, place);
    uint32_t written = tc_op_registers(&op, TC_WRITES);
    if (first->starts_bundle) {
        const tc_op aux = decode_op(linked, place + 1);
        written |= tc_op_registers(&aux, TC_WRITES);
        join_bundle(&group, op, aux);
        group.text = tc_arena_printf(arena, "{%s; %s}", first->text, first[1].text);
    } else {
        group.first = op;
        group.cycles = op.form->cycles;
        group.modes = (op.form->flags & TC_ON_WORKER ? TC_WORKING : 0) |
                      (op.form->flags & TC_ON_SUPERVISOR ? TC_SUPERVISING : 0);
    }
    for (; written; written &= written - 1)
        group.writes[group.n_writes++] = (uint8_t)__builtin_ctz(written);
    if (first->action)
        tc_actions_wrap(&group.first, first->action, arena);
    group.is_simple = !group.second.execute && group.n_writes <= 2;
    group.worker_cycles = TC_WORKERS_MAX * group.cycles;
    return group;
}

const tc_decoded *tc_simulator_decode(const tc_linked *linked, tc_arena *arena)
{
    tc_decoded *decoded = TC_NEW(arena, tc_decoded, 1);
    tc_issue_group *groups = TC_NEW(arena, tc_issue_group, linked->n_instructions + 1);
    if (!decoded || !groups)
        return NULL;
    for (uint32_t place = 0; place < linked->n_instructions; place++) {
        groups[place] = decode_group(linked, place, arena);
        groups[place].next = &groups[place + (linked->instructions[place].starts_bundle ? 2 : 1)];
    }
    groups[linked->n_instructions].place = linked->n_instructions;
    *decoded = (tc_decoded){linked, groups, tc_stacks_lay_out(linked)};
    return arena->failed ? NULL : decoded;
}

uint32_t tc_simulator_state_address(const tc_decoded *decoded)
{
    return decoded->stacks.whole.end;
}

tc_phrase tc_decode_explain(const tc_decoded *decoded, uint32_t place, tc_run_mode mode)
{
    if (place == decoded->linked->n_instructions || decoded->linked->instructions[place].is_padding)
        return (tc_phrase){
            "runs on past the end of its section; a worker ends with `exitz $mzero`, "
            "and a supervisor with `br $lr`"};
    const tc_linked_instruction *first = &decoded->linked->instructions[place];
    const tc_linked_instruction *culprit =
        first->starts_bundle && can_run(first) ? first + 1 : first;
    tc_phrase why = {""};
    if (culprit->undefined)
        tc_phrase_add(&why, "needs '%s', which no source defines", culprit->undefined);
    else if (!culprit->form)
        tc_phrase_add(&why, "runs into data that lies among the code");
    else if (mode == TC_REPEATING)
        tc_phrase_add(
            &why,
            "has %s in the body of a `rpt` loop, which may hold only bundles of other instructions",
            first->starts_bundle ? "a control or system instruction"
                                 : "an instruction outside a bundle");
    else if (mode == TC_SUPERVISING && first->action)
        tc_phrase_add(&why, "computes with floats or uses a built-in that only a worker has; if "
                            "the card runs assembly for this class, add that file to 'source'");
    else if (mode == TC_SUPERVISING)
        tc_phrase_add(&why, "reaches %s that only a worker can run",
                      first->starts_bundle ? "a bundle" : "an instruction");
    else
        tc_phrase_add(&why, "reaches an instruction that only the supervisor can run");
    return why;
}
