/* Binds symbols across files, and words the errors about them. */
#include "engine/isa/assembler/linker.h"

#include "engine/isa/assembler/complain.h"
#include "engine/isa/assembler/limits.h"
#include "engine/support/phrase.h"

#include <string.h>

enum { NEAREST_SHOWN = 3, COMPARED_LENGTH_MAX = 255 };

typedef struct {
    const tc_asm_symbol *symbol;
    size_t object;
} definition;

static bool is_stronger(const tc_asm_symbol *symbol, const tc_asm_symbol *other)
{
    if (symbol->binding == TC_ASM_COMMON && other->binding == TC_ASM_COMMON && symbol->section &&
        other->section)
        return symbol->section->size_bytes > other->section->size_bytes;
    return symbol->binding > other->binding;
}

static bool add_global(tc_linker *linker, const tc_asm_symbol *symbol, size_t object)
{
    const tc_asm_word name = tc_asm_word_of(symbol->name);
    const definition *known = tc_asm_names_get(&linker->globals, name);
    if (known && known->symbol->binding == TC_ASM_GLOBAL && symbol->binding == TC_ASM_GLOBAL)
        return tc_asm_fail_at(linker->err, symbol->place,
                              "the global symbol '%.200s' is already defined, at %s:%u; name each "
                              "source once, and give each global symbol its own name",
                              symbol->name, known->symbol->place.at.file,
                              known->symbol->place.at.line);
    if (known && !is_stronger(symbol, known->symbol))
        return true;
    definition *added =
        tc_arena_copy(&linker->scratch, &(definition){symbol, object}, sizeof *added);
    return (added && tc_asm_names_put(&linker->globals, name, added, &linker->scratch)) ||
           tc_fail_memory(linker->err);
}

bool tc_linker_start(tc_linker *linker)
{
    size_t n_parts = 0;
    for (size_t i = 0; i < linker->n_objects; i++)
        n_parts += linker->objects[i]->n_sections;
    linker->parts = TC_NEW(&linker->scratch, tc_link_part, n_parts);
    linker->first_parts = TC_NEW(&linker->scratch, size_t, linker->n_objects);
    if (!linker->parts || !linker->first_parts)
        return tc_fail_memory(linker->err);
    for (size_t i = 0; i < linker->n_objects; i++) {
        const struct tc_object *object = linker->objects[i];
        linker->first_parts[i] = linker->n_parts;
        for (size_t k = 0; k < object->n_sections; k++)
            linker->parts[linker->n_parts++] = (tc_link_part){object->sections[k], .object = i};
        for (size_t k = 0; k < object->n_symbols; k++) {
            const tc_asm_symbol *symbol = object->symbols[k];
            if (symbol->kind != TC_ASM_UNDEFINED && symbol->binding != TC_ASM_LOCAL &&
                !add_global(linker, symbol, i))
                return false;
        }
    }
    return true;
}

tc_link_target tc_linker_resolve(const tc_linker *linker, size_t object, tc_asm_value value)
{
    uint64_t number = (uint64_t)value.number;
    const tc_asm_symbol *symbol = value.symbol;
    /* Variables of different files may be defined by way of each other, for ever. */
    for (size_t step = 0; symbol && step < TC_ASM_EXPRESSION_DEPTH_MAX; step++) {
        if (symbol->kind == TC_ASM_UNDEFINED || symbol->binding != TC_ASM_LOCAL) {
            const definition *found =
                tc_asm_names_get(&linker->globals, tc_asm_word_of(symbol->name));
            if (!found)
                return (tc_link_target){NULL, (int64_t)number,
                                        symbol->binding == TC_ASM_WEAK ? NULL : symbol->name};
            symbol = found->symbol;
            object = found->object;
        }
        if (symbol->kind == TC_ASM_LABEL)
            return (tc_link_target){
                &linker->parts[linker->first_parts[object] + symbol->section->index],
                (int64_t)(number + symbol->offset), NULL};
        number += (uint64_t)symbol->value.number;
        symbol = symbol->value.symbol;
    }
    return (tc_link_target){NULL, (int64_t)number, symbol ? symbol->name : NULL};
}

