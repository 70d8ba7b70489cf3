#include "tests/unit/assembler/rig.h"

#include "engine/support/text.h"

#include <string.h>

const tc_linked *tc_asm_rig_link(const char *text, const char *device, const char *entry,
                                 tc_error *err)
{
    static const char *const paths[] = {"a.s", "b.s", "c.s"};
    static tc_arena arena;
    tc_arena_reset(&arena);
    const tc_object *objects[TC_COUNT(paths)];
    size_t count = 0;
    for (; text; count++) {
        REQUIRE(count < TC_COUNT(paths));
        const char *end = strstr(text, "====\n");
        objects[count] = tc_assemble(text, end ? (size_t)(end - text) : strlen(text), paths[count],
                                     tc_device_find(device), &arena, err);
        if (!objects[count])
            return NULL;
        text = end ? end + strlen("====\n") : NULL;
    }
    return tc_link(objects, count, entry, (tc_loc){"spec.yaml", 7, 12}, &arena, err);
}

static void list(const tc_linked *linked, tc_text *out)
{
    for (uint32_t i = 0; i < linked->n_instructions; i++) {
        const tc_linked_instruction *it = &linked->instructions[i];
        tc_text_printf(out, "%s%s%s%s", i ? "; " : "", it->starts_bundle ? "{" : "", it->text,
                       i && it[-1].starts_bundle ? "}" : "");
    }
    for (size_t i = 0; i < linked->n_segments; i++) {
        tc_text_puts(out, out->length ? " | " : "| ");
        for (uint32_t k = 0; k < linked->segments[i].size_bytes; k++)
            tc_text_printf(out, "%02x", linked->segments[i].bytes[k]);
    }
}

void tc_asm_rig_accept(const tc_asm_accepted *rows, size_t count, const char *entry)
{
    for (const tc_asm_accepted *row = rows; row < rows + count; row++) {
        tc_error err;
        tc_text listing = {0};
        const tc_linked *linked = tc_asm_rig_link(row->text, "ipu2", entry, &err);
        if (linked)
            list(linked, &listing);
        CHECK_THAT(linked && strcmp(tc_text_string(&listing), row->listing) == 0,
                   "%s\ngave: %s\nnot:  %s", row->text, linked ? tc_text_string(&listing) : err.msg,
                   row->listing);
        tc_text_free(&listing);
    }
}

void tc_asm_rig_refuse(const tc_asm_refused *rows, size_t count, const char *entry)
{
    for (const tc_asm_refused *row = rows; row < rows + count; row++) {
        tc_error err = {0};
        const bool is_refused = !tc_asm_rig_link(row->text, "ipu2", entry, &err);
        char place[sizeof err.file + 32];
        const int length = snprintf(place, sizeof place, "%s:%u:%u: ", err.file, err.line, err.col);
        CHECK_THAT(is_refused && strncmp(row->error, place, (size_t)length) == 0 &&
                       strstr(err.msg, row->error + length),
                   "%.300s\ngave: %s%s\nnot:  %s", row->text, place, err.msg, row->error);
    }
}
