/* Neighbouring forms that differ only in their operands share a row. */
#include "tools/asm/manual.h"

#include "engine/isa/assembler/pseudo.h"
#include "engine/isa/assembler/spell.h"

#include <string.h>

static const char introduction[] =
    "# Instructions\n"
    "\n"
    "These are the instructions that tilecheck can [assemble](assembler.md) and run. The page is "
    "printed\nby `tilecheck asm --instructions`, from the table that the assembler and the "
    "simulator read.\n"
    "\n"
    "| Operand | What to write |\n"
    "|---|---|\n"
    "| `$m`, `$a` | A main register or an aux register, such as `$m3` or `$a0` |\n"
    "| `$m[2]`, `$a[2]`, `$a[4]` | That many registers, starting at a multiple of their number, "
    "such as `$a2:3` |\n"
    "| `$a:B`, `$a:BL`, `$a:BU` | A register whose word, lower half or upper half is used for "
    "every "
    "lane |\n"
    "| `+=`, `++`, `@`, `>>` | Write these after the register. The instruction changes it after "
    "use |\n"
    "| `zimm12`, `simm8` | An unsigned or a signed number of that many bits |\n"
    "| `immz12` | A word in which only that many top bits may be set |\n"
    "| `flags` | A [`TAMP_` or `TSLIC_` name](amp.md#how-they-work) of the instruction's kind |\n"
    "| `label` | The address of an instruction |\n"
    "| `$CSR` | A control and status register, by its name or by the low byte of its index |\n"
    "\n"
    "A bundle is a main instruction and then an aux instruction. Cycles are those of the context "
    "that\nruns the instruction, in the worst case. The ISA manual does not cover `ipu1`, so "
    "tilecheck gives it\nthe instructions of `ipu2`.\n";

static const char *const contexts[] = {
    [TC_ON_WORKER] = "worker", [TC_ON_SUPERVISOR] = "supervisor", [TC_ON_BOTH] = "both"};

static const char *name_devices(uint32_t flags)
{
    return flags & TC_IPU21_ONLY ? "ipu21" : flags & TC_BEFORE_IPU21 ? "ipu1, ipu2" : "all";
}

static void print_cell(const char *text)
{
    for (putchar(' '); *text; text++)
        printf(*text == '|' ? "\\%c" : "%c", *text);
    printf(" |");
}

static bool share_row(const tc_form *a, const tc_form *b)
{
    return strcmp(a->name, b->name) == 0 && a->flags == b->flags && a->cycles == b->cycles &&
           strcmp(a->meaning, b->meaning) == 0;
}

static void print_family(const tc_form_family *family)
{
    printf("\n## %s\n\n| Name | Operands | Pipeline | Devices | Contexts | Cycles | Meaning |\n"
           "|---|---|---|---|---|---|---|\n",
           family->title);
    const tc_form *end = family->forms + family->n_forms;
    for (const tc_form *first = family->forms, *form = first; first < end; first = form) {
        printf("| `%s` | ", first->name);
        for (; form < end && share_row(first, form); form++)
            printf("%s`%s`", form == first ? "" : "<br>", tc_asm_spell_form(form).text);
        printf(" | %s%s | %s | %s | %u |", first->flags & TC_AUX ? "aux" : "main",
               first->flags & TC_SOLO ? ", never in a bundle" : "", name_devices(first->flags),
               contexts[first->flags & TC_ON_BOTH], (unsigned)first->cycles);
        print_cell(first->meaning);
        putchar('\n');
    }
}

static void print_pseudos(void)
{
    printf("\n## Pseudo-instructions\n\n"
           "A capital stands for what you write. `$apD` is a pair of aux registers. `$atD` is the "
           "last\n"
           "three of a quad, such as `$a1:3`, and `D.quad` is that quad. `K` is a number that is "
           "known at that\n"
           "line. `K.low` is its low 20 bits, and `K.high` is the rest. `X`, `Y` and `Z` are any "
           "operands.\n\n"
           "| Written | Becomes | Meaning |\n|---|---|---|\n");
    for (const tc_asm_pseudo *row = tc_asm_pseudos; row->name; row++) {
        printf("| `%s%s%s` | `%s %s`", row->name, row->operands[0] ? " " : "", row->operands,
               row->real_name, row->real_operands);
        if (row->then)
            printf(", and then `or %s` unless that number is 0", row->then);
        printf(" | %s |\n", row->meaning);
    }
}

static void print_csrs(void)
{
    printf("\n## Control and status registers\n\n"
           "`get` and `put` reach those whose index is below 256, and `uget` and `uput` reach the "
           "rest.\n\n| Name | Index | Devices | Contexts |\n|---|---|---|---|\n");
    for (const tc_csr_info *csr = tc_csrs; csr < tc_csrs + TC_CSR_COUNT; csr++)
        printf("| `$%s` | %u | %s | %s |\n", csr->name, (unsigned)csr->index,
               name_devices(csr->flags), contexts[csr->flags & TC_ON_BOTH]);
}

void tc_manual_print_instructions(void)
{
    fputs(introduction, stdout);
    for (const tc_form_family *const *family = tc_form_families; *family; family++)
        print_family(*family);
    print_csrs();
    print_pseudos();
}
