/* Holds the one global that joins a kernel's hooks to the checker. */
#include "engine/host/running.h"

tc_host_worker tc_host_running;

tc_site tc_host_site(const void *address)
{
    const tc_image *image = tc_host_running.image;
    return image && tc_extent_holds(image->whole, (uintptr_t)address, 1)
               ? tc_host_running.first_site + (uint32_t)((uintptr_t)address - image->whole.start)
               : TC_NO_SITE;
}
