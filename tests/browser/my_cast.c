/* A Cast1D in which workers take four elements at a time. With -DOVERRUN, the last of them is too
 * long when the destination is half. */
#include <tilecheck/kernel.h>

struct cast {
    const char *src;
    char *dst;
    unsigned n;
    tc_conversion how;
};

TC_KERNEL(my_cast, struct cast)
{
    const uintptr_t from = tc_type_size((tc_type)v->how.from),
                    to = tc_type_size((tc_type)v->how.to);
    for (unsigned i = 4 * worker; i < v->n; i += 4 * workers) {
        unsigned n = v->n - i < 4 ? v->n - i : 4;
#ifdef OVERRUN
        n = v->how.to == TC_HALF ? 4 : n;
#endif
        tc_convert(v->dst + i * to, v->src + i * from, n, v->how);
    }
}
