/* Two searches: a coarse one over sections, and a fine one over instructions and words of data. */
#include "engine/isa/assembler/reach.h"

#include "engine/isa/assembler/complain.h"

#include <string.h>

typedef struct {
    tc_linker *linker;
    size_t n_waiting, n_grown;
    tc_link_target *waiting;
    bool **is_seen;  /* for each part: by byte */
    bool **is_label; /* likewise */
} search;

static void add_waiting(search *s, tc_link_target target)
{
    if (s->n_waiting == s->n_grown) {
        tc_link_target *grown =
            tc_arena_grow(&s->linker->scratch, s->waiting, s->n_grown, sizeof target);
        if (!grown)
            return;
        s->waiting = grown;
        s->n_grown++;
    }
    s->waiting[s->n_waiting++] = target;
}

static void keep(search *s, tc_link_target target)
{
    if (target.part && !target.part->is_kept) {
        target.part->is_kept = true;
        add_waiting(s, target);
    }
}

bool tc_link_keep(tc_linker *linker, tc_link_part *first)
{
    search s = {.linker = linker};
    keep(&s, (tc_link_target){.part = first});
    while (s.n_waiting) {
        const tc_link_part *part = s.waiting[--s.n_waiting].part;
        const tc_asm_section *section = part->section;
        for (size_t i = 0; i < section->n_patches; i++)
            keep(&s, tc_linker_resolve(linker, part->object, section->patches[i].value));
        for (size_t i = 0; i < tc_asm_count_instructions(section); i++)
            for (size_t k = 0; k < section->instructions[i]->n_operands; k++)
                keep(&s, tc_linker_resolve(linker, part->object,
                                           section->instructions[i]->operands[k].value));
    }
    return !linker->scratch.failed || tc_fail_memory(linker->err);
}

static bool ends_flow(const tc_asm_instruction *instruction)
{
    return !instruction->form || instruction->form->flags & TC_NO_RETURN;
}

bool tc_link_runs_on(const tc_asm_section *section, size_t index)
{
    tc_asm_instruction *const *it = &section->instructions[index];
    return it[0]->starts_bundle ||
           !(ends_flow(it[0]) || (index && it[-1]->starts_bundle && ends_flow(it[-1])));
}

static bool follow(search *s, const tc_link_part *from, tc_asm_value value, tc_code_place place)
{
    const tc_link_target target = tc_linker_resolve(s->linker, from->object, value);
    if (target.undefined)
        return tc_linker_refuse_undefined(s->linker, target.undefined, place);
    if (target.part)
        add_waiting(s, target);
    /* Code may take a table's address with an offset, and then index from the label. */
    if (target.part && value.number &&
        tc_asm_is_data(target.part->section, (size_t)target.number - (size_t)value.number))
        add_waiting(s, tc_linker_resolve(s->linker, from->object, (tc_asm_value){value.symbol, 0}));
    return true;
}

static bool search_code(search *s, const tc_link_part *part, size_t index, bool *is_seen)
{
    const tc_asm_section *section = part->section;
    for (; index < tc_asm_count_instructions(section); index++) {
        const tc_asm_instruction *it = section->instructions[index];
        if (!it->mnemonic || is_seen[index * TC_ASM_INSTRUCTION_BYTES])
            break;
        is_seen[index * TC_ASM_INSTRUCTION_BYTES] = true;
        for (size_t i = 0; i < it->n_operands; i++)
            if (!follow(s, part, it->operands[i].value,
                        tc_asm_at_column(it->place, it->operands[i].col)))
                return false;
        if (!tc_link_runs_on(section, index))
            break;
    }
    return true;
}

static size_t first_patch_from(const tc_asm_section *section, size_t offset)
{
    size_t low = 0, high = section->n_patches;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (section->patches[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An address of data reaches as far as the next named label. */
static bool search_data(search *s, const tc_link_part *part, size_t start, bool *is_seen,
                        const bool *is_label)
{
    const tc_asm_section *section = part->section;
    size_t end = start;
    while (tc_asm_is_data(section, end) && !is_seen[end] && (end == start || !is_label[end]))
        is_seen[end++] = true;
    for (size_t i = first_patch_from(section, start);
         i < section->n_patches && section->patches[i].offset < end; i++)
        if (!follow(s, part, section->patches[i].value, section->patches[i].place))
            return false;
    return true;
}

static bool start_search(search *s)
{
    tc_linker *linker = s->linker;
    s->is_seen = TC_NEW(&linker->scratch, bool *, linker->n_parts);
    s->is_label = TC_NEW(&linker->scratch, bool *, linker->n_parts);
    for (size_t i = 0; !linker->scratch.failed && i < linker->n_parts; i++) {
        const size_t n_bytes = linker->parts[i].is_kept ? linker->parts[i].section->size_bytes : 0;
        s->is_seen[i] = TC_NEW(&linker->scratch, bool, n_bytes + 1);
        s->is_label[i] = TC_NEW(&linker->scratch, bool, n_bytes + 1);
    }
    if (linker->scratch.failed)
        return false;
    for (size_t i = 0; i < linker->n_objects; i++) {
        for (size_t k = 0; k < linker->objects[i]->n_symbols; k++) {
            const tc_asm_symbol *symbol = linker->objects[i]->symbols[k];
            const size_t part =
                linker->first_parts[i] + (symbol->section ? symbol->section->index : 0);
            if (symbol->section && linker->parts[part].is_kept)
                s->is_label[part][symbol->offset] = true;
        }
    }
    return true;
}

bool tc_link_check_reach(tc_linker *linker, tc_link_target entry)
{
    search s = {.linker = linker};
    if (!start_search(&s))
        return tc_fail_memory(linker->err);
    for (add_waiting(&s, entry); s.n_waiting;) {
        const tc_link_target at = s.waiting[--s.n_waiting];
        const size_t part = (size_t)(at.part - linker->parts), offset = (size_t)at.number;
        if (!(!tc_asm_is_data(at.part->section, offset)
                  ? search_code(&s, at.part, offset / TC_ASM_INSTRUCTION_BYTES, s.is_seen[part])
                  : search_data(&s, at.part, offset, s.is_seen[part], s.is_label[part])))
            return false;
    }
    return !linker->scratch.failed || tc_fail_memory(linker->err);
}

bool tc_link_check_local_labels(const tc_linker *linker)
{
    for (const tc_link_part *part = linker->parts; part < linker->parts + linker->n_parts; part++) {
        for (size_t i = 0; i < tc_asm_count_instructions(part->section); i++) {
            const tc_asm_instruction *it = part->section->instructions[i];
            for (size_t k = 0; k < it->n_operands; k++) {
                const char *name =
                    tc_linker_resolve(linker, part->object, it->operands[k].value).undefined;
                if (name && strncmp(name, ".L", 2) == 0)
                    return tc_linker_refuse_undefined(
                        linker, name, tc_asm_at_column(it->place, it->operands[k].col));
            }
        }
    }
    return true;
}
