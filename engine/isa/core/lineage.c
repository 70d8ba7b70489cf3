/* Keeps a lineage for each main register, and for each half of a word that holds a pointer. A
 * lineage is one of these:
 *
 *     0           a number that comes from no field's pointer
 *     a pointer   one field's, with distances added
 *     derived     from one field's in another way, such as scaled or masked
 *     mixed       from several, or possibly so
 *
 * It holds its field's start both as it is and inverted. So `|` blends two lineages, and they were
 * of different fields if some bit is then set in both places. */
#include "engine/isa/core/lineage.h"

enum { ADDRESS_BITS = 20, ADDRESS_MASK = (1 << ADDRESS_BITS) - 1 };
_Static_assert(TC_ADDRESS_END <= 1 << ADDRESS_BITS, "three addresses fit in a lineage");

#define DERIVED (UINT64_C(1) << 63)
#define MIXED UINT64_MAX

/* What is left of a pointer below this is a count that was packed with it, or its misalignment. */
enum { LEAST_SCALED_POINTER = 4096 };

/* An entry counts only in the turn that made it, and while memory still holds its bits. Only
 * touched pages take host memory. */
typedef struct {
    tc_lineage lineage;
    uint32_t turn;
    uint16_t bits;
} noted_half;

static noted_half halves[TC_ADDRESS_END / 2 + 2];
static uint32_t this_turn;

static tc_lineage pointer_to(tc_interval field)
{
    return field.start | (uint64_t)(~field.start & ADDRESS_MASK) << ADDRESS_BITS |
           (uint64_t)field.end << 2 * ADDRESS_BITS;
}

TC_ALWAYS_INLINE tc_interval field_of(tc_lineage lineage)
{
    return (tc_interval){lineage & ADDRESS_MASK,
                         (uint32_t)((lineage & ~DERIVED) >> 2 * ADDRESS_BITS)};
}

TC_ALWAYS_INLINE bool is_pointer(tc_lineage lineage)
{
    return lineage && !(lineage & DERIVED);
}

TC_ALWAYS_INLINE bool is_mixed(tc_lineage lineage)
{
    return lineage & lineage >> ADDRESS_BITS & ADDRESS_MASK;
}

TC_ALWAYS_INLINE tc_lineage derive(tc_lineage blend)
{
    return blend ? blend | DERIVED : 0;
}

/* Such a number may be a pointer that was not followed, as through an aux register. */
TC_ALWAYS_INLINE bool is_like_address(const tc_core *core, uint32_t bits)
{
    return bits >= core->device->first_address && bits <= core->device->end_address;
}

/* A register's lineage, with its bits. */
typedef struct {
    tc_lineage lineage;
    uint32_t bits;
} term;

TC_ALWAYS_INLINE term term_of(const tc_core *core, const tc_op *op, size_t operand)
{
    return (term){core->lineages[op->from[operand]], tc_get(core, op, operand).bits};
}

TC_ALWAYS_INLINE bool is_distance(const tc_core *core, term it)
{
    return !it.lineage && !is_like_address(core, it.bits);
}

TC_ALWAYS_INLINE tc_lineage sum_of(const tc_core *core, term a, term b)
{
    const tc_lineage blend = a.lineage | b.lineage;
    return is_distance(core, b) || is_distance(core, a) ? blend : derive(blend);
}

TC_ALWAYS_INLINE void set_slot(tc_core *core, size_t slot, tc_lineage lineage)
{
    core->lineages[slot] = lineage;
    core->quick_bounds[slot] = is_pointer(lineage) ? field_of(lineage) : core->data;
}

/* A scaled or packed pointer has been unpacked once it points into its field. */
TC_ALWAYS_INLINE void set(tc_core *core, size_t number, tc_lineage lineage)
{
    if (lineage & DERIVED && !is_mixed(lineage)) {
        const uint32_t bits = core->registers[number].bits;
        if (bits >= field_of(lineage).start && bits <= field_of(lineage).end)
            lineage &= ~DERIVED;
    }
    const size_t third = tc_lineage_third(number);
    if (!TC_LIKELY(!core->lineages[third]))
        set_slot(core, third, 0);
    else if (lineage == core->lineages[number] && (lineage || !tc_lineage_exists(core, number)))
        return;
    set_slot(core, number, lineage);
    const uint64_t bit = UINT64_C(1) << number;
    core->with_lineage = lineage ? core->with_lineage | bit : core->with_lineage & ~bit;
}

