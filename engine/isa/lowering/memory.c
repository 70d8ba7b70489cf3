/* An access is as wide as its type and its claimed alignment allow, up to eight bytes, as the
 * card's compiler would make it. */
#include "engine/isa/lowering/memory.h"

#include "engine/isa/lowering/integers.h"

enum { ACCESS_BYTES_MAX = 8, STACK_ALIGN = 8, FENCE_BYTES = 8 };

typedef struct {
    const tc_ir_type *type;
    bool needs_memory;
    uint32_t n_stores;
    bool is_used_before_store; /* or it may be, for all that is known here */
    tc_low_value value;
} variable;

static const char variables_scope = 0;

static variable *find_variable(const tc_lowering *l, const tc_ir_value *address)
{
    variable *found =
        address->kind != TC_IR_LOCAL
            ? NULL
            : tc_map_get(&l->function.names, tc_map_text(&variables_scope, address->name));
    return found && !found->needs_memory ? found : NULL;
}

static bool is_same_type(const tc_ir_type *a, const tc_ir_type *b)
{
    return a->kind == b->kind && a->bits == b->bits && a->count == b->count &&
           (!a->element || is_same_type(a->element, b->element));
}

/* clang names a parameter's variable so, and stores to it before all else. */
static bool is_parameter(const char *name)
{
    return strstr(name, ".addr") != NULL;
}

static void note_use(tc_lowering *l, const tc_ir_instruction *it, size_t index, bool is_first_block)
{
    variable *used = find_variable(l, &it->operands[index]);
    if (!used)
        return;
    const bool stores = tc_low_is(it->opcode, "store") && index == 1;
    used->needs_memory =
        !(stores || tc_low_is(it->opcode, "load")) || !is_same_type(it->type, used->type);
    if (!used->n_stores && !is_parameter(it->operands[index].name))
        used->is_used_before_store |= !stores || !is_first_block;
    used->n_stores += stores;
}

static void note_variable(tc_lowering *l, const tc_ir_instruction *it)
{
    if (it->n_operands || !(it->type->bits || it->type->kind == TC_IR_VECTOR))
        return;
    variable *made = TC_IR_NEW(l->job, variable, 1);
    made->type = it->type;
    *tc_ir_place(l->job, &l->function.names, tc_map_text(&variables_scope, it->result)) = made;
}

void tc_low_find_variables(tc_lowering *l)
{
    const tc_ir_function *function = &l->function.ir;
    for (size_t b = 0; b < function->n_blocks; b++) {
        for (size_t i = 0; i < function->blocks[b].n_instructions; i++) {
            const tc_ir_instruction *it = &function->blocks[b].instructions[i];
            if (b == 0 && tc_low_is(it->opcode, "alloca"))
                note_variable(l, it);
            for (size_t k = 0; k < it->n_operands; k++)
                note_use(l, it, k, b == 0);
        }
    }
}

/* Such a variable is just another name for the value that is stored in it. */
static bool is_set_once(const variable *it)
{
    return it->n_stores == 1 && !it->is_used_before_store;
}

tc_low_word tc_low_make_room(tc_lowering *l, uint32_t size_bytes, uint32_t align)
{
    uint32_t *frame_bytes = &l->function.symbol->frame_bytes;
    const uint32_t spare = align > STACK_ALIGN ? align - STACK_ALIGN : 0;
    const tc_low_word address = tc_low_plus(l->function.frame, *frame_bytes + spare);
    if ((uint64_t)*frame_bytes + spare + size_bytes > TC_ADDRESS_END)
        TC_LOW_REFUSE(l, "this function's local variables are larger than a tile's memory");
    *frame_bytes += (uint32_t)tc_round_up(spare + size_bytes, STACK_ALIGN);
    return spare ? tc_low_main_by(l, "and", address, -align) : address;
}

static const char *name_variable(tc_lowering *l, const char *kind, const char *name)
{
    if (tc_low_starts(name, "retval"))
        return "the result of a function";
    return TC_IR_PRINTF(l->job, "the local %s '%.*s'", kind, (int)strcspn(name, "."), name);
}

