/* Models popsparse::BlockTransposeGradW, and splits the work as its assembly does. */
#include <tilecheck/kernel.h>

struct block_transpose {
    const void *in; /* [numZ][numXOrYBlocks * blockSizeXOrY] */
    void *out;      /* [numXOrYBlocks][numZ / strip][blockSizeXOrY][strip] */
    uint16_t blockSizeXOrY, numXOrYBlocks, numZ, maxXOrYBlocksPerWorker;
    uint32_t type; /* TC_HALF or TC_FLOAT */
};

enum { STRIP_BYTES = 32 };

/* Writes one strip: the elements of a column in consecutive rows. Values move as bits. */
static void gather_strip(uint32_t *strip, const uint8_t *top, unsigned row_bytes, unsigned size)
{
    for (unsigned word = 0; word < STRIP_BYTES / 4; word++) {
        if (size == 4) {
            strip[word] = *(const uint32_t *)top;
            top += row_bytes;
        } else {
            const uint32_t low = *(const uint16_t *)top;
            const uint32_t high = *(const uint16_t *)(top + row_bytes);
            strip[word] = low | high << 16;
            top += 2 * row_bytes;
        }
    }
}

TC_KERNEL(tc_block_transpose, struct block_transpose)
{
    const unsigned size = tc_type_size((tc_type)v->type), strip_rows = STRIP_BYTES / size;
    const unsigned n_blocks = v->numXOrYBlocks, n_rows = v->numZ;
    const unsigned block_bytes = v->blockSizeXOrY * size, row_bytes = n_blocks * block_bytes;
    const unsigned first = worker * v->maxXOrYBlocksPerWorker;
    const unsigned end = first + v->maxXOrYBlocksPerWorker;

    for (unsigned block = first; block < end && block < n_blocks; block++) {
        uint32_t *strip = (uint32_t *)v->out + block * n_rows * block_bytes / 4;
        for (unsigned row = 0; row < n_rows; row += strip_rows) {
            const uint8_t *corner = (const uint8_t *)v->in + row * row_bytes + block * block_bytes;
            for (unsigned column = 0; column < block_bytes; column += size) {
                gather_strip(strip, corner + column, row_bytes, size);
                strip += STRIP_BYTES / 4;
            }
        }
    }
}
