/* What matrix_product.S should compute. */
#include <tilecheck/half.h>

enum { SIZE = 16 };

struct matrix_product {
    const half (*w)[SIZE], (*x)[SIZE];
    half (*y)[SIZE];
    unsigned rows;
};

TC_KERNEL(matrix_product_in_c, struct matrix_product)
{
    for (unsigned i = 0; i < v->rows; i++) {
        for (unsigned r = 0; r < SIZE; r++) {
            float sum = 0;
            for (unsigned k = 0; k < SIZE; k++)
                sum += tc_half_to_float(v->w[r][k]) * tc_half_to_float(v->x[i][k]);
            v->y[i][r] = tc_float_to_half(sum);
        }
    }
}
