/* The reference for product.S, and the loop that memcheck runs against it. */
#include "product.h"

#include <stddef.h>

void product(const struct product *v, unsigned worker, unsigned workers)
{
    (void)worker;
    (void)workers;
    const float *const x = v->x, *const w = v->w;
    float *const y = v->y;
    const size_t n_rows = v->n_rows;
    for (unsigned pass = 0; pass < v->passes; pass++) {
        for (size_t row = 0; row < n_rows; row++) {
            for (size_t column = 0; column < PRODUCT_WIDTH; column++) {
                float sum = 0;
                for (size_t i = 0; i < PRODUCT_WIDTH; i++)
                    sum += x[row * PRODUCT_WIDTH + i] * w[column * PRODUCT_WIDTH + i];
                y[row * PRODUCT_WIDTH + column] = sum;
            }
        }
    }
}