void tc_lineage_set_slowly(tc_core *core, size_t number, tc_lineage lineage)
{
    set_slot(core, tc_lineage_third(number), 0);
    set(core, number, lineage);
}

static void set_packed(tc_core *core, size_t pair, const tc_lineage addresses[3])
{
    set(core, pair, addresses[0]);
    set(core, pair + 1, addresses[1]);
    set_slot(core, tc_lineage_third(pair), addresses[2]);
    /* So that a write to either register forgets the third address. */
    core->with_lineage |= (uint64_t)(addresses[2] ? 3 : 0) << pair;
}

/* Defines the function that stands in for an instruction's own, and calls follow_NAME if need be.
 */
#define WATCHER(name, also_if)                                                                    \
    __attribute__((noinline)) static void follow_##name(tc_core *core, const tc_op *op);          \
    static void watch_##name(tc_core *core, const tc_op *op)                                      \
    {                                                                                             \
        (core->with_lineage & op->watched || (also_if) ? follow_##name : op->form->execute)(core, \
                                                                                            op);  \
    }

WATCHER(sum, false)
WATCHER(difference, is_like_address(core, tc_get(core, op, 2).bits))
WATCHER(comparison, false)
WATCHER(packing, false)
WATCHER(stride, false)
WATCHER(other, false)

static void follow_sum(tc_core *core, const tc_op *op)
{
    const tc_lineage sum = sum_of(core, term_of(core, op, 1), term_of(core, op, 2));
    op->form->execute(core, op);
    set(core, op->to[0], sum);
}

static void follow_difference(tc_core *core, const tc_op *op)
{
    const term a = term_of(core, op, 1), b = term_of(core, op, 2);
    const bool is_in_one_field = a.lineage && b.lineage && !is_mixed(a.lineage | b.lineage);
    const tc_lineage difference = is_distance(core, b) ? a.lineage : is_in_one_field ? 0 : MIXED;
    op->form->execute(core, op);
    set(core, op->to[0], difference);
}

static void follow_comparison(tc_core *core, const tc_op *op)
{
    op->form->execute(core, op);
    set(core, op->to[0], 0);
}

static void follow_packing(tc_core *core, const tc_op *op)
{
    const tc_lineage *all = core->lineages;
    const tc_lineage addresses[] = {all[op->from[1]], all[op->from[2]], all[op->from[3]]};
    op->form->execute(core, op);
    set_packed(core, op->to[0], addresses);
}

/* The operand that "+=" moves on, whose stride comes next. 0 if there is none. */
static size_t find_stepped(const tc_form *form)
{
    for (size_t i = 1; i < TC_OPERANDS_MAX - 1; i++)
        if (form->operands[i].suffix && strcmp(form->operands[i].suffix, "+=") == 0)
            return i;
    return 0;
}

/* A stride that comes from a pointer may lead to any field. */
static void follow_stride(tc_core *core, const tc_op *op)
{
    const size_t stepped = find_stepped(op->form);
    const bool is_plain = !core->lineages[op->from[stepped + 1]];
    op->form->execute(core, op);
    if (is_plain || op->to[stepped] == TC_DISCARDED)
        return;
    if (op->form->operands[stepped].size == 2)
        set_packed(core, op->to[stepped], (const tc_lineage[]){MIXED, MIXED, MIXED});
    else
        set(core, op->to[stepped], MIXED);
}

static void follow_other(tc_core *core, const tc_op *op)
{
    tc_lineage blend = core->lineages[op->from[1]] | core->lineages[op->from[2]];
    if (op->form->operands[0].use & TC_READS)
        blend |= core->lineages[op->from[0]];
    op->form->execute(core, op);
    const bool is_small = core->registers[op->to[0]].bits < LEAST_SCALED_POINTER;
    set(core, op->to[0], is_small && !is_mixed(blend) ? 0 : derive(blend));
}

static bool is_named(const tc_op *op, const char *prefix)
{
    return strncmp(op->form->name, prefix, strlen(prefix)) == 0;
}

static bool is_zero(const tc_op *op, size_t operand)
{
    return op->from[operand] == TC_MZERO && !op->numbers[operand];
}

