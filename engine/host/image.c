/* Reads a loaded file's segments from its program headers. */
#include "engine/host/image.h"

#include <link.h>

typedef struct {
    const void *address;
    tc_image image;
} search;

static int describe_if_holding(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    search *s = context;
    tc_image image = {0};
    uintptr_t relro_end = 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        const tc_extent extent = {start, start + segment->p_memsz};
        if (segment->p_type == PT_GNU_RELRO)
            relro_end = extent.end;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            image.statics = extent;
        else if ((segment->p_type == PT_LOAD || segment->p_type == PT_GNU_RELRO) &&
                 image.n_constants < TC_COUNT(image.constants))
            image.constants[image.n_constants++] = extent;
    }
    /* Tables of pointers lie in the writable segment, and become read-only once relocated. */
    image.statics.start = TC_MIN(TC_MAX(image.statics.start, relro_end), image.statics.end);
    if (!tc_image_holds_constant(&image, s->address, 1))
        return 0;
    image.whole = image.constants[0];
    for (size_t i = 1; i < image.n_constants; i++)
        image.whole = (tc_extent){TC_MIN(image.whole.start, image.constants[i].start),
                                  TC_MAX(image.whole.end, image.constants[i].end)};
    s->image = image;
    return 1;
}

tc_image tc_image_find(const void *address)
{
    search s = {.address = address};
    dl_iterate_phdr(describe_if_holding, &s);
    return s.image;
}

const tc_image *tc_image_of_built_ins(void)
{
    static tc_image image;
    if (!image.n_constants) {
        image = tc_image_find("a constant of this executable");
        image.statics = (tc_extent){0};
    }
    return &image;
}

bool tc_image_holds_constant(const tc_image *image, const void *start, size_t size_bytes)
{
    for (size_t i = 0; i < image->n_constants; i++)
        if (tc_extent_holds(image->constants[i], (uintptr_t)start, size_bytes))
            return true;
    return false;
}
