/* What gain.S should compute. The struct holds the spec's fields, in order. */
struct gain {
    const float *x;
    float *y;
    float a;
    unsigned n;
};

void gain_reference(const struct gain *v, unsigned worker, unsigned workers)
{
    for (unsigned i = worker; i < v->n; i += workers)
        v->y[i] = v->a * v->x[i];
}
