/* Compares what a kernel and its reference call, and words the note. */
#include "engine/compile/overlap.h"

#define SO_WRITE_ANOTHER                                                                           \
    ", so a mistake in it cannot show as a mismatch; write a reference that computes the results " \
    "by itself"

tc_overlap tc_overlap_of_functions(tc_callees kernel, tc_callees reference)
{
    if (!kernel.n_items || !reference.n_items)
        return (tc_overlap){0};
    if (tc_callees_have((tc_callees){1, reference.items}, kernel.items))
        return (tc_overlap){.kind = TC_OVERLAP_SAME};
    if (tc_callees_have(reference, kernel.items))
        return (tc_overlap){.kind = TC_OVERLAP_REFERENCE_CALLS};
    if (tc_callees_have(kernel, reference.items))
        return (tc_overlap){.kind = TC_OVERLAP_KERNEL_CALLS};
    for (const tc_callee *it = kernel.items; it < kernel.items + kernel.n_items; it++)
        if (it->does_the_work && tc_callees_have(reference, it))
            return (tc_overlap){TC_OVERLAP_HELPER, it->name};
    return (tc_overlap){0};
}

static uint32_t index_of(const tc_linked *code, uint32_t address)
{
    return (address - code->code_address) / 4;
}

/* The instruction of `code` at which `other` starts; n_instructions if it has none. */
static uint32_t find_entry_of(const tc_linked *other, const tc_linked *code)
{
    const uint32_t start = index_of(other, other->entry->address);
    for (size_t i = 0; i < code->n_symbols && start < other->n_instructions; i++) {
        const uint32_t index = index_of(code, code->symbols[i].address);
        if (index >= code->n_instructions || strcmp(code->symbols[i].name, other->entry->name) != 0)
            continue;
        const tc_loc a = code->instructions[index].place.at,
                     b = other->instructions[start].place.at;
        if (a.line == b.line && a.file && b.file && strcmp(a.file, b.file) == 0)
            return index;
    }
    return code->n_instructions;
}

static bool reaches(const tc_linked *code, uint32_t goal, tc_arena *scratch)
{
    if (goal >= code->n_instructions)
        return false;
    bool *is_seen = TC_NEW(scratch, bool, code->n_instructions);
    uint32_t *pending = TC_NEW(scratch, uint32_t, code->n_instructions + 1);
    if (!is_seen || !pending)
        return false;
    size_t n_pending = 0;
    pending[n_pending++] = index_of(code, code->entry->address);
    while (n_pending) {
        for (uint32_t i = pending[--n_pending]; i < code->n_instructions && !is_seen[i]; i++) {
            const tc_linked_instruction *it = &code->instructions[i];
            is_seen[i] = true;
            const size_t n_operands = it->form ? tc_form_count_operands(it->form) : 0;
            for (size_t k = 0; k < n_operands; k++) {
                if (it->form->operands[k].kind == TC_OPERAND_TARGET) {
                    pending[n_pending++] = index_of(code, it->operands[k]);
                    break;
                }
            }
            if (!it->form || it->form->flags & TC_NO_RETURN)
                break;
        }
    }
    return is_seen[goal];
}

tc_overlap tc_overlap_of_assembly(const tc_linked *kernel, const tc_linked *reference,
                                  tc_arena *scratch)
{
    const uint32_t kernel_start = find_entry_of(kernel, reference);
    return (tc_overlap){
        .kind = kernel_start == index_of(reference, reference->entry->address) ? TC_OVERLAP_SAME
                : reaches(reference, kernel_start, scratch) ? TC_OVERLAP_REFERENCE_CALLS
                : reaches(kernel, find_entry_of(reference, kernel), scratch)
                    ? TC_OVERLAP_KERNEL_CALLS
                    : TC_OVERLAP_NONE};
}

void tc_overlap_note(tc_overlap overlap, const tc_kernel *kernel, const tc_kernel *reference,
                     tc_findings *findings)
{
    switch (overlap.kind) {
    case TC_OVERLAP_NONE:
        break;
    case TC_OVERLAP_SAME:
        tc_findings_add(findings, TC_NOTE, "the kernel '%s' is its own reference" SO_WRITE_ANOTHER,
                        kernel->name);
        break;
    case TC_OVERLAP_REFERENCE_CALLS:
        tc_findings_add(findings, TC_NOTE,
                        "the reference '%s' calls the kernel '%s'" SO_WRITE_ANOTHER,
                        reference->name, kernel->name);
        break;
    case TC_OVERLAP_KERNEL_CALLS:
        tc_findings_add(findings, TC_NOTE,
                        "the kernel '%s' calls its reference '%s'" SO_WRITE_ANOTHER, kernel->name,
                        reference->name);
        break;
    case TC_OVERLAP_HELPER:
        tc_findings_add(
            findings, TC_NOTE,
            "the kernel '%s' and its reference '%s' both hand their work to '%s'" SO_WRITE_ANOTHER,
            kernel->name, reference->name, overlap.helper);
        break;
    }
}
