/* Chooses sections, and grows them within the limit. */
#include "engine/isa/assembler/sections.h"

#include <string.h>

struct tc_asm_saved_section {
    tc_asm_saved_section *outer;
    tc_asm_section *section, *previous;
};

/* Whether the name is `kind`, or `kind` and a dot and more. */
static bool is_named(const char *name, const char *kind)
{
    const size_t length = strlen(kind);
    return strncmp(name, kind, length) == 0 && (!name[length] || name[length] == '.');
}

static tc_asm_section *add_section(tc_assembler *as, tc_asm_word word)
{
    struct tc_object *object = as->object;
    const char *name = tc_arena_string(as->arena, word.start, word.length);
    tc_asm_section *section = TC_NEW(as->arena, tc_asm_section, 1);
    object->sections =
        tc_arena_grow(as->arena, object->sections, object->n_sections, sizeof *object->sections);
    if (as->arena->failed || !tc_asm_names_put(&as->sections, word, section, &as->scratch))
        return NULL;
    *section = (tc_asm_section){.name = name,
                                .index = object->n_sections,
                                .is_code = is_named(name, ".text"),
                                .is_writable = is_named(name, ".data") || is_named(name, ".bss"),
                                .holds_only_zeros = is_named(name, ".bss"),
                                .align_bytes = 1};
    section->may_become_code =
        !section->is_code && !section->is_writable && !is_named(name, ".rodata");
    return object->sections[object->n_sections++] = section;
}

bool tc_asm_check_outside_bundle(tc_assembler *as)
{
    return !as->is_in_bundle ||
           tc_asm_fail(as, as->name,
                       "'%.*s' cannot stand inside the bundle that opens on line %u; "
                       "close that with '}' first",
                       TC_ASM_SHOW(tc_asm_name_at(as->name)), as->bundle_place.at.line);
}

bool tc_asm_section_enter(tc_assembler *as, tc_asm_word name)
{
    if (!tc_asm_check_outside_bundle(as))
        return false;
    tc_asm_section *section = tc_asm_names_get(&as->sections, name);
    if (!section && !(section = add_section(as, name)))
        return tc_fail_memory(as->err);
    as->previous_section = as->section;
    as->section = section;
    return true;
}

static bool claim(tc_assembler *as, size_t size_bytes)
{
    if (as->section->size_bytes == 0)
        as->section->place = tc_asm_place(as, as->name);
    return (as->n_output_bytes += size_bytes) <= TC_ASM_OUTPUT_BYTES_MAX ||
           tc_asm_fail(as, as->name,
                       "the file's code and data pass the limit of %d bytes, which is more than a "
                       "tile holds",
                       TC_ASM_OUTPUT_BYTES_MAX);
}

static bool append(tc_assembler *as, size_t index, tc_asm_instruction *instruction)
{
    tc_asm_section *section = as->section;
    section->instructions =
        tc_arena_grow(as->arena, section->instructions, index, sizeof *section->instructions);
    if (!section->instructions || !instruction)
        return tc_fail_memory(as->err);
    section->instructions[index] = instruction;
    return true;
}

bool tc_asm_emit_instruction(tc_assembler *as, tc_asm_instruction *instruction)
{
    tc_asm_section *section = as->section;
    section->is_code |= section->may_become_code && section->size_bytes == 0;
    if (!section->is_code)
        return tc_asm_fail_at(as->err, instruction->place,
                              "'%.200s' is a section of data, so it cannot hold an instruction; "
                              "write '.text' before this",
                              section->name);
    if (section->size_bytes % TC_ASM_INSTRUCTION_BYTES)
        return tc_asm_fail_at(as->err, instruction->place,
                              "the data before this instruction leaves it misaligned; write "
                              "'.align 4' before it");
    if (!claim(as, TC_ASM_INSTRUCTION_BYTES) ||
        !append(as, tc_asm_count_instructions(section), instruction))
        return false;
    section->size_bytes += TC_ASM_INSTRUCTION_BYTES;
    return true;
}

/* Data among code takes the place of instructions. */
static bool skip_code(tc_assembler *as, size_t end)
{
    const tc_asm_instruction data = {.is_supervisor = as->is_supervisor,
                                     .place = tc_asm_place(as, as->name)};
    tc_asm_instruction *shared = NULL;
    for (size_t i = tc_asm_count_instructions(as->section); i * TC_ASM_INSTRUCTION_BYTES < end; i++)
        if (!append(as, i, shared = shared ? shared : tc_arena_copy(as->arena, &data, sizeof data)))
            return false;
    return true;
}

