/* The access checker's cost is measured on this streaming loop. */
#ifndef TC_BENCH_AXPY_H
#define TC_BENCH_AXPY_H

struct axpy {
    const float *x;
    float *y;
    unsigned n, passes;
};

void axpy(const struct axpy *v, unsigned worker, unsigned workers);

#endif
