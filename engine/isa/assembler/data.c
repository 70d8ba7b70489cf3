/* Reads lists of numbers and strings. A value that is not known yet leaves a patch. */
#include "engine/isa/assembler/data.h"

#include "engine/isa/assembler/expression.h"
#include "engine/isa/assembler/instruction.h"
#include "engine/isa/assembler/real.h"
#include "engine/isa/assembler/sections.h"
#include "engine/isa/assembler/symbols.h"

#include <inttypes.h>
#include <string.h>

static bool fits(int64_t number, size_t size_bytes)
{
    const size_t n_bits = 8 * size_bytes;
    return n_bits == 64 ||
           (number >= -(INT64_C(1) << (n_bits - 1)) && number < INT64_C(1) << n_bits);
}

bool tc_asm_patch_apply(const tc_asm_patch *patch, int64_t number, uint8_t *bytes, tc_error *err)
{
    const uint32_t size_bytes = patch->size_bytes;
    if (!fits(number, size_bytes))
        return tc_asm_fail_at(err, patch->place,
                              "%" PRId64 " does not fit in %" PRIu32 " byte%s; it must be from "
                              "%" PRId64 " to %" PRId64,
                              number, size_bytes, tc_plural(size_bytes),
                              -(INT64_C(1) << (8 * size_bytes - 1)),
                              (INT64_C(1) << 8 * size_bytes) - 1);
    if (bytes)
        memcpy(bytes + patch->offset, &number, size_bytes);
    return true;
}

static bool read_integer(tc_assembler *as, int size_bytes)
{
    tc_asm_section *section = as->section;
    const char *start = tc_asm_skip_blanks(as->next);
    tc_asm_patch patch = {.offset = section->size_bytes, .size_bytes = (uint32_t)size_bytes};
    uint64_t bits;
    if (size_bytes == 2 && tc_asm_is_at_real(as))
        return tc_asm_read_half(as, &bits) && tc_asm_emit_data(as, bits, 2, 1);
    if (!tc_asm_read_value(as, &patch.value, &patch.expression))
        return false;
    if (!patch.expression && !patch.value.symbol && fits(patch.value.number, patch.size_bytes))
        return tc_asm_emit_data(as, (uint64_t)patch.value.number, patch.size_bytes, 1);
    patch.place = tc_asm_place(as, start);
    section->patches = tc_arena_grow(as->arena, section->patches, section->n_patches, sizeof patch);
    if (!section->patches)
        return tc_fail_memory(as->err);
    section->patches[section->n_patches++] = patch;
    /* Not zeros, so that a section which can hold nothing else refuses it. */
    return tc_asm_emit_data(as, UINT64_MAX, patch.size_bytes, 1);
}

static bool read_float(tc_assembler *as, int size_bytes)
{
    uint64_t bits;
    return tc_asm_read_float(as, (size_t)size_bytes, &bits) &&
           tc_asm_emit_data(as, bits, (size_t)size_bytes, 1);
}

static bool read_string(tc_assembler *as, int ends_with_nul)
{
    tc_asm_word string;
    if (!tc_asm_read_string(as, &string))
        return false;
    for (size_t i = 0; i < string.length + (size_t)ends_with_nul; i++)
        if (!tc_asm_emit_data(as, (unsigned char)string.start[i], 1, 1))
            return false;
    return true;
}

static bool read_list(tc_assembler *as, bool (*read_item)(tc_assembler *, int), int variant)
{
    for (bool has_more = tc_asm_peek(as); has_more; has_more = tc_asm_accept(as, ","))
        if (!read_item(as, variant))
            return false;
    return true;
}

static bool read_integers(tc_assembler *as, int size_bytes)
{
    return read_list(as, read_integer, size_bytes);
}

static bool read_floats(tc_assembler *as, int size_bytes)
{
    return read_list(as, read_float, size_bytes);
}

static bool read_strings(tc_assembler *as, int ends_with_nul)
{
    return read_list(as, read_string, ends_with_nul);
}

/* Reads ", NUMBER". If either is left out, *number stays as it is. */
static bool read_optional(tc_assembler *as, const char *what, int64_t min, int64_t max,
                          int64_t *number)
{
    return !tc_asm_accept(as, ",") || tc_asm_peek(as) == ',' ||
           tc_asm_read_number(as, what, min, max, number);
}

static bool read_space(tc_assembler *as, int variant)
{
    (void)variant;
    int64_t size_bytes, byte = 0;
    return tc_asm_read_number(as, "the size of this space", 0, TC_ASM_OUTPUT_BYTES_MAX,
                              &size_bytes) &&
           read_optional(as, "the byte to fill with", INT8_MIN, UINT8_MAX, &byte) &&
           tc_asm_emit_data(as, (uint64_t)byte, 1, (size_t)size_bytes);
}