static void add_fence(tc_lowering *l, tc_low_word address, const char *side, const char *name)
{
    tc_action *fence = TC_IR_APPEND(l->job, l->function.fences, l->function.n_fences);
    *fence = (tc_action){TC_DO_FENCE, .number = address.number, .size_bytes = FENCE_BYTES,
                         .text = TC_IR_PRINTF(l->keeper, "stores just %s %s", side,
                                              name_variable(l, "array", name))};
    tc_low_take(l, fence, TC_NO_REGISTER, (tc_low_word){.slot = address.slot});
}

static tc_low_word make_array(tc_lowering *l, const tc_ir_instruction *it, uint32_t size_bytes)
{
    tc_low_make_room(l, FENCE_BYTES, 1);
    const tc_low_word address = tc_low_make_room(l, size_bytes + FENCE_BYTES, it->align);
    add_fence(l, tc_low_plus(address, (uint32_t)-FENCE_BYTES), "before", it->result);
    add_fence(l, tc_low_plus(address, size_bytes), "past the end of", it->result);
    return address;
}

void tc_low_check_fences(tc_lowering *l)
{
    for (size_t i = 0; i < l->function.n_fences; i++) {
        tc_action *fence = tc_low_start(l, TC_DO_FENCE);
        *fence = l->function.fences[i];
        tc_low_emit(l, fence, "nop");
    }
}

static void start_variable(tc_lowering *l, variable *made, const char *name)
{
    if (is_set_once(made))
        return;
    made->value = tc_low_new_slots(l, made->type);
    if (!made->is_used_before_store)
        return;
    tc_action *unset = tc_low_start(l, TC_DO_UNSET);
    unset->text = tc_low_keep(l, name_variable(l, "variable", name));
    unset->number = tc_low_word_mask(made->type);
    for (uint32_t i = 0; i < tc_low_count_words(made->type); i++)
        tc_low_give_to(l, unset, TC_NO_REGISTER, made->value.words[i]);
    tc_low_emit(l, unset, "nop");
}

tc_low_value tc_low_alloca(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value address = tc_low_zeros(l, tc_low_integer_type(l, 32));
    variable *made = find_variable(l, &(tc_ir_value){TC_IR_LOCAL, .name = it->result});
    if (it->n_operands)
        TC_LOW_REFUSE(l, "this makes an array whose length is not a constant, which the IPU's "
                         "fixed stacks do not allow; give it a constant length");
    if (made) {
        start_variable(l, made, it->result);
        return (tc_low_value){0};
    }
    address.words[0] = it->type->kind == TC_IR_ARRAY
                           ? make_array(l, it, it->type->size_bytes)
                           : tc_low_make_room(l, it->type->size_bytes, it->align);
    return address;
}

tc_action *tc_low_access(tc_lowering *l, tc_action_kind kind, const tc_low_word *words,
                         size_t n_words, uint32_t number)
{
    tc_action *action = tc_low_start(l, kind);
    action->number = number;
    for (size_t i = 0; i < n_words; i++)
        tc_low_take(l, action, TC_NO_REGISTER, words[i]);
    return action;
}

static uint32_t count_bytes(const tc_ir_type *type)
{
    return (tc_ir_lane_type(type)->bits * tc_ir_count_lanes(type) + 7) / 8;
}

/* Starts the access of the piece of a value that lies at an offset. */
static tc_action *start_piece(tc_lowering *l, tc_action_kind kind, const tc_ir_type *type,
                              tc_low_word address, uint32_t align, uint32_t offset)
{
    const uint32_t distance = address.number + offset;
    address.number = 0;
    tc_action *action = tc_low_access(l, kind, &address, 1, distance);
    for (action->size_bytes = TC_MIN(align, ACCESS_BYTES_MAX);
         offset + action->size_bytes > count_bytes(type);)
        action->size_bytes /= 2;
    return action;
}

static uint32_t align_at(uint32_t align, uint32_t offset)
{
    return (align | offset) & -(align | offset);
}

static bool is_aggregate(const tc_ir_type *type)
{
    return type->kind == TC_IR_STRUCT || type->kind == TC_IR_ARRAY;
}

