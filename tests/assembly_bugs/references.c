/* What the kernels with long results should give. */
#include <stdint.h>
#include <string.h>

struct halves {
    const uint16_t *src;
    uint16_t *dst;
    unsigned n;
};

void copy_halves(const struct halves *v, unsigned worker, unsigned workers)
{
    (void)worker, (void)workers;
    memcpy(v->dst, v->src, sizeof *v->dst * v->n);
}

struct bytes {
    const uint8_t *src;
    uint8_t *dst;
    unsigned n;
};

void clear_bytes(const struct bytes *v, unsigned worker, unsigned workers)
{
    (void)worker, (void)workers;
    memset(v->dst, 0, v->n);
}

struct rows {
    uint16_t *acts;
    unsigned row, n_rows;
};

void clear_row_starts(const struct rows *v, unsigned worker, unsigned workers)
{
    (void)worker, (void)workers;
    for (size_t i = 0; i < v->n_rows; i++)
        memset(v->acts + i * v->row, 0, 4 * sizeof *v->acts);
}

struct repeated {
    uint8_t *data;
    unsigned size_bytes, n_pairs;
};

void repeat_bytes(const struct repeated *v, unsigned worker, unsigned workers)
{
    (void)worker, (void)workers;
    memcpy(v->data + v->size_bytes, v->data, v->size_bytes);
}
