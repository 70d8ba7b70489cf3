/* The first pass: takes statements from the stack of frames, and hands each to its reader. */
#include "engine/isa/assembler/assembler.h"

#include "engine/isa/assembler/conditions.h"
#include "engine/isa/assembler/data.h"
#include "engine/isa/assembler/declarations.h"
#include "engine/isa/assembler/finish.h"
#include "engine/isa/assembler/instruction.h"
#include "engine/isa/assembler/macros.h"
#include "engine/isa/assembler/mnemonics.h"
#include "engine/isa/assembler/sections.h"
#include "engine/isa/assembler/source.h"
#include "engine/isa/assembler/symbols.h"

#include <ctype.h>
#include <string.h>

enum { KEYWORD_BYTES_MAX = 40 };

typedef struct {
    const tc_asm_directive *row;
    bool is_condition;
} directive;

static bool index_directives(tc_assembler *as)
{
    static const tc_asm_directive *const tables[] = {
        tc_asm_condition_directives, tc_asm_macro_directives,  tc_asm_section_directives,
        tc_asm_data_directives,      tc_asm_source_directives, tc_asm_declaration_directives};
    for (size_t i = 0; i < TC_COUNT(tables); i++) {
        for (const tc_asm_directive *row = tables[i]; row->name; row++) {
            const directive made = {row, tables[i] == tc_asm_condition_directives};
            directive *kept = tc_arena_copy(&as->scratch, &made, sizeof made);
            if (!kept ||
                !tc_asm_names_put(&as->directives, tc_asm_word_of(row->name), kept, &as->scratch))
                return tc_fail_memory(as->err);
        }
    }
    return true;
}

/* Directives and instructions match in any letter case. */
static const void *find_keyword(const tc_asm_names *names, tc_asm_word name)
{
    char lower[KEYWORD_BYTES_MAX];
    if (name.length > sizeof lower)
        return NULL;
    for (size_t i = 0; i < name.length; i++)
        lower[i] = (char)tolower((unsigned char)name.start[i]);
    return tc_asm_names_get(names, (tc_asm_word){lower, name.length});
}

static bool is_number(tc_asm_word word)
{
    return word.length && strspn(word.start, "0123456789") == word.length;
}

/* Leaves the next character at the start of what follows them. */
static bool read_labels(tc_assembler *as)
{
    for (;;) {
        const bool is_quoted = tc_asm_peek(as) == '"';
        tc_asm_word name = tc_asm_name_at(as->name = as->next);
        const char *end = is_quoted ? tc_asm_skip_item(as->next) : as->next + name.length;
        const char *colon = tc_asm_skip_blanks(end);
        if (end == as->next || *colon != ':')
            return true;
        if ((!is_number(name) &&
             !tc_asm_read_name(as, "a label that starts with a letter", &name)) ||
            !tc_asm_define_label(as, name))
            return false;
        as->next = colon + 1;
    }
}

static bool refuse_start(tc_assembler *as)
{
    if (*as->next == '\\')
        return tc_asm_fail(as, as->next, "'\\%.*s' is no parameter of a macro here",
                           TC_ASM_SHOW(tc_asm_name_at(as->next + 1)));
    return tc_asm_expected(as, "an instruction, a directive or a label");
}

static bool read_named(tc_assembler *as)
{
    const tc_asm_word name = tc_asm_name_at(as->name);
    if (!name.length || tc_asm_is_digit(*name.start))
        return refuse_start(as);
    as->next += name.length;
    if (tc_asm_accept(as, "="))
        return tc_asm_read_assignment(as, name, true);
    const tc_asm_macro *macro = tc_asm_names_get(&as->macros, name);
    if (macro)
        return tc_asm_macro_call(as, macro);
    const tc_asm_mnemonic *mnemonic = find_keyword(&as->mnemonics, name);
    if (mnemonic)
        return tc_asm_read_instruction(as, mnemonic);
    const directive *found = find_keyword(&as->directives, name);
    return found ? found->row->read(as, found->row->variant) : tc_asm_refuse_unknown(as, name);
}

static bool read_statement(tc_assembler *as)
{
    as->name = as->next = as->statement->text;
    if (tc_asm_is_skipping(as)) {
        const directive *found = find_keyword(&as->directives, tc_asm_name_at(as->name));
        if (!found || !found->is_condition)
            return true;
    }
    if (*as->next == '{' || *as->next == '}')
        return *as->next == '{' ? tc_asm_open_bundle(as) : tc_asm_close_bundle(as);
    return read_labels(as) && (!*as->next || (read_named(as) && tc_asm_expect_end(as)));
}

static bool read_frames(tc_assembler *as)
{
    while (as->n_frames) {
        tc_asm_frame *frame = &as->frames[as->n_frames - 1];
        if (frame->next < frame->block.n_items) {
            const tc_asm_statement *statement = as->statement = &frame->block.items[frame->next++];
            if (!tc_asm_spend(as, 1, strlen(statement->text),
                              (tc_code_place){statement->at, frame->macro, frame->caller}) ||
                !read_statement(as))
                return false;
        } else if (frame->n_repeats_left) {
            frame->n_repeats_left--;
            frame->next = 0;
        } else {
            tc_asm_pop(as);
        }
    }
    return tc_asm_conditions_finish(as) &&
           (!as->is_in_bundle || tc_asm_fail_at(as->err, as->bundle_place,
                                                "this bundle is never closed; end it with '}'"));
}

const tc_object *tc_assemble_file(const tc_asm_file *file, const tc_asm_reader *reader,
                                  const tc_device *device, tc_arena *arena, tc_error *err)
{
    tc_error unwanted;
    tc_assembler as = {.reader = reader,
                       .arena = arena,
                       .err = err ? err : &unwanted,
                       .object =
                           tc_arena_copy(arena, &(tc_object){.device = device}, sizeof(tc_object))};
    const bool ok = (as.object || tc_fail_memory(err)) && index_directives(&as) &&
                    tc_asm_mnemonics_index(&as) &&
                    tc_asm_section_enter(&as, tc_asm_word_of(".text")) &&
                    tc_asm_source_push(&as, file) && read_frames(&as) && tc_asm_finish(&as);
    tc_arena_free(&as.scratch);
    return ok ? as.object : NULL;
}

const tc_object *tc_assemble(const char *text, size_t size_bytes, const char *path,
                             const tc_device *device, tc_arena *arena, tc_error *err)
{
    return tc_assemble_file(&(tc_asm_file){path, text, size_bytes}, NULL, device, arena, err);
}
