/* The benchmark builds this one kernel both with and without tilecheck's checks. */
#include "axpy.h"

void axpy(const struct axpy *v, unsigned worker, unsigned workers)
{
    (void)worker;
    (void)workers;
    const float *const x = v->x;
    float *const y = v->y;
    const unsigned n = v->n;
    for (unsigned pass = 0; pass < v->passes; pass++)
        for (unsigned i = 0; i < n; i++)
            y[i] += 2 * x[i];
}
