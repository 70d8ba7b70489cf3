/* Open addressing, in a table that doubles when it is half full. */
#include "engine/isa/assembler/names.h"

#include "engine/support/hash.h"

tc_asm_word tc_asm_word_of(const char *string)
{
    return (tc_asm_word){string, strlen(string)};
}

bool tc_asm_word_is(tc_asm_word word, const char *string)
{
    return strncmp(string, word.start, word.length) == 0 && string[word.length] == '\0';
}

static tc_asm_name *find_slot(const tc_asm_names *names, tc_asm_word name)
{
    for (size_t i = tc_hash_short(name.start, name.length, 0);; i++) {
        tc_asm_name *slot = &names->slots[i & (names->n_slots - 1)];
        if (!slot->name.start || (slot->name.length == name.length &&
                                  memcmp(slot->name.start, name.start, name.length) == 0))
            return slot;
    }
}

void *tc_asm_names_get(const tc_asm_names *names, tc_asm_word name)
{
    return names->n_slots ? find_slot(names, name)->value : NULL;
}

static bool grow(tc_asm_names *names, tc_arena *arena)
{
    tc_asm_names larger = {TC_MAX(2 * names->n_slots, 16), names->n_used, NULL};
    if (!(larger.slots = TC_NEW(arena, tc_asm_name, larger.n_slots)))
        return false;
    for (size_t i = 0; i < names->n_slots; i++)
        if (names->slots[i].name.start)
            *find_slot(&larger, names->slots[i].name) = names->slots[i];
    *names = larger;
    return true;
}

bool tc_asm_names_put(tc_asm_names *names, tc_asm_word name, void *value, tc_arena *arena)
{
    if (2 * names->n_used >= names->n_slots && !grow(names, arena))
        return false;
    tc_asm_name *slot = find_slot(names, name);
    names->n_used += !slot->name.start;
    *slot = (tc_asm_name){name, value};
    return true;
}
