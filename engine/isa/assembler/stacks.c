/* Cuts the code into functions, at each section and each declared symbol. A function's callees are
 * those of its own context whose addresses it uses. */
#include "engine/isa/assembler/stacks.h"

typedef struct function {
    const tc_link_part *part;
    const tc_asm_stack_size *declared; /* for its first address, or for its section; or NULL */
    const tc_asm_stack_size *of_section;
    size_t first, end; /* among the linked instructions */
    /* The search for callees, which is not recursive because a chain may be long. */
    size_t next_operand;
    struct function *caller;
    bool is_started, is_done;
    uint32_t callee_bytes;
} function;

typedef struct {
    const tc_linker *linker;
    const tc_linked *linked;
    function **at; /* for each linked instruction; NULL between sections */
} program;

static size_t index_of(const program *p, int64_t address)
{
    return ((uint64_t)address - p->linked->code_address) / TC_ASM_INSTRUCTION_BYTES;
}

static const tc_asm_stack_size *larger(const tc_asm_stack_size *a, const tc_asm_stack_size *b)
{
    return !a || b->bytes.number > a->bytes.number ? b : a;
}

/* by_part and by_instruction get the declarations for sections and for symbols. */
static void place_declarations(const program *p, const tc_asm_stack_size **by_part,
                               const tc_asm_stack_size **by_instruction)
{
    const tc_linker *linker = p->linker;
    for (size_t i = 0; i < linker->n_objects; i++) {
        for (size_t k = 0; k < linker->objects[i]->n_stack_sizes; k++) {
            const tc_asm_stack_size *size = &linker->objects[i]->stack_sizes[k];

            const size_t part = linker->first_parts[i] + size->section->index;
            if (!linker->parts[part].is_kept || size->offset >= size->section->size_bytes)
                continue;
            const tc_asm_stack_size **slot =
                size->is_for_section
                    ? &by_part[part]
                    : &by_instruction[index_of(p, linker->parts[part].address + size->offset)];
            *slot = larger(*slot, size);
        }
    }
}

static bool cut_functions(program *p, tc_arena *arena)
{
    const size_t count = p->linked->n_instructions;
    const tc_asm_stack_size **by_part =
        TC_NEW(arena, const tc_asm_stack_size *, p->linker->n_parts);
    const tc_asm_stack_size **by_instruction = TC_NEW(arena, const tc_asm_stack_size *, count);
    if (!(p->at = TC_NEW(arena, function *, count)) || !by_part || !by_instruction)
        return false;
    place_declarations(p, by_part, by_instruction);
    for (size_t i = 0; i < p->linker->n_parts; i++) {
        const tc_link_part *part = &p->linker->parts[i];
        const size_t first = index_of(p, part->address);
        function *current = NULL;
        for (size_t k = 0; part->is_kept && k < tc_asm_count_instructions(part->section); k++) {
            const tc_asm_stack_size *own = by_instruction[first + k];
            const function next = {part, own ? own : by_part[i], by_part[i], .first = first + k};
            if ((own || !current) && !(current = tc_arena_copy(arena, &next, sizeof next)))
                return false;
            current->end = first + k + 1;
            p->at[first + k] = current;
        }
    }
    return true;
}

static const tc_asm_instruction *instruction_at(const program *p, size_t index)
{
    const tc_link_part *part = p->at[index]->part;
    return part->section->instructions[index - index_of(p, part->address)];
}

/* NULL when the function has no more. */
static function *next_callee(const program *p, function *f)
{
    while (f->first + f->next_operand / TC_OPERANDS_MAX < f->end) {
        const tc_asm_instruction *it =
            instruction_at(p, f->first + f->next_operand / TC_OPERANDS_MAX);
        const size_t operand = f->next_operand++ % TC_OPERANDS_MAX;
        if (operand >= it->n_operands || !it->operands[operand].value.symbol)
            continue;
        const size_t index =
            index_of(p, tc_link_target_value(tc_linker_resolve(p->linker, f->part->object,
                                                               it->operands[operand].value)));
        if (index < p->linked->n_instructions && p->at[index] &&
            instruction_at(p, index)->is_supervisor == it->is_supervisor)
            return p->at[index];
    }
    return NULL;
}

static uint32_t total_bytes(const function *f)
{
    const uint32_t own_bytes = f->declared ? (uint32_t)f->declared->bytes.number : 0;
    return TC_MIN(own_bytes + f->callee_bytes, (uint32_t)TC_ADDRESS_END);
}

/* A call back into the chain adds nothing: a function that recurses must use DEF_STACK_USAGE. */
static uint32_t measure(const program *p, function *root)
{
    for (function *f = root; f && !f->is_done;) {
        f->is_started = true;
        function *callee = f->declared && f->declared->includes_callees ? NULL : next_callee(p, f);
        if (!callee) {
            f->is_done = true;
            callee = f;
            f = f->caller;
        } else if (!callee->is_started) {
            callee->caller = f;
            f = callee;
        }
        if (f && callee->is_done)
            f->callee_bytes = TC_MAX(f->callee_bytes, total_bytes(callee));
    }
    return total_bytes(root);
}

bool tc_link_size_stacks(tc_linker *linker, const tc_linked *linked, tc_code_symbol *symbols)
{
    program p = {linker, linked, NULL};
    if (!cut_functions(&p, &linker->scratch))
        return tc_fail_memory(linker->err);
    for (size_t i = 0; i < linked->n_symbols; i++) {
        const size_t index = index_of(&p, symbols[i].address);
        function *f = p.at[index];
        if (index == f->first ? !f->declared : !f->of_section)
            symbols[i].stack_bytes = TC_STACK_UNDECLARED;
        else if (index == f->first || f->declared == f->of_section)
            symbols[i].stack_bytes = measure(&p, f);
        else
            symbols[i].stack_bytes = TC_MAX((uint32_t)f->of_section->bytes.number, measure(&p, f));
    }
    return true;
}
