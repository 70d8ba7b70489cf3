/* A core is the state of one context, and what an instruction's function uses to read and change
 * it. Such a function must read all its operands before it writes any. It need not think of
 * bundles or of registers that ignore writes: the decoder has renamed its operands for those.
 *
 * Every word carries the bits that come from something unwritten. An instruction passes them on to
 * the bits of its results that they could change, and is otherwise silent about them. */
#ifndef TC_ISA_CORE_CORE_H
#define TC_ISA_CORE_CORE_H

#include "engine/check/quick.h"
#include "engine/ipu/registers.h"
#include "engine/isa/code/csr.h"
#include "engine/isa/code/linked.h"

typedef struct {
    uint32_t bits, unknown;
} tc_word;

enum {
    TC_ACCUMULATORS = 32,
    TC_HELD = TC_REGISTER_COUNT, /* four registers for an aux result that must wait */
    TC_DISCARDED = TC_HELD + 4,  /* and four for writes that are ignored */
    TC_CORE_REGISTERS = TC_DISCARDED + 4,
    TC_LINEAGE_SLOTS = TC_REGISTER_COUNT + TC_A0 / 2, /* each register, and then each main pair */
};

/* A decoded instruction. Operands are numbered as they are written. */
struct tc_op {
    void (*execute)(tc_core *core, const tc_op *op);
    uint8_t from[TC_OPERANDS_MAX], to[TC_OPERANDS_MAX]; /* a number is read from $mzero */
    uint8_t broadcasts[TC_OPERANDS_MAX];                /* each a tc_broadcast */
    uint16_t watched;                  /* the main registers whose lineage matters to it */
    uint32_t numbers[TC_OPERANDS_MAX]; /* 0 for a register */
    uint32_t place;                    /* its index in the linked code */
    uint32_t next_place;               /* of what follows it, or its bundle */
    uint32_t plain_target;             /* flow.h */
    const tc_form *form;
    const tc_op *carried; /* in compiled code, the instruction that the action is wrapped around */
};

/* Where unknown bits first came from, for messages. */
typedef struct {
    enum {
        TC_FROM_AUX_STATE, /* first, so that zeros mean it */
        TC_FROM_REGISTER,
        TC_FROM_MEMORY,
        TC_FROM_FP_FLAGS,
        TC_FROM_WEIGHT,
        TC_FROM_VARIABLE,
    } kind;
    uint32_t where; /* the number of a register or a weight, or an address */
    uint32_t place; /* of the load, or of the action that names the variable */
} tc_unknown_origin;

/* What a word was computed from; see lineage.h. */
typedef uint64_t tc_lineage;

/* A word of compiled code that is in no register; see action.h. */
typedef struct {
    tc_word word;
    tc_lineage lineage;
    tc_unknown_origin origin;
} tc_kept_word;

/* The slots of each compiled function that a context is in. */
typedef struct {
    tc_kept_word *all, *current;
    uint32_t n_used, capacity;
} tc_slot_stack;

/* Cycles that the supervisor takes for a jump, or until it can use a register that it has written.
 * The manual gives none; this is what the comments of poplibs count. */
enum { TC_SUPERVISOR_LATENCY = 6 };

typedef enum {
    TC_IDLE = 0,
    TC_WORKING = 1,
    TC_REPEATING = 2,
    TC_SUPERVISING = 4,
    /* No instruction runs in these two, so the test of the mode also finds a change of flow. */
    TC_JUMPING = 8,
    TC_ENTERING_LOOP = 16,
} tc_run_mode;

typedef struct tc_tile_run tc_tile_run;

struct tc_core {
    tc_word registers[TC_CORE_REGISTERS];
    tc_word csrs[TC_CSR_COUNT];
    tc_word accumulators[TC_ACCUMULATORS];
    const tc_device *device;

    tc_run_mode mode;
    uint32_t place;                    /* where it goes on, between turns and after a jump */
    uint32_t stall_cycles;             /* tile cycles that the jump costs */
    uint32_t repeat_first, repeat_end; /* places */
    tc_context context;                /* its `cycle` is the context's clock */
    tc_tile_run *tile;

    /* Copies from the tile, for loads and stores. */
    uint8_t *memory, *unknown_memory;
    tc_stamp first_stamp; /* that of place 0 */
    tc_interval data;     /* beyond code and stacks, where the quick path may be taken */
    tc_interval stack;    /* with a worker's scratch space */