void tc_lineage_decode(tc_op *op)
{
    const uint32_t writable = (1u << TC_M_POPULATED) - 1;
    const uint32_t written = tc_op_registers(op, TC_WRITES) & writable;
    if (is_named(op, "ld") || is_named(op, "st")) {
        const size_t stepped = find_stepped(op->form);
        op->watched = (uint16_t)(stepped ? 1u << op->from[stepped + 1] & writable : 0);
        op->execute = op->watched ? watch_stride : op->execute;
        return;
    }
    const bool is_sum = is_named(op, "add") ||
                        (is_named(op, "or") && (is_zero(op, 1) || is_zero(op, 2))); /* `mov` */
    const bool adds_constant_in_place =
        is_named(op, "brnzdec") || (is_sum && op->from[1] == op->to[0] && op->from[2] == TC_MZERO);
    if (!written || adds_constant_in_place)
        return;
    const uint32_t read = is_named(op, "cmp") ? 0 : tc_op_registers(op, TC_READS) & writable;
    op->watched = (uint16_t)(written | read);
    op->execute = is_sum                   ? watch_sum
                  : is_named(op, "sub")    ? watch_difference
                  : is_named(op, "cmp")    ? watch_comparison
                  : is_named(op, "tapack") ? watch_packing
                                           : watch_other;
}

void tc_lineage_reset(tc_core *core)
{
    for (size_t slot = 0; slot < TC_A0; slot++)
        core->quick_bounds[slot] = core->quick_bounds[tc_lineage_third(slot)] = core->data;
}

void tc_lineage_start_memory(tc_tile_run *tile)
{
    this_turn++;
    tile->lineage_memory = (tc_interval){tile->state.start, tile->state.start};
}

TC_ALWAYS_INLINE uint16_t half_at(const uint8_t *memory, uint32_t number)
{
    return (uint16_t)tc_quick_marks(memory + 2 * (size_t)number, 2);
}

static void note(tc_tile_run *tile, uint32_t address, size_t size, tc_lineage lineage)
{
    const uint32_t end = address + (uint32_t)size;
    for (uint32_t number = address / 2; number < end / 2; number++)
        halves[number] = (noted_half){lineage, this_turn, half_at(tile->turn->memory, number)};
    tile->lineage_memory.start = TC_MIN(tile->lineage_memory.start, address);
    tile->lineage_memory.end = TC_MAX(tile->lineage_memory.end, end);
}

void tc_lineage_add_pointer(tc_tile_run *tile, uint32_t address, size_t size, tc_interval field)
{
    note(tile, address, size, derive(pointer_to(field)));
}

TC_ALWAYS_INLINE tc_lineage recall(const tc_core *core, uint32_t address)
{
    const noted_half *half = &halves[address / 2];
    return half->turn == this_turn && half->bits == half_at(core->memory, address / 2)
               ? half->lineage
               : 0;
}

void tc_lineage_load_slowly(tc_core *core, size_t number, uint32_t address, size_t size)
{
    if (number == TC_DISCARDED)
        return;
    tc_lineage lineage = 0;
    if (address < core->tile->lineage_memory.end) {
        const tc_lineage lower = recall(core, address);
        const tc_lineage upper = size == 4 ? recall(core, address + 2) : 0;
        lineage = lower == upper ? lower : derive(lower | upper);
    }
    set(core, number, lineage);
}

void tc_lineage_store(tc_core *core, size_t number, uint32_t address)
{
    const tc_lineage lineage = core->lineages[number];
    core->tile->has_lost_lineage |= is_mixed(lineage);
    if (lineage || recall(core, address) || recall(core, address + 2))
        note(core->tile, address, 4, lineage);
}

static term term_in(const tc_core *core, size_t slot)
{
    return (term){core->lineages[slot], slot < TC_A0 ? core->registers[slot].bits : 0};
}

const tc_window *tc_lineage_find_missed(const tc_core *core, tc_address_slots slots,
                                        uint32_t address, size_t size)
{
    if (!(core->lineages[slots.base] | core->lineages[slots.delta]) ||
        core->lineages[slots.offset] || core->tile->has_lost_lineage)
        return NULL;
    const tc_lineage meant = sum_of(core, term_in(core, slots.base), term_in(core, slots.delta));
    const tc_interval field = field_of(meant);
    /* A merge may load the rest of a word that the field ends in. */
    if (!is_pointer(meant) ||
        (address < tc_round_up(field.end, 4) && address + size > (field.start & ~3u)))
        return NULL;
    return tc_checker_window_at(&core->context, field.start);
}
