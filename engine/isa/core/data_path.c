/* The loads and stores that the quick path declines: the ISA's rules on an address come first, then
 * the limits of the stacks, and then the checker. */
#include "engine/isa/core/data_path.h"

#include "engine/check/access.h"
#include "engine/check/fault.h"
#include "engine/check/merge.h"
#include "engine/isa/core/faults.h"
#include "engine/isa/core/unknown.h"

#include <inttypes.h>

/* How far ahead of $PC a context fetches instructions. */
enum { WORKER_FETCH_BYTES = 16, SUPERVISOR_FETCH_BYTES = 64, WIDE_BYTES = 16 };
enum { MARK_PERIOD = 251 }; /* a prime, so that aligned addresses seldom share a mark */

static bool is_inside(tc_interval bounds, uint32_t address, size_t size)
{
    return address >= bounds.start && (uint64_t)address + size <= bounds.end;
}

static bool is_in_memory(const tc_device *device, uint32_t address, size_t size)
{
    return is_inside((tc_interval){device->first_address, device->end_address}, address, size);
}

static bool is_valid(const tc_core *core, tc_address address)
{
    return !address.unknown && is_in_memory(core->device, address.bits, 1);
}

static bool clashes_with_fetch(const tc_core *core, const tc_op *op, uint32_t address)
{
    const uint32_t pc = tc_tile_run_address(core->tile, op->place);
    tc_interval fetched = {
        pc + 4, pc + (core->mode == TC_SUPERVISING ? SUPERVISOR_FETCH_BYTES : WORKER_FETCH_BYTES)};
    if (core->mode == TC_REPEATING)
        fetched = (tc_interval){tc_tile_run_address(core->tile, core->repeat_first),
                                tc_tile_run_address(core->tile, core->repeat_end)};
    const uint32_t element = tc_device_element(core->device, address);
    return address < core->device->interleaved_address &&
           element >= tc_device_element(core->device, fetched.start) &&
           element <= tc_device_element(core->device, fetched.end);
}

static const char *verb_of(const tc_access *access)
{
    return access->is_store ? "stores to" : "loads from";
}

/* Each check_ function returns whether the access can be made. */
static bool check_address(tc_core *core, const tc_op *op, tc_address address,
                          const tc_access *access)
{
    const tc_device *device = core->device;
    if (core->tile->was_stopped)
        return false;
    if (address.unknown) {
        tc_unknown_report_address(core, op, "was stopped, since it makes an address from");
        tc_core_stop(core);
        return false;
    }
    if (!is_in_memory(device, address.bits, access->size_bytes)) {
        tc_phrase where = {""};
        tc_phrase_add(&where,
                      "%s address 0x%" PRIx32 ", but the tile's memory is 0x%" PRIx32
                      " to 0x%" PRIx32,
                      access->is_store ? "to" : "from", address.bits, device->first_address,
                      device->end_address - 1);
        tc_fault_wild(&core->context, access, where.text);
        tc_core_stop(core);
        return false;
    }
    return true;
}

static bool check_fetch(tc_core *core, const tc_op *op, tc_address address, const tc_access *access)
{
    if (address.bits >= core->data.start || !clashes_with_fetch(core, op, address.bits))
        return true;
    tc_core_report(
        core, op, TC_MEMORY_CLASH, TC_NO_ADDRESS,
        "%s 0x%" PRIx32 ", in the memory element that its instructions are being fetched "
        "from; data must lie in a section of its own, such as .rodata, and not among the code",
        verb_of(access), address.bits);
    return false;
}

static bool uses_stack_pointer(const tc_core *core, const tc_op *op)
{
    const uint8_t pointer = core->mode == TC_SUPERVISING ? TC_SP : TC_MWORKER_BASE;
    return memchr(op->from + 1, pointer, TC_OPERANDS_MAX - 1) != NULL;
}

