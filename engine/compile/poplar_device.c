/* Has the host's compiler lay out a class with fields of the device's sizes. */
#include "engine/compile/poplar_device.h"

#include "engine/compile/assembly.h"
#include "engine/compile/poplar_glue.h"
#include "engine/compile/poplar_layout.h"
#include "engine/compile/poplar_symbol.h"

#include <inttypes.h>

static const char *define_layout_bytes(const tc_device *device, tc_arena *arena)
{
    tc_text flag = {0};
    tc_text_puts(&flag, "-DTC_LAYOUT_BYTES={");
    for (tc_member_layout layout = 0; layout < TC_MEMBER_NO_LAYOUT; layout++) {
        tc_text_puts(&flag, "{");
        for (uint32_t i = 0; i < TC_MEMBER_ALIGNS; i++)
            tc_text_printf(&flag, "%" PRIu32 ",",
                           tc_poplar_layout(layout, device, 1u << i)->size_bytes);
        tc_text_puts(&flag, "},");
    }
    tc_text_puts(&flag, "}");
    return tc_text_take(&flag, arena);
}

bool tc_poplar_device_flags(tc_recipe *recipe, const tc_device *device, tc_arena *arena,
                            tc_error *err)
{
    tc_assembly_add_device_flags(&recipe->flags, device, arena);
    tc_words_add(&recipe->flags, arena, define_layout_bytes(device, arena));
    /* gcc would otherwise mark what a system header's macro expands to as the header's own text. */
    for (size_t i = 0; i < recipe->n_units; i++)
        if (recipe->units[i].is_cxx && !recipe->units[i].toolchain->is_clang)
            tc_words_add(&recipe->flags, arena, "-ftrack-macro-expansion=0");
    return !arena->failed || tc_fail_memory(err);
}

tc_poplar_class *tc_poplar_device_class(const tc_recipe *recipe, const tc_value *name,
                                        tc_arena *scratch, tc_arena *lasting, tc_library *library,
                                        tc_error *err)
{
    tc_recipe alone = *recipe;
    if (!tc_poplar_glue(&alone, name, TC_GLUE_LAYOUT, scratch, err))
        return NULL;
    while (!alone.units->glued)
        alone.units++;
    alone.n_units = 1;
    if (!tc_library_load(&alone, scratch, lasting, library, err)) {
        if (!err->is_system)
            tc_fail(err, recipe->at,
                    "%s. To lay out the class as the device does, its data members are compiled "
                    "with __IPU__ defined",
                    err->msg);
        return NULL;
    }
    const char *symbol = tc_poplar_symbol(library, &alone, scratch, err);
    if (!symbol)
        return NULL;
    tc_poplar_class *described = tc_poplar_class_new(library, name->text, lasting);
    if (described && (described->symbol = tc_arena_string(lasting, symbol, strlen(symbol))))
        return described;
    tc_fail_memory(err);
    return NULL;
}