static bool read_fill(tc_assembler *as, int variant)
{
    (void)variant;
    int64_t count, size_bytes = 1, value = 0;
    return tc_asm_read_number(as, "the count of '.fill'", 0, TC_ASM_OUTPUT_BYTES_MAX, &count) &&
           read_optional(as, "the size of each value", 0, 8, &size_bytes) &&
           read_optional(as, "the value to fill with", INT32_MIN, UINT32_MAX, &value) &&
           tc_asm_emit_data(as, (uint32_t)value, (size_t)size_bytes, (size_t)count);
}

static bool check_alignment(tc_assembler *as, const char *at, int64_t align_bytes)
{
    return !(align_bytes & (align_bytes - 1)) ||
           tc_asm_fail(as, at,
                       "the alignment is %" PRId64 ", but it counts bytes and must be a power of "
                       "2, such as 4 or 8",
                       align_bytes);
}

static bool read_align(tc_assembler *as, int is_exponent)
{
    const char *at = tc_asm_skip_blanks(as->next);
    const int64_t max =
        is_exponent ? __builtin_ctz(TC_ASM_ALIGN_BYTES_MAX) : TC_ASM_ALIGN_BYTES_MAX;
    int64_t align_bytes, byte = INT64_MAX, most_bytes = INT64_MAX;
    if (!tc_asm_check_outside_bundle(as) ||
        !tc_asm_read_number(as, "the alignment", 0, max, &align_bytes) ||
        !read_optional(as, "the byte to fill with", INT8_MIN, UINT8_MAX, &byte) ||
        !read_optional(as, "the most to skip", 1, INT64_MAX, &most_bytes))
        return false;
    align_bytes = is_exponent ? INT64_C(1) << align_bytes : TC_MAX(align_bytes, 1);
    if (!check_alignment(as, at, align_bytes))
        return false;
    tc_asm_section *section = as->section;
    section->align_bytes = TC_MAX(section->align_bytes, (uint32_t)align_bytes);
    const size_t gap =
        tc_round_up(section->size_bytes, (uint64_t)align_bytes) - section->size_bytes;
    if (gap > (uint64_t)most_bytes)
        return true;
    if (!section->is_code || (byte != INT64_MAX && byte != 0))
        return tc_asm_emit_data(as, byte == INT64_MAX ? 0 : (uint64_t)byte, 1, gap);
    return tc_asm_emit_data(as, 0, 1, gap % TC_ASM_INSTRUCTION_BYTES) &&
           tc_asm_emit_nops(as, gap / TC_ASM_INSTRUCTION_BYTES);
}

/* Each common symbol has a section to itself, so the linker can choose among several files'. */
static bool read_common(tc_assembler *as, int is_local)
{
    tc_asm_section *section = as->section, *previous = as->previous_section;
    tc_asm_word name;
    int64_t size_bytes, align_bytes = TC_ASM_INSTRUCTION_BYTES;
    if (!tc_asm_read_name(as, "a symbol", &name) ||
        !(tc_asm_accept(as, ",") || tc_asm_expected(as, "a comma and a size in bytes")) ||
        !tc_asm_read_number(as, "the size", 0, TC_ASM_OUTPUT_BYTES_MAX, &size_bytes) ||
        !read_optional(as, "the alignment", 1, TC_ASM_ALIGN_BYTES_MAX, &align_bytes) ||
        !check_alignment(as, as->name, align_bytes))
        return false;
    const char *own = tc_arena_printf(&as->scratch, ".bss.%.*s", (int)name.length, name.start);
    if (!own)
        return tc_fail_memory(as->err);
    if (!tc_asm_section_enter(as, tc_asm_word_of(own)))
        return false;
    tc_asm_symbol *symbol = tc_asm_define_label(as, name);
    if (!symbol || !tc_asm_emit_data(as, 0, 1, (size_t)size_bytes))
        return false;
    symbol->binding = is_local ? TC_ASM_LOCAL : TC_ASM_COMMON;
    as->section->align_bytes = TC_MAX(as->section->align_bytes, (uint32_t)align_bytes);
    as->section = section;
    as->previous_section = previous;
    return true;
}

const tc_asm_directive tc_asm_data_directives[] = {
    {".byte", read_integers, 1},
    {".short", read_integers, 2},
    {".half", read_integers, 2},
    {".hword", read_integers, 2},
    {".2byte", read_integers, 2},
    {".int", read_integers, 4},
    {".long", read_integers, 4},
    {".word", read_integers, 4},
    {".4byte", read_integers, 4},
    {".quad", read_integers, 8},
    {".8byte", read_integers, 8},
    {".float", read_floats, 4},
    {".single", read_floats, 4},
    {".double", read_floats, 8},
    {".ascii", read_strings, false},
    {".asciz", read_strings, true},
    {".string", read_strings, true},
    {".space", read_space, 0},
    {".skip", read_space, 0},
    {".zero", read_space, 0},
    {".fill", read_fill, 0},
    {".align", read_align, false},
    {".balign", read_align, false},
    {".p2align", read_align, true},
    {".comm", read_common, false},
    {".lcomm", read_common, true},
    {0},
};
