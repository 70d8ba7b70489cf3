/* What the assembly beside this file should compute. Each struct holds a test's fields, in order.
 */
#include <tilecheck/kernel.h>

struct scale {
    const float *x;
    float *y;
    float a;
    unsigned n;
};

TC_KERNEL(scale_in_c, struct scale)
{
    for (unsigned i = 0; i < v->n; i++)
        v->y[i] = v->a * v->x[i];
}

struct row_sums {
    tc_rows in;
    float *sums;
};

TC_KERNEL(row_sums_in_c, struct row_sums)
{
    for (unsigned r = 0; r < v->in.count; r++) {
        const float *row = v->in.row[r].data;
        float sum = 0;
        for (unsigned i = 0; i < v->in.row[r].length; i++)
            sum += row[i];
        v->sums[r] = sum;
    }
}
