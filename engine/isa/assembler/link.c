/* Gives the kept sections their addresses, and fills in the linked code. */
#include "engine/isa/assembler/assembler.h"

#include "engine/isa/assembler/complain.h"
#include "engine/isa/assembler/data.h"
#include "engine/isa/assembler/match.h"
#include "engine/isa/assembler/reach.h"
#include "engine/isa/assembler/spell.h"
#include "engine/isa/assembler/stacks.h"

#include <stdlib.h>
#include <string.h>

enum { FETCH_AHEAD_BYTES = 64 };

static bool is_placed(const tc_link_part *part, bool is_code)
{
    return part->is_kept && part->section->is_code == is_code;
}

/* Code that could run off the end of its section meets a word that cannot run, because the order of
 * sections is no promise of a linker's. */
static bool place_code(const tc_linker *linker, tc_linked *linked)
{
    const tc_device *device = linked->device;
    uint32_t end = linked->code_address = device->first_address, gap_bytes = 0;
    for (tc_link_part *part = linker->parts; part < linker->parts + linker->n_parts; part++) {
        if (!is_placed(part, true))
            continue;
        const size_t count = tc_asm_count_instructions(part->section);
        part->address = (uint32_t)tc_round_up(end + gap_bytes, part->section->align_bytes);
        if (count == 0)
            continue;
        end = part->address + (uint32_t)count * TC_ASM_INSTRUCTION_BYTES;
        gap_bytes = tc_link_runs_on(part->section, count - 1) ? TC_ASM_INSTRUCTION_BYTES : 0;
        if (end > device->interleaved_address)
            return tc_asm_fail_at(linker->err, part->section->place,
                                  "with '%.200s', the code does not fit in the %u KiB of region 0, "
                                  "which is the only memory that %s can run code from",
                                  part->section->name,
                                  (unsigned)(device->interleaved_address - device->first_address) >>
                                      10,
                                  device->name);
    }
    linked->n_instructions = (end - linked->code_address) / TC_ASM_INSTRUCTION_BYTES;
    linked->end_address = TC_MIN(device->interleaved_address,
                                 tc_device_span_end(device, end + FETCH_AHEAD_BYTES - 1));
    return true;
}

static bool place_data(const tc_linker *linker, tc_linked *linked)
{
    for (tc_link_part *part = linker->parts; part < linker->parts + linker->n_parts; part++) {
        if (!is_placed(part, false))
            continue;
        part->address = (uint32_t)tc_round_up(
            linked->end_address, TC_MAX(part->section->align_bytes, TC_ASM_INSTRUCTION_BYTES));
        if (part->section->size_bytes == 0)
            continue;
        linked->end_address = part->address + part->section->size_bytes +
                              linker->objects[part->object]->data_gap_bytes;
        if (linked->end_address > linked->device->end_address)
            return tc_asm_fail_at(linker->err, part->section->place,
                                  "with '%.200s', code and data do not fit in the %u KiB of a tile",
                                  part->section->name,
                                  (unsigned)(linked->device->end_address - linked->code_address) >>
                                      10);
    }
    return true;
}

static bool link_instruction(const tc_linker *linker, const tc_link_part *part,
                             const tc_asm_instruction *from, tc_linked_instruction *to)
{
    tc_asm_operand operands[TC_OPERANDS_MAX];
    tc_asm_instruction bound = *from;
    bound.operands = operands;
    for (size_t i = 0; i < from->n_operands; i++) {
        const tc_link_target target =
            tc_linker_resolve(linker, part->object, from->operands[i].value);
        operands[i] = from->operands[i];
        if (target.undefined)
            to->undefined = target.undefined;
        else
            operands[i].value = (tc_asm_value){NULL, tc_link_target_value(target)};
        to->operands[i] = operands[i].n_registers ? operands[i].first_register
                          : target.undefined      ? 0
                                                  : (uint32_t)operands[i].value.number;
        to->broadcasts[i] = operands[i].broadcast;
    }
    to->starts_bundle = from->starts_bundle;
    return (to->form = tc_asm_match(&bound, linker->objects[0]->device, linker->err)) != NULL;
}

/* Padding takes the place of the instruction that would run into it. */
static void name_padding(tc_linked_instruction *code, size_t count)
{
    size_t last = 0;
    while (last < count && !code[last].text)
        last++;
    for (size_t i = 0; i < count; i++) {
        if (code[i].text)
            last = i;
        else
            code[i] = (tc_linked_instruction){
                .is_padding = true, .text = "(padding)", .place = code[last].place};
    }
}

static bool link_code(const tc_linker *linker, tc_linked *linked, tc_arena *arena)
{
    tc_linked_instruction *code = TC_NEW(arena, tc_linked_instruction, linked->n_instructions);
    if (!(linked->instructions = code))
        return tc_fail_memory(linker->err);
    for (const tc_link_part *part = linker->parts; part < linker->parts + linker->n_parts; part++) {
        for (size_t i = 0; part->is_kept && i < tc_asm_count_instructions(part->section); i++) {
            const tc_asm_instruction *from = part->section->instructions[i];
            tc_linked_instruction *to =
                &code[(part->address - linked->code_address) / TC_ASM_INSTRUCTION_BYTES + i];
            to->place = from->place;
            to->text = tc_arena_printf(arena, "%s", tc_asm_spell_instruction(from).text);
            if (from->form && !link_instruction(linker, part, from, to))
                return false;
        }
    }
    name_padding(code, linked->n_instructions);
    return !arena->failed || tc_fail_memory(linker->err);
}

