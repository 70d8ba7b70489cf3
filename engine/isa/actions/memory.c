/* The loads and stores of compiled code, and of the functions of <string.h>. They take the path of
 * an instruction's, but may also store single bytes and halves. */
#include "engine/check/fault.h"
#include "engine/isa/actions/routine.h"
#include "engine/isa/core/faults.h"
#include "engine/isa/core/unknown.h"
#include "engine/isa/instructions/transfer.h"

#include <inttypes.h>

TC_ALWAYS_INLINE tc_address point(tc_core *core, tc_kept_word base, uint32_t distance)
{
    base.word = tc_word_add(base.word, tc_word_known(distance));
    tc_slot_to_register(core, TC_CARRIER_ADDRESS, base);
    return tc_address_from(base.word, tc_slots_of_one(TC_CARRIER_ADDRESS));
}

/* Into the carrier's data register, and for eight bytes the next one too. */
TC_ALWAYS_INLINE void load(tc_core *core, const tc_op *op, tc_address address, size_t size)
{
    const tc_double_word data = tc_core_load(core, op, address, size, 0);
    for (size_t part = 0; part < (size + 3) / 4; part++) {
        tc_put_part(core, op, 0, part, tc_data_word(data, part));
        tc_lineage_load(core, TC_CARRIER_DATA + part, address.bits + 4 * (uint32_t)part,
                        TC_MIN(size, 4));
    }
}

TC_ALWAYS_INLINE void store(tc_core *core, const tc_op *op, tc_address address, size_t size)
{
    const uint64_t mask = UINT64_MAX >> (64 - 8 * size);
    const tc_double_word data = tc_data_get(core, op, 0, size);
    tc_core_store(core, op, address, size, 0,
                  (tc_double_word){data.bits & mask, data.unknown & mask});
}

/* So that each size gets code of its own. */
#define BY_SIZE(access, size, ...)          \
    ((size) == 4   ? access(__VA_ARGS__, 4) \
     : (size) == 8 ? access(__VA_ARGS__, 8) \
     : (size) == 2 ? access(__VA_ARGS__, 2) \
                   : access(__VA_ARGS__, 1))

void tc_do_load(tc_core *core, const tc_op *op, const tc_action *action)
{
    const tc_address address = point(core, tc_taken(core, action, 0), action->number);
    BY_SIZE(load, action->size_bytes, core, op, address);
}

void tc_do_store(tc_core *core, const tc_op *op, const tc_action *action)
{
    const tc_address address = point(core, tc_taken(core, action, 0), action->number);
    BY_SIZE(store, action->size_bytes, core, op, address);
}

static uint32_t decide(tc_core *core, const tc_op *op, tc_kept_word slot, const char *verb)
{
    tc_slot_to_register(core, TC_CARRIER_ADDRESS, slot);
    return tc_unknown_decide(core, op, 1, UINT32_MAX, verb);
}

static uint32_t take_size(tc_core *core, const tc_op *op, const tc_action *action)
{
    return decide(core, op, tc_taken(core, action, 2), "takes a number of bytes from");
}

/* The card's compiler moves an object in pieces as large as its type's alignment. */
static void check_alignment(tc_core *core, const tc_op *op, const tc_action *action, size_t index)
{
    const uint32_t address = tc_taken(core, action, index).word.bits;
    if (address % action->number)
        tc_fault_misaligned(&core->context,
                            &(tc_access){address, action->number, action->number, index == 0,
                                         .site = core->tile->first_site + op->place});
}

static void move(tc_core *core, const tc_op *op, const tc_action *action, uint32_t size_bytes)
{
    const tc_kept_word to = tc_taken(core, action, 0), from = tc_taken(core, action, 1);
    const uint32_t step = (to.word.bits | from.word.bits | size_bytes) % 4 ? 1 : 4;
    const bool goes_down =
        to.word.bits - from.word.bits < size_bytes && size_bytes < TC_ADDRESS_END;
    for (size_t i = 0; size_bytes && i < 2; i++)
        check_alignment(core, op, action, i);
    for (uint32_t done = 0; done < size_bytes && core->mode != TC_IDLE; done += step) {
        const uint32_t offset = goes_down ? size_bytes - step - done : done;
        BY_SIZE(load, step, core, op, point(core, from, offset));
        BY_SIZE(store, step, core, op, point(core, to, offset));
    }
}

void tc_do_memmove(tc_core *core, const tc_op *op, const tc_action *action)
{
    move(core, op, action, take_size(core, op, action));
}

/* Compilers call it to assign a struct to itself, so a range may be copied onto itself. */
void tc_do_memcpy(tc_core *core, const tc_op *op, const tc_action *action)
{
    const uint32_t to = tc_taken(core, action, 0).word.bits,
                   from = tc_taken(core, action, 1).word.bits;
    const uint32_t distance = TC_MAX(to, from) - TC_MIN(to, from);
    const uint32_t size_bytes = take_size(core, op, action);
    if (distance && distance < size_bytes)
        tc_core_report(core, op, TC_UNDEFINED_BEHAVIOUR, TC_NO_ADDRESS, "%s",
                       tc_fault_name_overlap(size_bytes, distance).text);
    move(core, op, action, size_bytes);
}

void tc_do_memset(tc_core *core, const tc_op *op, const tc_action *action)
{
    const tc_kept_word to = tc_taken(core, action, 0);
    const uint32_t size_bytes = take_size(core, op, action);
    const uint32_t step = (to.word.bits | size_bytes) % 4 ? 1 : 4;
    tc_kept_word bytes = tc_taken(core, action, 1);
    bytes.word = tc_data_broadcast(
        (tc_double_word){bytes.word.bits & UINT8_MAX, bytes.word.unknown & UINT8_MAX}, 1);
    tc_slot_to_register(core, TC_CARRIER_DATA, bytes);
    if (size_bytes)
        check_alignment(core, op, action, 0);
    for (uint32_t done = 0; done < size_bytes && core->mode != TC_IDLE; done += step)
        BY_SIZE(store, step, core, op, point(core, to, done));
}

static uint32_t compare_byte(tc_core *core, const tc_op *op, tc_kept_word base, uint32_t distance)
{
    load(core, op, point(core, base, distance), 1);
    return decide(core, op, tc_slot_of_register(core, TC_CARRIER_DATA), "compares");
}

void tc_do_memcmp(tc_core *core, const tc_op *op, const tc_action *action)
{
    const uint32_t size_bytes = take_size(core, op, action);
    uint32_t order = 0;
    for (uint32_t done = 0; !order && done < size_bytes && core->mode != TC_IDLE; done++) {
        order = compare_byte(core, op, tc_taken(core, action, 0), done);
        order -= compare_byte(core, op, tc_taken(core, action, 1), done);
    }
    tc_give(core, action, 0, 1, order);
}

void tc_do_strlen(tc_core *core, const tc_op *op, const tc_action *action)
{
    uint32_t length = 0;
    while (core->mode != TC_IDLE && compare_byte(core, op, tc_taken(core, action, 0), length))
        length++;
    tc_give(core, action, 0, 1, length);
}