    uint64_t with_lineage; /* a bit for each register that may be more than a number */
    tc_interval quick_bounds[TC_LINEAGE_SLOTS]; /* a pointer's field, or else `data` */
    tc_lineage lineages[TC_LINEAGE_SLOTS];

    tc_unknown_origin origins[TC_CORE_REGISTERS];
    tc_unknown_origin loaded_origin; /* of the last load that brought unknown bits */
    uint64_t loaded_cycle;
    uint32_t unknown_fp_flags;      /* those that arithmetic on unknown bits may have raised */
    uint8_t preset_generator_words; /* as in tc_generator */
    uint8_t unset_quarter_settings; /* those of csr.h that the vertex has not written */
    /* Only AMP and SLIC keep these. The second is for what the running instruction reads besides
     * its operands. */
    tc_unknown_origin accumulator_origins[TC_ACCUMULATORS], implicit_origin;

    tc_slot_stack slots;
};

/* A signalling NaN as a float and as two halves, and far outside memory as an address. Each
 * register has its own, so that restoring the wrong one shows. */
static inline tc_word tc_unwritten_register(uint32_t number)
{
    return (tc_word){0x7d857d80 + number, UINT32_MAX};
}

/* A bit for each register that an instruction uses in that way. */
static inline uint32_t tc_op_registers(const tc_op *op, uint8_t use)
{
    uint32_t used = 0;
    for (size_t i = 0; i < TC_OPERANDS_MAX; i++) {
        const tc_operand *operand = &op->form->operands[i];
        if (operand->use & use && (use == TC_READS || op->to[i] != TC_DISCARDED))
            used |= ((1u << (op->broadcasts[i] == TC_WHOLE ? operand->size : 1)) - 1)
                    << op->from[i];
    }
    return used;
}

/* A register, or a number. */
TC_ALWAYS_INLINE tc_word tc_get(const tc_core *core, const tc_op *op, size_t operand)
{
    const tc_word word = core->registers[op->from[operand]];
    return (tc_word){word.bits | op->numbers[operand], word.unknown};
}

/* One register of a pair or a quad. A broadcast is for the instruction to apply. */
TC_ALWAYS_INLINE tc_word tc_get_part(const tc_core *core, const tc_op *op, size_t operand,
                                     size_t part)
{
    return core->registers[op->from[operand] + part];
}

/* Remembers where the unknown bits that are about to be written to a register came from. */
TC_COLD void tc_core_trace_unknown(tc_core *core, const tc_op *op, size_t operand, size_t part);

TC_ALWAYS_INLINE void tc_put_part(tc_core *core, const tc_op *op, size_t operand, size_t part,
                                  tc_word word)
{
    if (!TC_LIKELY(!word.unknown))
        tc_core_trace_unknown(core, op, operand, part);
    /* In one store, so that it can be read back at once either whole or by halves. */
    const uint64_t whole = (uint64_t)word.unknown << 32 | word.bits;
    memcpy(&core->registers[op->to[operand] + part], &whole, sizeof whole);
}

TC_ALWAYS_INLINE void tc_put(tc_core *core, const tc_op *op, size_t operand, tc_word word)
{
    tc_put_part(core, op, operand, 0, word);
}

/* Defines an instruction's function, which passes the last arguments to a more general one. */
#define TC_INSTRUCTION(name, general, ...)           \
    static void name(tc_core *core, const tc_op *op) \
    {                                                \
        general(core, op, __VA_ARGS__);              \
    }

/* The same, but GENERAL_quickly is tried first. That function calls no other, so it saves few
 * registers. It returns false, having done nothing, on meeting anything out of the ordinary. */
#define TC_QUICK_INSTRUCTION(name, general, ...)                                         \
    __attribute__((noinline)) static void name##_in_full(tc_core *core, const tc_op *op) \
    {                                                                                    \
        general(core, op, __VA_ARGS__);                                                  \
    }                                                                                    \
    static void name(tc_core *core, const tc_op *op)                                     \
    {                                                                                    \
        if (!TC_LIKELY(general##_quickly(core, op, __VA_ARGS__)))                        \
            name##_in_full(core, op);                                                    \
    }

#endif