tc_low_value tc_low_load_from(tc_lowering *l, const tc_ir_type *type, tc_low_word address,
                              uint32_t align)
{
    const tc_low_value value = tc_low_zeros(l, type);
    if (is_aggregate(type)) {
        tc_low_value *items = TC_IR_NEW(l->job, tc_low_value, type->count);
        for (uint32_t i = 0; i < type->count; i++) {
            const uint32_t offset = tc_ir_item_offset(type, i);
            items[i] = tc_low_load_from(l, tc_ir_item_type(type, i), tc_low_plus(address, offset),
                                        align_at(align, offset));
        }
        return tc_low_of_items(l, type, items);
    }
    for (uint32_t offset = 0; offset < count_bytes(type);) {
        tc_action *load = start_piece(l, TC_DO_LOAD, type, address, align, offset);
        tc_low_word *words = &value.words[offset / 4];
        const tc_low_word piece = tc_low_give(l, load, TC_CARRIER_DATA);
        if (load->size_bytes == ACCESS_BYTES_MAX)
            words[1] = tc_low_give(l, load, TC_CARRIER_DATA + 1);
        tc_low_emit(l, load, TC_ACCESS_CARRIER);
        words[0] = tc_low_main(l, "or", words[0], tc_low_main_by(l, "shl", piece, offset % 4 * 8));
        offset += load->size_bytes;
    }
    return type->bits % 8 && type->bits < 32 ? tc_low_narrowed(l, type, value.words[0]) : value;
}

void tc_low_store_to(tc_lowering *l, tc_low_value value, tc_low_word address, uint32_t align)
{
    const tc_ir_type *type = value.type;
    for (uint32_t i = 0; is_aggregate(type) && i < type->count; i++) {
        const uint32_t offset = tc_ir_item_offset(type, i);
        tc_low_store_to(l, tc_low_item(l, value, i), tc_low_plus(address, offset),
                        align_at(align, offset));
    }
    for (uint32_t offset = 0; !is_aggregate(type) && offset < count_bytes(type);) {
        tc_action *store = start_piece(l, TC_DO_STORE, type, address, align, offset);
        const tc_low_word *words = &value.words[offset / 4];
        tc_low_take(l, store, TC_CARRIER_DATA, tc_low_main_by(l, "shr", words[0], offset % 4 * 8));
        if (store->size_bytes == ACCESS_BYTES_MAX)
            tc_low_take(l, store, TC_CARRIER_DATA + 1, words[1]);
        tc_low_emit(l, store, TC_ACCESS_CARRIER);
        offset += store->size_bytes;
    }
}

tc_low_value tc_low_load(tc_lowering *l, const tc_ir_instruction *it)
{
    const variable *from = find_variable(l, &it->operands[0]);
    if (!from)
        return tc_low_load_from(l, it->type, tc_low_operand(l, &it->operands[0]).words[0],
                                it->align);
    if (is_set_once(from))
        return tc_low_operand(l,
                              &(tc_ir_value){TC_IR_LOCAL, it->type, .name = it->operands[0].name});
    const tc_low_value value = tc_low_new_slots(l, it->type);
    tc_low_copy(l, value.words, from->value.words, tc_low_count_words(it->type));
    return value;
}

tc_low_value tc_low_store(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value value = tc_low_operand(l, &it->operands[0]);
    const variable *to = find_variable(l, &it->operands[1]);
    if (!to)
        tc_low_store_to(l, value, tc_low_operand(l, &it->operands[1]).words[0], it->align);
    else if (is_set_once(to))
        tc_low_define(l, it->operands[1].name, value);
    else
        tc_low_copy(l, to->value.words, value.words, tc_low_count_words(value.type));
    return (tc_low_value){0};
}

tc_low_value tc_low_element_address(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_ir_type *type = tc_ir_sequence_type(l->job, TC_IR_ARRAY, 0, it->type);
    tc_low_word address = tc_low_operand(l, &it->operands[0]).words[0];
    for (size_t i = 1; i < it->n_operands; i++) {
        const tc_low_word index =
            tc_low_resize(l, tc_low_operand(l, &it->operands[i]), 32, true).words[0];
        const tc_low_word distance =
            type->kind == TC_IR_STRUCT ? tc_low_constant(type->offsets[index.number])
                                       : tc_low_main_by(l, "mul", index, type->element->size_bytes);
        address = tc_low_main(l, "add", address, distance);
        type = tc_ir_item_type(type, index.number);
    }
    return tc_low_narrowed(l, it->operands[0].type, address);
}
