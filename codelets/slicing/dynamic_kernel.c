/* Models popops::DynamicSlice1D and DynamicUpdateSlice1D; with several regions, their 2D forms. */
#include <string.h>
#include <tilecheck/kernel.h>

struct dynamic_slice {
    const uint32_t *offset;
    void *baseT;              /* [numRegions][numBaseElements][regionSize] */
    void *subT;               /* [numRegions][numSubElements][regionSize] */
    uint32_t numBaseElements; /* with bit 31 set, an offset out of range stands for 0 */
    uint32_t numSubElements, regionSize;
    uint32_t numRegions, type;
};

#define REMAP_BIT 0x80000000U

/* One worker's part of a copy. The destination's whole words are shared out, and worker 0 takes
 * the partial ones, which the copy of a neighbouring run may also touch. */
static void copy_share(uint8_t *to, const uint8_t *from, uint32_t size, unsigned worker,
                       unsigned workers)
{
    const uint32_t to_word_edge = (uint32_t)(-(uintptr_t)to % 4);
    const uint32_t head = to_word_edge < size ? to_word_edge : size;
    const uint32_t n_words = (size - head) / 4, tail = head + 4 * n_words;
    const uint32_t begin = head + 4 * (n_words * worker / workers);
    const uint32_t end = head + 4 * (n_words * (worker + 1) / workers);
    if (worker == 0 && head > 0)
        memcpy(to, from, head);
    if (begin < end)
        memcpy(to + begin, from + begin, end - begin);
    if (worker == 0 && tail < size)
        memcpy(to + tail, from + tail, size - tail);
}

static void move_window(const struct dynamic_slice *v, int is_update, unsigned worker,
                        unsigned workers)
{
    const uint32_t n_rows = v->numBaseElements & ~REMAP_BIT;
    uint32_t offset = *v->offset;
    if (offset >= n_rows) {
        if (!(v->numBaseElements & REMAP_BIT))
            return;
        offset = 0;
    }
    const uint32_t row_bytes = v->regionSize * tc_type_size((tc_type)v->type);
    const uint32_t base_bytes = n_rows * row_bytes, sub_bytes = v->numSubElements * row_bytes;
    const uint32_t start = offset * row_bytes;
    const uint32_t unwrapped = base_bytes - start < sub_bytes ? base_bytes - start : sub_bytes;
    for (uint32_t region = 0; region < v->numRegions; region++) {
        uint8_t *base = (uint8_t *)v->baseT + region * base_bytes;
        uint8_t *sub = (uint8_t *)v->subT + region * sub_bytes;
        if (is_update) {
            copy_share(base + start, sub, unwrapped, worker, workers);
            copy_share(base, sub + unwrapped, sub_bytes - unwrapped, worker, workers);
        } else {
            copy_share(sub, base + start, unwrapped, worker, workers);
            copy_share(sub + unwrapped, base, sub_bytes - unwrapped, worker, workers);
        }
    }
}

TC_KERNEL(tc_dynamic_slice, struct dynamic_slice)
{
    move_window(v, 0, worker, workers);
}

TC_KERNEL(tc_dynamic_update, struct dynamic_slice)
{
    move_window(v, 1, worker, workers);
}
