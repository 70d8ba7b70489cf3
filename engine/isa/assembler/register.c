/* The spellings of registers. */
#include "engine/isa/assembler/register.h"

#include "engine/ipu/registers.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_SIZE = 16 };

const char *const tc_asm_broadcast_names[4] = {"", ":B", ":BL", ":BU"};

static const struct {
    const char *name;
    uint8_t first, count;
} aliases[] = {
    {"$bp", 8, 1},
    {"$fp", TC_FP, 1},
    {"$lr", TC_LR, 1},
    {"$sp", TC_SP, 1},
    {"$mworker_base", TC_MWORKER_BASE, 1},
    {"$mvertex_base", TC_MVERTEX_BASE, 1},
    {"$mzero", TC_MZERO, 1},
    {"$azero", TC_AZERO, 1},
    {"$azeros", TC_AZEROS, 2},
    {"$ap15", TC_AZEROS, 2},
    {"$aq15", TC_A0 + 12, 4},
};

/* "$ap1" is the second pair of aux registers, and so on. */
static const struct {
    const char *prefix;
    uint8_t first, count, n_groups;
} numbered[] = {
    {"$m", TC_M0, 1, FILE_SIZE}, {"$a", TC_A0, 1, FILE_SIZE}, {"$ap", TC_A0, 2, 7},
    {"$aq", TC_A0, 4, 3},        {"$ao", TC_A0, 8, 2},
};

/* One or two digits, or else a number above that of any register. */
static unsigned small_number(const char *digits, size_t length)
{
    const bool is_valid = (length == 1 || (length == 2 && digits[0] != '0')) &&
                          strspn(digits, "0123456789") == length;
    return is_valid ? (unsigned)strtoul(digits, NULL, 10) : TC_REGISTER_COUNT;
}

bool tc_asm_register_find(tc_asm_word name, tc_asm_operand *operand)
{
    for (size_t i = 0; i < TC_COUNT(numbered); i++) {
        const size_t length = strlen(numbered[i].prefix);
        if (name.length < length || strncmp(name.start, numbered[i].prefix, length) != 0)
            continue;
        const unsigned group = small_number(name.start + length, name.length - length);
        if (group < numbered[i].n_groups) {
            operand->first_register = (uint8_t)(numbered[i].first + group * numbered[i].count);
            operand->n_registers = numbered[i].count;
            return true;
        }
    }
    for (size_t i = 0; i < TC_COUNT(aliases); i++) {
        if (tc_asm_word_is(name, aliases[i].name)) {
            operand->first_register = aliases[i].first;
            operand->n_registers = aliases[i].count;
            return true;
        }
    }
    return false;
}

uint32_t tc_asm_registers_named(const char *text, const char **end)
{
    const tc_asm_word name = tc_asm_name_at(text);
    tc_asm_operand found = {0};
    *end = text + name.length;
    if (!tc_asm_register_find(name, &found))
        return 0;
    const tc_asm_word ending = tc_asm_name_at(*end + (**end == ':'));
    const unsigned first = found.first_register % FILE_SIZE;
    const unsigned last = small_number(ending.start, ending.length);
    if (**end == ':' && last > first && last < FILE_SIZE) {
        found.n_registers = (uint8_t)(last + 1 - first);
        *end = ending.start + ending.length;
    }
    return ((1u << found.n_registers) - 1) << found.first_register;
}

static bool read_group(tc_assembler *as, tc_asm_word name, tc_asm_word ending,
                       tc_asm_operand *operand)
{
    const char file = operand->first_register < TC_A0 ? 'm' : 'a';
    const unsigned first = operand->first_register % FILE_SIZE;
    const unsigned last = small_number(ending.start, ending.length), count = last + 1 - first;
    if (file == 'a' && count == 3 && last < FILE_SIZE && first % 4 == 1) {
        operand->n_registers = 3; /* the last three of a quad, which only `ld64a32` takes */
        return true;
    }
    if (last >= FILE_SIZE || !(count == 2 || (file == 'a' && (count == 4 || count == 8))))
        return tc_asm_fail(as, name.start,
                           "'%.*s:%.*s' is no group of registers; write a pair such as $%c0:1, "
                           "four aux registers such as $a0:3, or a broadcast :B, :BL or :BU",
                           TC_ASM_SHOW(name), TC_ASM_SHOW(ending), file);
    const unsigned aligned = first - first % count;
    if (first != aligned)
        return tc_asm_fail(as, name.start,
                           "the register %s $%c%u:%u is misaligned; it must start at a multiple of "
                           "%u, as $%c%u:%u does",
                           count == 2 ? "pair" : "group", file, first, last, count, file, aligned,
                           aligned + count - 1);
    operand->n_registers = (uint8_t)count;
    return true;
}

