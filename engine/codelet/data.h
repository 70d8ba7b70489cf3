/* Tensor data that a spec gives under `inputs` or `expect`. It has no type until it meets its
 * tensor. */
#ifndef TC_CODELET_DATA_H
#define TC_CODELET_DATA_H

#include "engine/codelet/param.h"
#include "engine/ipu/tensor.h"

typedef struct {
    const char *tensor;
    tc_loc at;
    uint64_t n_elems;
    uint32_t rank; /* 0 for a lone value; 1 for rows of different lengths */
    uint64_t shape[TC_RANK_MAX];
    size_t n_rows; /* of a list of lists, or of a file of rank 2; else 0 */
    const uint64_t *row_lengths;

    bool is_bits;
    const tc_node *const *scalars; /* flat; NULL for a file */
    const uint8_t *file_bytes;     /* row-major, little-endian */
    char file_descr[8];
    const char *archive; /* the .npz file, if the spec names it whole rather than this array */
} tc_data;

/* Whether it is a file of bytes of no stated type, as NumPy saves every 8-bit float. */
static inline bool tc_data_is_opaque(const tc_data *data)
{
    return data->file_descr[1] == 'V';
}

bool tc_data_is_number(const char *text, bool *is_integer);

/* Writes n_elems packed elements. `wants` gets a tc_want each, and is NULL for an input, where
 * `null` is an error. A value that the type cannot hold is an error at its place. */
bool tc_data_encode(const tc_data *data, tc_type type, uint8_t metadata, uint8_t *values,
                    uint8_t *wants, tc_error *err);
/* One value, as for a state field. */
bool tc_data_encode_scalar(const tc_node *scalar, tc_type type, uint8_t metadata, uint64_t *bits,
                           tc_error *err);

enum { TC_TOLERANCE_KEY_COUNT = 3 };
extern const tc_param tc_tolerance_keys[TC_TOLERANCE_KEY_COUNT];
/* Reads {ulp, rel, abs}. */
bool tc_tolerance_parse(const tc_node *map, tc_arena *arena, tc_tolerance *tolerance,
                        tc_error *err);

#endif