static uint32_t first_data_address(const tc_tile_run *tile)
{
    return tile->linked->n_segments ? tile->linked->segments[0].address : tile->stacks->whole.start;
}

static bool overflows_stack(const tc_core *core, const tc_op *op, uint32_t address, size_t size)
{
    const tc_tile_run *tile = core->tile;
    const tc_core *supervisor = &tile->cores[TC_SUPERVISOR];
    if (is_inside(core->stack, address, size) ||
        (tile->started >> TC_SUPERVISOR && is_inside(supervisor->stack, address, size)))
        return false;
    if (address >= tile->stacks->whole.start)
        return address < tile->stacks->whole.end;
    /* A large frame jumps the gap. $sp is an ordinary register to a worker, and may point to data.
     */
    return uses_stack_pointer(core, op) ||
           (memchr(op->from + 1, TC_SP, TC_OPERANDS_MAX - 1) && address < first_data_address(tile));
}

static void report_overflow(tc_core *core, const tc_op *op, const tc_access *access)
{
    const uint32_t top = core->tile->stacks->tops[core->context.number];
    const uint32_t address = (uint32_t)access->address;
    if (address < core->stack.start)
        tc_core_report(core, op, TC_STACK_OVERFLOW, TC_NO_ADDRESS,
                       "%s %" PRIu32 " bytes down its stack, which has %" PRIu32
                       "; declare what it needs with DEF_STACK_USAGE",
                       access->is_store ? "stores" : "loads", top - address,
                       top - core->stack.start);
    else if (core->mode == TC_SUPERVISING)
        tc_core_report(core, op, TC_STACK_OVERFLOW, TC_NO_ADDRESS,
                       "%s its caller's stack, at offset %" PRIu32
                       " from the $sp that it was given; "
                       "subtract from $sp first",
                       verb_of(access), address - top);
    else
        tc_core_report(core, op, TC_STACK_OVERFLOW, TC_NO_ADDRESS,
                       "%s offset %" PRIu32
                       " from $mworker_base, but its scratch space has only %d bytes",
                       verb_of(access), address - top, TC_SCRATCH_BYTES);
}

static bool check_access(tc_core *core, const tc_op *op, tc_address address,
                         const tc_access *access)
{
    if (!check_address(core, op, address, access))
        return false;
    if (overflows_stack(core, op, address.bits, access->size_bytes)) {
        report_overflow(core, op, access);
        if (address.bits < core->tile->stacks->whole.start)
            return false;
    }
    return check_fetch(core, op, address, access) && tc_access_check(&core->context, access);
}

static bool advances_pointer(const tc_form *form)
{
    for (size_t i = 0; i < TC_OPERANDS_MAX; i++)
        if (form->operands[i].suffix && form->operands[i].suffix[0] == '+')
            return true;
    return false;
}

static tc_access describe_access(const tc_core *core, const tc_op *op, tc_address address,
                                 size_t size, bool is_store)
{
    return (tc_access){.address = address.bits,
                       .size_bytes = size,
                       .align = (uint32_t)size,
                       .is_store = is_store,
                       .site = core->tile->first_site + op->place,
                       .advances_pointer = !is_store && advances_pointer(op->form),
                       .meant = tc_lineage_find_missed(core, address.slots, address.bits, size)};
}

/* 0xff for each bit of `bytes`. */
static uint64_t spread(uint8_t bytes)
{
    const uint64_t own_bits = bytes * TC_EACH_BYTE & UINT64_C(0x8040201008040201);
    return ((own_bits + 0x7f * TC_EACH_BYTE) >> 7 & TC_EACH_BYTE) * 0xff;
}

/* Guards repeat one pattern and poison is uniform, so a byte that is loaded as unwritten is mixed
 * with this mark of its address. Only the same byte can then pass for it in a merge. */
static uint64_t mark_of(uint32_t address)
{
    static uint8_t marks[MARK_PERIOD + 8];
    if (!marks[0])
        for (size_t i = 0; i < sizeof marks; i++)
            marks[i] = (uint8_t)(1 + i % MARK_PERIOD);
    return tc_quick_marks(marks + address % MARK_PERIOD, 8);
}

