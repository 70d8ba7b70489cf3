/* Branches, calls, exits and `rpt`. */
#include "engine/isa/core/faults.h"
#include "engine/isa/core/flow.h"
#include "engine/isa/core/unknown.h"
#include "engine/isa/instructions/family.h"

enum { REPEAT_COUNT_MASK = 0xffff };
#define SIGN_BIT UINT32_C(0x80000000)

/* One known bit that is set settles the question. */
static bool is_zero(tc_core *core, const tc_op *op)
{
    const tc_word word = tc_get(core, op, 0);
    if (word.bits & ~word.unknown)
        return false;
    return !word.unknown || !tc_unknown_decide(core, op, 0, UINT32_MAX, "branches on");
}

static bool is_negative(tc_core *core, const tc_op *op)
{
    return tc_unknown_decide(core, op, 0, SIGN_BIT, "branches on") & SIGN_BIT;
}

TC_ALWAYS_INLINE void branch_if(bool condition, tc_core *core, const tc_op *op)
{
    if (condition)
        tc_flow_branch(core, op, 1);
}

static void br(tc_core *core, const tc_op *op)
{
    const tc_word target = tc_get(core, op, 0);
    if (target.unknown) {
        tc_unknown_report(core, op, "was stopped, since it jumps to the address in");
        tc_core_stop(core);
    } else {
        tc_flow_jump(core, op, target.bits);
    }
}

static void bri(tc_core *core, const tc_op *op)
{
    tc_flow_branch(core, op, 0);
}

static void brneg(tc_core *core, const tc_op *op)
{
    branch_if(is_negative(core, op), core, op);
}

static void brpos(tc_core *core, const tc_op *op)
{
    branch_if(!is_negative(core, op), core, op);
}

static void brz(tc_core *core, const tc_op *op)
{
    branch_if(is_zero(core, op), core, op);
}

static void brnz(tc_core *core, const tc_op *op)
{
    branch_if(!is_zero(core, op), core, op);
}

/* A count with any unknown bit will decide some turn of the loop. */
static void brnzdec(tc_core *core, const tc_op *op)
{
    const uint32_t count = tc_unknown_decide(core, op, 0, UINT32_MAX, "branches on");
    tc_put(core, op, 0, (tc_word){count - 1, 0});
    branch_if(count != 0, core, op);
}

static void call(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, (tc_word){tc_tile_run_address(core->tile, op->next_place), 0});
    tc_flow_branch(core, op, 1);
}

/* The runtime ignores the status, so an unknown one decides nothing. */
static void exit_worker(tc_core *core, const tc_op *op)
{
    (void)op;
    core->mode = TC_IDLE;
}

static void rpt(tc_core *core, const tc_op *op)
{
    const uint32_t first = tc_tile_run_address(core->tile, op->next_place);
    const uint32_t n_words = 2 * (op->numbers[1] + 1);
    if (first % 8) {
        tc_core_refuse(core, op, "starts a loop whose body is not aligned to 8 bytes");
        return;
    }
    const uint32_t count =
        tc_unknown_decide(core, op, 0, REPEAT_COUNT_MASK, "takes a loop's count from") &
        REPEAT_COUNT_MASK;
    if (count == 0) {
        tc_flow_jump(core, op, first + 4 * n_words);
        return;
    }
    if (core->mode != TC_IDLE) /* the other half of its bundle may have stopped the vertex */
        core->mode = TC_ENTERING_LOOP;
    core->repeat_first = op->next_place;
    core->repeat_end = op->next_place + n_words;
    core->csrs[TC_CSR_REPEAT_COUNT].bits = count;
    core->csrs[TC_CSR_REPEAT_FIRST] = (tc_word){first, 0};
    core->csrs[TC_CSR_REPEAT_END] = (tc_word){first + 4 * n_words, 0};
}

#define BRANCH (TC_ON_BOTH | TC_CONTROL)
#define EXIT (TC_ON_WORKER | TC_CONTROL | TC_SOLO | TC_NO_RETURN)
#define REPEAT_MEANING "The second operand is the number of bundles in the body, less one."

/* clang-format off */
static const tc_form forms[] = {
    {"br", {TC_M(1)}, BRANCH | TC_NO_RETURN, 1, br, "Jumps to the address in the register."},
    {"bri", {TC_TARGET}, BRANCH | TC_NO_RETURN, 1, bri, "Jumps to the label."},
    {"brneg", {TC_M(1), TC_TARGET}, BRANCH, 1, brneg, "Jumps if the register is negative."},
    {"brnz", {TC_M(1), TC_TARGET}, BRANCH, 1, brnz, "Jumps if the register is not zero."},
    {"brnzdec", {TC_M_BOTH(1, NULL), TC_TARGET}, BRANCH, 1, brnzdec,
     "Jumps if the register is not zero, and subtracts one from it in either case."},
    {"brpos", {TC_M(1), TC_TARGET}, BRANCH, 1, brpos, "Jumps if the register is zero or positive."},
    {"brz", {TC_M(1), TC_TARGET}, BRANCH, 1, brz, "Jumps if the register is zero."},
    {"call", {TC_M_OUT(1), TC_TARGET}, BRANCH, 1, call,
     "Jumps, and puts the address of the next instruction in the register."},
    {"exitneg", {TC_M(1)}, EXIT, 1, exit_worker, "Ends the worker. Its status is ignored."},
    {"exitnz", {TC_M(1)}, EXIT, 1, exit_worker, "Ends the worker. Its status is ignored."},
    {"exitpos", {TC_M(1)}, EXIT, 1, exit_worker, "Ends the worker. Its status is ignored."},
    {"exitz", {TC_M(1)}, EXIT, 1, exit_worker, "Ends the worker. Its status is ignored."},
    {"rpt", {TC_M(1), TC_ZIMM(8)}, TC_ON_WORKER | TC_CONTROL, 1, rpt,
     "Repeats the following bundles as often as the register's low 16 bits say. " REPEAT_MEANING},
    {"rpt", {TC_ZIMM(12), TC_ZIMM(8)}, TC_ON_WORKER | TC_CONTROL, 1, rpt,
     "Repeats the following bundles a fixed number of times. " REPEAT_MEANING},
};
/* clang-format on */

const tc_form_family tc_control_forms = {"Control", TC_COUNT(forms), forms};
