#include "engine/isa/assembler/assembler.h"
#include "engine/isa/simulator/simulator.h"
#include "engine/support/escape.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

/* Every file that the input includes or names is the input itself. */
static bool give_original(void *context, const char *path, tc_asm_file *file)
{
    (void)path;
    *file = *(const tc_asm_file *)context;
    return true;
}

static bool give_included(void *context, const char *name, const char *from, tc_asm_file *file,
                          tc_error *err)
{
    (void)from;
    return name[0] == 'a' ? give_original(context, name, file)
                          : tc_fail(err, TC_NOWHERE, "no file");
}

static void check_linked(const tc_linked *linked)
{
    for (uint32_t i = 0; i < linked->n_instructions; i++) {
        const tc_linked_instruction *it = &linked->instructions[i];
        assert(it->text && it->place.at.file);
        assert(!it->starts_bundle || (i + 1 < linked->n_instructions && it[1].form));
        tc_print(fuzz_sink(), "%s %s\n", it->text, it->place.at.file);
    }
    assert(linked->end_address <= linked->device->end_address);
}

static const tc_linked *try_link(const tc_object *const *objects, size_t n_objects,
                                 const char *entry, tc_arena *arena)
{
    tc_error err = {0};
    const tc_linked *linked = tc_link(objects, n_objects, entry, TC_NOWHERE, arena, &err);
    if (!linked) {
        assert(err.msg[0]);
        tc_error_print(&err, fuzz_sink());
        return NULL;
    }
    check_linked(linked);
    if (entry) {
        assert(linked->entry);
        tc_simulator_decode(linked, arena);
    }
    return linked;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_arena arena = {0};
    tc_error err = {0};
    tc_asm_file file = {"a.s", (const char *)data, size};
    const tc_asm_reader reader = {&file, give_included, give_original};
    const tc_object *object = tc_assemble_file(&file, &reader, &tc_devices[size % 3], &arena, &err);
    if (object) {
        const tc_object *const objects[] = {object, object};
        const tc_linked *all = try_link(objects, 1, NULL, &arena);
        try_link(objects, 1, all && all->n_symbols ? all->symbols->name : "f", &arena);
        try_link(objects, 2, "f", &arena);
    } else {
        assert(err.msg[0]);
        tc_error_print(&err, fuzz_sink());
    }
    tc_arena_free(&arena);
    return 0;
}