bool tc_asm_read_register_ending(tc_assembler *as, tc_asm_word name, tc_asm_operand *operand)
{
    if (operand->n_registers == 1 && tc_asm_accept(as, ":")) {
        const tc_asm_word ending = tc_asm_name_at(tc_asm_skip_blanks(as->next));
        as->next = ending.start + ending.length;
        for (size_t i = TC_BROADCAST_WORD; i < TC_COUNT(tc_asm_broadcast_names); i++)
            if (tc_asm_word_is(ending, tc_asm_broadcast_names[i] + 1))
                operand->broadcast = (tc_broadcast)i;
        if (!operand->broadcast && !read_group(as, name, ending, operand))
            return false;
    }
    static const char *const suffixes[] = {"+=", "++", "@", ">>"};
    for (size_t i = 0; i < TC_COUNT(suffixes) && !operand->suffix; i++)
        if (tc_asm_accept(as, suffixes[i]))
            operand->suffix = suffixes[i];
    return true;
}

static void refuse_name(tc_assembler *as, tc_asm_word name)
{
    const tc_code_place place = tc_asm_place(as, name.start);
    tc_asm_operand operand;
    if (tc_asm_register_find(name, &operand)) {
        tc_asm_complain(as->err, place, "expected a number here, but %.*s is a register",
                        TC_ASM_SHOW(name));
        return;
    }
    char typed[64], csr_names[TC_CSR_COUNT][32];
    snprintf(typed, sizeof typed, "%.*s", TC_ASM_SHOW(name));
    tc_suggest suggest;
    tc_suggest_start(&suggest, typed);
    for (size_t i = 0; name.length > 4 && i < TC_COUNT(aliases); i++)
        tc_suggest_offer(&suggest, aliases[i].name);
    for (size_t i = 0; name.length > 3 && i < TC_CSR_COUNT; i++) {
        snprintf(csr_names[i], sizeof csr_names[i], "$%s", tc_csrs[i].name);
        tc_suggest_offer(&suggest, csr_names[i]);
    }
    tc_asm_complain(as->err, place, "unknown register '%.*s'; %s", TC_ASM_SHOW(name),
                    tc_asm_hint(&suggest, "the registers are $m0 to $m15 and $a0 to $a15, and a "
                                          "name of your own needs a #define in a .S file"));
}

const tc_csr_info *tc_asm_read_csr(tc_assembler *as)
{
    const tc_asm_word name = tc_asm_name_at(as->next), bare = {name.start + 1, name.length - 1};
    const tc_csr_info *csr = tc_csrs;
    while (csr < tc_csrs + TC_CSR_COUNT && !tc_asm_word_is(bare, csr->name))
        csr++;
    as->next += name.length;
    if (csr == tc_csrs + TC_CSR_COUNT)
        refuse_name(as, name);
    else if (!as->is_for_both &&
             !(csr->flags & (as->is_supervisor ? TC_ON_SUPERVISOR : TC_ON_WORKER)))
        tc_asm_complain(as->err, tc_asm_place(as, name.start),
                        "only %s has $%s, but this code is under '%s'",
                        as->is_supervisor ? "a worker" : "the supervisor", csr->name,
                        as->is_supervisor ? ".supervisor" : ".worker");
    else if (!tc_flags_fit_device(csr->flags, as->object->device))
        tc_asm_complain(as->err, tc_asm_place(as, name.start), "%s has no register $%s; ipu21 has",
                        as->object->device->name, csr->name);
    else
        return csr;
    return NULL;
}
