/* Each worker copies its own element. A `fault` of 1, 2 or 3 adds a mistake. */
struct faulty_copy {
    int *x, *y;
    unsigned fault;
};

void copy(const struct faulty_copy *v, unsigned worker, unsigned workers)
{
    v->y[worker] = v->x[worker];
    if (v->fault == 1 && worker == workers - 1)
        v->y[workers] = 7;
    if (v->fault == 2 && worker == 1)
        v->x[0] = 7;
    if (v->fault == 3)
        v->y[0] = 1;
}
