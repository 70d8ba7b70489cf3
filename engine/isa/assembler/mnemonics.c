/* Gathers the forms and the pseudo-instructions of each name. */
#include "engine/isa/assembler/mnemonics.h"

#include "engine/isa/assembler/pseudo.h"

static tc_asm_mnemonic *mention(tc_assembler *as, const char *name)
{
    tc_asm_mnemonic *mnemonic = tc_asm_names_get(&as->mnemonics, tc_asm_word_of(name));
    if (mnemonic || !(mnemonic = TC_NEW(as->arena, tc_asm_mnemonic, 1)))
        return mnemonic;
    mnemonic->name = name;
    return tc_asm_names_put(&as->mnemonics, tc_asm_word_of(name), mnemonic, &as->scratch) ? mnemonic
                                                                                          : NULL;
}

bool tc_asm_mnemonics_index(tc_assembler *as)
{
    tc_asm_mnemonic *mnemonic;
    for (const tc_form_family *const *family = tc_form_families; *family; family++) {
        for (size_t i = 0; i < (*family)->n_forms; i++) {
            if (!(mnemonic = mention(as, (*family)->forms[i].name)))
                return tc_fail_memory(as->err);
            if (mnemonic->n_forms++ == 0)
                mnemonic->forms = &(*family)->forms[i];
        }
    }
    for (const tc_asm_pseudo *row = tc_asm_pseudos; row->name; row++) {
        if (!(mnemonic = mention(as, row->name)))
            return tc_fail_memory(as->err);
        if (mnemonic->n_pseudos++ == 0)
            mnemonic->pseudos = row;
    }
    return true;
}

static void offer_all(tc_assembler *as, const tc_asm_names *names, tc_suggest *suggest)
{
    for (const tc_asm_name *slot = names->slots; slot && slot < names->slots + names->n_slots;
         slot++) {
        const char *name =
            slot->value ? tc_arena_string(&as->scratch, slot->name.start, slot->name.length) : NULL;
        if (name)
            tc_suggest_offer(suggest, name);
    }
}

bool tc_asm_refuse_unknown(tc_assembler *as, tc_asm_word name)
{
    const bool is_directive = name.start[0] == '.';
    char typed[128];
    snprintf(typed, sizeof typed, "%.*s", TC_ASM_SHOW(name));
    tc_suggest suggest;
    tc_suggest_start(&suggest, typed);
    offer_all(as, is_directive ? &as->directives : &as->mnemonics, &suggest);
    offer_all(as, &as->macros, &suggest);
    return tc_asm_fail(
        as, name.start, "unknown %s '%s'; %s", is_directive ? "directive" : "instruction", typed,
        tc_asm_hint(&suggest, is_directive ? "if it is a label, write ':' after it"
                                           : "'tilecheck asm --instructions' lists them all, "
                                             "and a macro must be defined before its use"));
}