static uint8_t *patch_bytes(const tc_linker *linker, const tc_link_part *part, tc_arena *arena)
{
    const tc_asm_section *section = part->section;
    uint8_t *bytes =
        tc_arena_copy(arena, section->bytes, TC_MIN(section->size_bytes, section->capacity_bytes));
    if (!bytes)
        tc_fail_memory(linker->err);
    for (size_t i = 0; bytes && i < section->n_patches; i++) {
        const tc_asm_patch *patch = &section->patches[i];
        const tc_link_target target = tc_linker_resolve(linker, part->object, patch->value);
        if (!tc_asm_patch_apply(patch, target.undefined ? 0 : tc_link_target_value(target), bytes,
                                linker->err))
            return NULL;
    }
    return bytes;
}

/* A section of data is one segment, and so is each stretch of data in a section of code. */
static bool add_segments(const tc_linker *linker, const tc_link_part *part, tc_segment **segments,
                         size_t *count, tc_arena *arena)
{
    const tc_asm_section *section = part->section;
    const uint8_t *bytes = patch_bytes(linker, part, arena);
    for (uint32_t start = 0, end; bytes && start < section->size_bytes;
         start = end + TC_ASM_INSTRUCTION_BYTES) {
        for (end = start; tc_asm_is_data(section, end);)
            end++;
        if (end == start)
            continue;
        if (!(*segments = tc_arena_grow(arena, *segments, *count, sizeof **segments)))
            return tc_fail_memory(linker->err);
        (*segments)[(*count)++] = (tc_segment){
            section->name,        part->address + start,
            end - start,          bytes + start,
            section->is_writable, (section->n_patches ? bytes : section->bytes) + start};
    }
    return bytes != NULL;
}

static bool link_data(const tc_linker *linker, bool is_code, tc_linked *linked,
                      tc_segment **segments, tc_arena *arena)
{
    for (const tc_link_part *part = linker->parts; part < linker->parts + linker->n_parts; part++)
        if (is_placed(part, is_code) && part->section->bytes &&
            !add_segments(linker, part, segments, &linked->n_segments, arena))
            return false;
    linked->segments = *segments;
    return true;
}

static int compare_symbols(const void *a, const void *b)
{
    const tc_code_symbol *x = a, *y = b;
    return x->address != y->address ? (x->address < y->address ? -1 : 1) : strcmp(x->name, y->name);
}

static bool is_at_instruction(tc_link_target target)
{
    return target.part && is_placed(target.part, true) &&
           target.number % TC_ASM_INSTRUCTION_BYTES == 0 &&
           (uint64_t)target.number < target.part->section->size_bytes;
}

static bool link_symbols(tc_linker *linker, tc_linked *linked, tc_arena *arena)
{
    tc_code_symbol *symbols = NULL;
    for (size_t i = 0; i < linker->n_objects; i++) {
        for (size_t k = 0; k < linker->objects[i]->n_symbols; k++) {
            const tc_asm_symbol *symbol = linker->objects[i]->symbols[k];
            const tc_link_target at = tc_linker_resolve(linker, i, (tc_asm_value){symbol, 0});
            const bool is_replaced = symbol->section && at.part && at.part->object != i;
            if (symbol->kind == TC_ASM_UNDEFINED || is_replaced || !is_at_instruction(at))
                continue;
            if (!(symbols = tc_arena_grow(arena, symbols, linked->n_symbols, sizeof *symbols)))
                return tc_fail_memory(linker->err);
            symbols[linked->n_symbols++] = (tc_code_symbol){
                symbol->name, (uint32_t)tc_link_target_value(at),
                at.part->section->instructions[at.number / TC_ASM_INSTRUCTION_BYTES]->is_supervisor,
                0};
        }
    }
    if (!(linked->symbols = symbols))
        return true;
    qsort(symbols, linked->n_symbols, sizeof *symbols, compare_symbols);
    return tc_link_size_stacks(linker, linked, symbols);
}

static bool choose_parts(tc_linker *linker, const char *name, tc_loc named_at,
                         tc_link_target *entry)
{
    if (name)
        return tc_linker_find_entry(linker, name, named_at, entry) &&
               tc_link_keep(linker, entry->part) && tc_link_check_reach(linker, *entry);
    for (size_t i = 0; i < linker->n_parts; i++)
        linker->parts[i].is_kept = true;
    return tc_link_check_local_labels(linker);
}

const tc_linked *tc_link(const tc_object *const *objects, size_t n_objects, const char *entry,
                         tc_loc named_at, tc_arena *arena, tc_error *err)
{
    tc_linker linker = {.objects = objects, .n_objects = n_objects, .err = err};
    tc_linked *linked = TC_NEW(arena, tc_linked, 1);
    tc_link_target start = {0};
    tc_segment *segments = NULL;
    if (linked && n_objects)
        linked->device = objects[0]->device;
    const bool ok =
        (linked || tc_fail_memory(err)) &&
        (n_objects || tc_fail(err, named_at, "there is no assembly to link")) &&
        tc_linker_start(&linker) && choose_parts(&linker, entry, named_at, &start) &&
        place_code(&linker, linked) && place_data(&linker, linked) &&
        link_code(&linker, linked, arena) && link_data(&linker, true, linked, &segments, arena) &&
        link_data(&linker, false, linked, &segments, arena) && link_symbols(&linker, linked, arena);
    for (size_t i = 0; ok && entry && i < linked->n_symbols; i++)
        if (linked->symbols[i].address == tc_link_target_value(start) &&
            strcmp(linked->symbols[i].name, entry) == 0)
            linked->entry = &linked->symbols[i];
    tc_arena_free(&linker.scratch);
    return ok ? linked : NULL;
}