/* tc_suggest is for short names, and those of vertices are long. */
static size_t count_edits(const char *a, const char *b)
{
    const size_t n_a = strnlen(a, COMPARED_LENGTH_MAX), n_b = strnlen(b, COMPARED_LENGTH_MAX);
    size_t row[COMPARED_LENGTH_MAX + 1];
    for (size_t j = 0; j <= n_b; j++)
        row[j] = j;
    for (size_t i = 0; i < n_a; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= n_b; j++) {
            const size_t replaced = diagonal + (a[i] != b[j - 1]);
            diagonal = row[j];
            row[j] = TC_MIN(replaced, TC_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[n_b];
}

typedef struct {
    const tc_asm_symbol *symbol; /* NULL: there are no more */
    size_t n_edits;
} near_symbol;

static void find_nearest(const tc_linker *linker, const char *name, bool is_global,
                         near_symbol nearest[NEAREST_SHOWN])
{
    for (size_t i = 0; i < linker->n_objects; i++) {
        for (size_t k = 0; k < linker->objects[i]->n_symbols; k++) {
            const tc_asm_symbol *symbol = linker->objects[i]->symbols[k];
            if (symbol->kind == TC_ASM_UNDEFINED || (is_global && symbol->binding == TC_ASM_LOCAL))
                continue;
            near_symbol moving = {symbol, count_edits(name, symbol->name)};
            for (size_t rank = 0; moving.symbol && rank < NEAREST_SHOWN; rank++) {
                const near_symbol there = nearest[rank];
                if (!there.symbol || moving.n_edits < there.n_edits) {
                    nearest[rank] = moving;
                    moving = there;
                }
            }
        }
    }
}

static bool refuse_entry(const tc_linker *linker, const char *name, tc_loc named_at)
{
    near_symbol nearest[NEAREST_SHOWN] = {0};
    find_nearest(linker, name, linker->globals.n_used > 0, nearest);
    char list[NEAREST_SHOWN * 210] = "";
    for (size_t i = 0; i < NEAREST_SHOWN && nearest[i].symbol; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s'%.200s'", i ? ", " : "",
                 nearest[i].symbol->name);
    return tc_fail(linker->err, named_at, "the assembly defines no symbol '%.200s'; %s%s", name,
                   !nearest[0].symbol  ? "it defines none at all"
                   : nearest[1].symbol ? "the nearest are "
                                       : "the nearest is ",
                   list);
}

bool tc_linker_find_entry(const tc_linker *linker, const char *name, tc_loc named_at,
                          tc_link_target *entry)
{
    const definition *global = tc_asm_names_get(&linker->globals, tc_asm_word_of(name));
    definition found = global ? *global : (definition){0};
    for (size_t i = 0; !global && i < linker->n_objects; i++) {
        for (size_t k = 0; k < linker->objects[i]->n_symbols; k++) {
            const tc_asm_symbol *symbol = linker->objects[i]->symbols[k];
            if (symbol->kind == TC_ASM_UNDEFINED || strcmp(symbol->name, name) != 0)
                continue;
            if (found.symbol && found.object != i)
                return tc_fail(linker->err, named_at,
                               "both %s and %s define '%.200s'; choose one with '.global'",
                               found.symbol->place.at.file, symbol->place.at.file, name);
            found = (definition){symbol, i};
        }
    }
    if (!found.symbol)
        return refuse_entry(linker, name, named_at);
    *entry = tc_linker_resolve(linker, found.object, (tc_asm_value){found.symbol, 0});
    if (entry->part && entry->number % TC_ASM_INSTRUCTION_BYTES == 0 &&
        (uint64_t)entry->number / TC_ASM_INSTRUCTION_BYTES <
            tc_asm_count_instructions(entry->part->section))
        return true;
    return tc_fail(linker->err, named_at,
                   "'%.200s', defined at %s:%u, is not at an instruction; an entry is a label in "
                   "code",
                   name, found.symbol->place.at.file, found.symbol->place.at.line);
}

bool tc_linker_refuse_undefined(const tc_linker *linker, const char *name, tc_code_place place)
{
    near_symbol nearest[NEAREST_SHOWN] = {0};
    find_nearest(linker, name, false, nearest);
    const tc_asm_symbol *best = nearest[0].symbol;
    tc_phrase hint = {0};
    if (best && nearest[0].n_edits == 0 && best->binding == TC_ASM_LOCAL)
        tc_phrase_add(&hint, "%s defines it, but not as '.global'", best->place.at.file);
    else if (strncmp(name, "_Z", 2) == 0)
        tc_phrase_add(&hint, "it names a C++ function, so the test needs 'path: ipu', and a file "
                             "in 'source' that defines it");
    else if (best && nearest[0].n_edits <= TC_MIN((strlen(name) + 1) / 3, 3))
        tc_phrase_add(&hint, "did you mean '%.200s'?", best->name);
    else
        tc_phrase_add(&hint, "define it, or add the file that does to the sources; if that is C or "
                             "C++, the test needs 'path: ipu'");
    return tc_asm_fail_at(linker->err, place, "undefined symbol '%.200s'; %s", name, hint.text);
}
