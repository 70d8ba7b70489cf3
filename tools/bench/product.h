/* The AMP unit's cost is measured on this matrix product: y = x times the transpose of w. */
#ifndef TC_BENCH_PRODUCT_H
#define TC_BENCH_PRODUCT_H

enum { PRODUCT_WIDTH = 8 };

struct product {
    const float *x, *w;
    float *y;
    unsigned n_rows, passes;
};

void product(const struct product *v, unsigned worker, unsigned workers);

#endif