static bool make_room(tc_assembler *as, size_t end)
{
    tc_asm_section *section = as->section;
    if (end <= section->capacity_bytes)
        return true;
    const size_t old_bytes = section->capacity_bytes;
    section->capacity_bytes = tc_round_up(TC_MAX(end, 2 * old_bytes), TC_ASM_INSTRUCTION_BYTES);
    uint8_t *bytes = TC_NEW(as->arena, uint8_t, section->capacity_bytes);
    if (!bytes)
        return tc_fail_memory(as->err);
    if (section->bytes)
        memcpy(bytes, section->bytes, old_bytes);
    section->bytes = bytes;
    return true;
}

bool tc_asm_emit_data(tc_assembler *as, uint64_t value, size_t size_bytes, size_t count)
{
    tc_asm_section *section = as->section;
    const size_t end = section->size_bytes + size_bytes * count;
    if (!tc_asm_check_outside_bundle(as) || !claim(as, size_bytes * count))
        return false;
    if (value && count && section->holds_only_zeros)
        return tc_asm_fail(as, as->name, "'%.200s' can hold only zeros; put this in '.data'",
                           section->name);
    if ((section->is_code && !skip_code(as, end)) || !make_room(as, end))
        return false;
    for (size_t at = section->size_bytes; at < end; at += size_bytes)
        memcpy(section->bytes + at, &value, size_bytes);
    section->size_bytes = (uint32_t)end;
    return true;
}

/* What follows the flags and the type, such as a group's name, means nothing here. */
static bool read_flags(tc_assembler *as)
{
    tc_asm_section *section = as->section;
    const char *at = tc_asm_skip_blanks(as->next);
    tc_asm_word flags;
    if (!tc_asm_read_string(as, &flags))
        return false;
    if (strspn(flags.start, "awxMSGRo?") != flags.length)
        return tc_asm_fail(as, at,
                           "unknown section flags \"%.*s\"; write \"ax\" for code, \"aw\" for "
                           "variables or \"a\" for constants",
                           TC_ASM_SHOW(flags));
    const bool is_code = strchr(flags.start, 'x') != NULL;
    if (is_code && !section->is_code && section->size_bytes)
        return tc_asm_fail(as, at, "'%.200s' already holds data; give the code a new section",
                           section->name);
    section->is_code |= is_code;
    section->is_writable |= strchr(flags.start, 'w') != NULL;
    section->may_become_code = false;
    if (tc_asm_accept(as, ","))
        section->holds_only_zeros |= strstr(tc_asm_read_rest(as).start, "nobits") != NULL;
    return true;
}

static bool read_section(tc_assembler *as, int is_pushed)
{
    if (is_pushed) {
        const tc_asm_saved_section saved = {as->saved_sections, as->section, as->previous_section};
        if (!(as->saved_sections = tc_arena_copy(&as->scratch, &saved, sizeof saved)))
            return tc_fail_memory(as->err);
    }
    tc_asm_word name;
    if (tc_asm_peek(as) != '"') {
        name = (tc_asm_word){as->next, strcspn(as->next, ", \t")};
        as->next += name.length;
    } else if (!tc_asm_read_string(as, &name)) {
        return false;
    }
    if (!name.length)
        return tc_asm_expected(as, "the name of a section");
    return tc_asm_section_enter(as, name) && (!tc_asm_accept(as, ",") || read_flags(as));
}

static bool read_standard_section(tc_assembler *as, int which)
{
    static const char *const names[] = {".text", ".data", ".rodata", ".bss"};
    return tc_asm_section_enter(as, tc_asm_word_of(names[which]));
}

static bool read_previous(tc_assembler *as, int variant)
{
    (void)variant;
    if (!as->previous_section)
        return tc_asm_fail(as, as->name, "this '.previous' has no '.section' before it");
    return tc_asm_section_enter(as, tc_asm_word_of(as->previous_section->name));
}

static bool read_popsection(tc_assembler *as, int variant)
{
    (void)variant;
    const tc_asm_saved_section *saved = as->saved_sections;
    if (!saved)
        return tc_asm_fail(as, as->name, "this '.popsection' has no '.pushsection' before it");
    as->section = saved->section;
    as->previous_section = saved->previous;
    as->saved_sections = saved->outer;
    return tc_asm_check_outside_bundle(as);
}

const tc_asm_directive tc_asm_section_directives[] = {
    {".section", read_section, false},
    {".pushsection", read_section, true},
    {".popsection", read_popsection, 0},
    {".previous", read_previous, 0},
    {".text", read_standard_section, 0},
    {".data", read_standard_section, 1},
    {".rodata", read_standard_section, 2},
    {".bss", read_standard_section, 3},
    {0},
};
