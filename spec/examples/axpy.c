/* y += a * x, shared among a tile's workers. The struct holds the spec's fields, in order. */
struct axpy {
    const float *x;
    float *y;
    float a;
    unsigned n;
};

void axpy(const struct axpy *v, unsigned worker, unsigned workers)
{
    const unsigned share = (v->n + workers - 1) / workers;
    const unsigned begin = worker * share;
    const unsigned end = begin + share < v->n ? begin + share : v->n;
    for (unsigned i = begin; i < end; i++)
        v->y[i] += v->a * v->x[i];
}

/* The obvious loop, in more precision. It runs once, as a single worker. */
void axpy_reference(const struct axpy *v, unsigned worker, unsigned workers)
{
    (void)worker, (void)workers;
    for (unsigned i = 0; i < v->n; i++)
        v->y[i] = (float)((double)v->a * v->x[i] + v->y[i]);
}
