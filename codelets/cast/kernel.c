/* These are the three cast vertices. This file stands alone: copy it, change it, and name the copy
 * in a test's `source`, with one of its kernels as `entry`. */
#include <tilecheck/kernel.h>

struct cast_1d {
    const void *src;
    void *dst;
    unsigned numElems;
    tc_conversion how; /* four bytes: from, to, and each side's quarter metadata */
    unsigned grain;    /* elements that a worker of Cast1D converts at a time */
};

struct cast_2d {
    tc_rows src, dst;
    tc_conversion how;
};

TC_KERNEL(tc_cast_1d_single_worker, struct cast_1d)
{
    tc_convert(v->dst, v->src, v->numElems, v->how);
}

TC_KERNEL(tc_cast_2d, struct cast_2d)
{
    const struct cast_2d cast = *v;
    for (unsigned i = 0; i < cast.dst.count; i++)
        tc_convert(cast.dst.row[i].data, cast.src.row[i].data, cast.dst.row[i].length, cast.how);
}

/* Grain k goes to worker k mod 6. Stores are 32 bits wide, so grains start at a whole word of
 * dst, and one worker does all the elements before it: no two workers ever share a word. */
TC_KERNEL(tc_cast_1d, struct cast_1d)
{
    const tc_conversion how = v->how;
    const char *const src = v->src;
    char *const dst = v->dst;
    const unsigned n_elems = v->numElems, grain = v->grain, last_worker = workers - 1;
    const uintptr_t src_size = tc_type_size((tc_type)how.from);
    const uintptr_t dst_size = tc_type_size((tc_type)how.to);
    const int narrows = how.from == TC_FLOAT && how.to == TC_HALF;
    const int widens = how.from == TC_HALF && how.to == TC_FLOAT;

    const uintptr_t store_bytes = narrows ? 8 : 4;
    unsigned head = (unsigned)(-(uintptr_t)dst % store_bytes / dst_size);
    if (head > n_elems)
        head = n_elems;
    if (head > 0 && worker == last_worker)
        tc_convert(dst, src, head, how);

    const unsigned tail = n_elems - (n_elems - head) % grain;
    for (unsigned i = head + worker * grain; i < tail; i += workers * grain)
        tc_convert(dst + i * dst_size, src + i * src_size, grain, how);

    /* Between half and float, a leftover pair and a last odd element go to different workers. */
    const unsigned odd = narrows || widens ? n_elems - (n_elems - tail) % 2 : n_elems;
    if (tail < odd && worker == (narrows ? 4 % workers : last_worker))
        tc_convert(dst + tail * dst_size, src + tail * src_size, odd - tail, how);
    if (odd < n_elems && worker == (narrows ? 3 : 4) % workers)
        tc_convert(dst + odd * dst_size, src + odd * src_size, 1, how);
}