static tc_double_word load(tc_core *core, const tc_op *op, tc_address address,
                           const tc_access *access, size_t destination)
{
    tc_double_word data = {0};
    if (op->to[destination] == TC_DISCARDED) {
        if (check_address(core, op, address, access) && check_fetch(core, op, address, access) &&
            address.bits % access->align)
            tc_fault_misaligned(&core->context, access);
        return data;
    }
    if (!check_access(core, op, address, access))
        return data;
    uint64_t stored = 0;
    memcpy(&data.bits, core->memory + address.bits, access->size_bytes);
    memcpy(&stored, core->unknown_memory + address.bits, access->size_bytes);
    const uint8_t unwritten = core->context.excused |
                              (stored ? tc_unknown_put_back(address.bits, access->size_bytes) : 0);
    data.unknown = stored;
    if (unwritten) {
        stored &= ~spread(unwritten);
        data.unknown |= spread(unwritten);
        data.bits ^= mark_of(address.bits) & spread(unwritten);
    }
    if (data.unknown)
        tc_unknown_note_load(
            core, op, address.bits + (uint32_t)__builtin_ctzll(stored ? stored : data.unknown) / 8,
            stored);
    return data;
}

tc_double_word tc_core_load_slowly(tc_core *core, const tc_op *op, tc_address address, size_t size,
                                   size_t destination)
{
    const tc_access access = describe_access(core, op, address, size, false);
    return load(core, op, address, &access, destination);
}

void tc_core_load_wide(tc_core *core, const tc_op *op, tc_address address, size_t destination,
                       tc_double_word data[2])
{
    tc_core_check_interleaved(core, op, address);
    const bool is_aligned = address.bits % WIDE_BYTES == 0;
    if (is_valid(core, address) && !is_aligned) {
        const tc_access whole = describe_access(core, op, address, WIDE_BYTES, false);
        tc_fault_misaligned(&core->context, &whole);
    }
    for (uint32_t half = 0; half < 2; half++)
        data[half] = tc_core_load(
            core, op, (tc_address){address.bits + 8 * half, address.unknown, address.slots}, 8,
            destination);
}

/* A bit for each unknown byte that a merge puts back as it was, and so as unwritten as before. */
static uint8_t find_put_back(const tc_core *core, uint32_t address, size_t size,
                             tc_double_word data)
{
    const uint64_t unmarked = data.bits ^ mark_of(address);
    if (address % 4)
        return 0;
    uint8_t bytes = 0, unwritten = tc_unknown_put_back(address, size);
    for (uint32_t i = 0; i < size; i += 4)
        unwritten |= (uint8_t)(tc_merge_kept_bytes(&core->context, address + i) << i);
    for (uint32_t i = 0; unwritten >> i; i++)
        if (unwritten >> i & 1 && (uint8_t)(data.unknown >> 8 * i) &&
            core->memory[address + i] == (uint8_t)(unmarked >> 8 * i))
            bytes |= (uint8_t)(1 << i);
    return bytes;
}

static bool stores_constant_zero(const tc_linked *linked, uint32_t place)
{
    const tc_linked_instruction *it = &linked->instructions[place];
    return it->form && it->form->operands[0].use == TC_READS &&
           (it->operands[0] == TC_MZERO || it->operands[0] >= TC_AZEROS);
}

static uint8_t find_cleared_again(const tc_core *core, const tc_op *op, uint32_t address,
                                  size_t size)
{
    const tc_tile_run *tile = core->tile;
    if (address % 4 || !is_in_memory(core->device, address, size) ||
        !stores_constant_zero(tile->linked, op->place))
        return 0;
    uint8_t words = 0;
    for (uint32_t word = 0; word < size / 4; word++) {
        const tc_stamp last = core->context.shadow->last_stores[address / 4 + word];
        const uint32_t place = tc_stamp_site(last) - tile->first_site;
        if (tc_stamp_age(last, core->context.stamp) == 0 && place < tile->linked->n_instructions &&
            stores_constant_zero(tile->linked, place))
            words |= (uint8_t)(1 << word);
    }
    return words;
}

