/* Adds up n floats, on one worker. */
#include <tilecheck/kernel.h>

struct sum {
    const float *from;
    float *to;
    unsigned n;
};

TC_KERNEL(sum, struct sum)
{
    float total = 0;
    for (unsigned i = 0; i < v->n; i++)
        total += v->from[i];
    v->to[0] = total;
}