void tc_core_store_slowly(tc_core *core, const tc_op *op, tc_address address, size_t size,
                          size_t source, tc_double_word data)
{
    uint8_t put_back = 0;
    if (data.unknown && !address.unknown && is_in_memory(core->device, address.bits, size)) {
        put_back = find_put_back(core, address.bits, size, data);
        data.bits ^= mark_of(address.bits) & spread(put_back);
    }
    tc_access access = describe_access(core, op, address, size, true);
    access.cleared_again = find_cleared_again(core, op, address.bits, size);
    if (!check_access(core, op, address, &access))
        return;
    memcpy(core->memory + address.bits, &data.bits, size);
    memcpy(core->unknown_memory + address.bits, &data.unknown, size);
    if (size == 4)
        tc_lineage_store(core, op->from[source], address.bits);
    else if (size < 4)
        tc_unknown_note_narrow_store(address.bits, size);
    for (uint32_t offset = 0; offset < size; offset++) {
        core->context.shadow->store_cycles[(address.bits + offset) / 4] = core->context.cycle;
        if (data.unknown >> 8 * offset & 0xff)
            tc_unknown_note_store(core, op, source, offset / 4, (address.bits + offset) & ~3u,
                                  put_back >> offset / 4 * 4 & 0xf);
    }
}

static const char *advise_on_clash(const tc_core *core, uint32_t first, uint32_t second)
{
    const bool is_one_tensor =
        tc_fault_tensor_near(&core->context, first) == tc_fault_tensor_near(&core->context, second);
    if (first < core->device->interleaved_address)
        return is_one_tensor ? "use separate instructions, or declare the field `interleaved`"
                             : "keep the tensors `apart`, or use separate instructions";
    return is_one_tensor
               ? "in interleaved memory they must be an odd number of 8-byte words apart"
               : "keep the tensors `apart`, or the addresses an odd number of 8-byte words apart";
}

static void report_clash(tc_core *core, const tc_op *op, uint32_t first, uint32_t second)
{
    if (tc_core_repeats(core, op, TC_MEMORY_CLASH, second))
        return;
    tc_core_report(core, op, TC_MEMORY_CLASH, second,
                   "accesses %s and %s at once, but 0x%" PRIx32 " and 0x%" PRIx32
                   " are both in memory element %" PRIu32 "; %s",
                   tc_fault_name_element(&core->context, first).text,
                   tc_fault_name_element(&core->context, second).text, first, second,
                   tc_device_element(core->device, first), advise_on_clash(core, first, second));
}

void tc_core_check_apart(tc_core *core, const tc_op *op, const tc_address *addresses, size_t count)
{
    for (size_t i = 1; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (tc_device_element(core->device, addresses[i].bits) ==
                    tc_device_element(core->device, addresses[j].bits) &&
                is_valid(core, addresses[i]) && is_valid(core, addresses[j]))
                report_clash(core, op, addresses[j].bits, addresses[i].bits);
}

void tc_core_check_interleaved(tc_core *core, const tc_op *op, tc_address address)
{
    if (address.bits >= core->device->interleaved_address || !is_valid(core, address) ||
        tc_core_repeats(core, op, TC_BAD_INSTRUCTION, address.bits))
        return;
    tc_core_report(core, op, TC_BAD_INSTRUCTION, address.bits,
                   "loads %s from 0x%" PRIx32
                   ", but this load needs interleaved memory, which starts at 0x%" PRIx32
                   "; declare the field `interleaved`",
                   tc_fault_name_element(&core->context, address.bits).text, address.bits,
                   core->device->interleaved_address);
}
