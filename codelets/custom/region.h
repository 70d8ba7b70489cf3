/* A region is a tensor, or a slice of one as numpy writes it: "x[2, 4:8]". */
#ifndef TC_CUSTOM_REGION_H
#define TC_CUSTOM_REGION_H

#include "engine/ipu/program.h"
#include "engine/ipu/strided.h"

typedef struct {
    tc_tensor *tensor;
    tc_strided view; /* flattened */
    uint64_t n_elems;
} tc_region;

/* `key` names the node in errors. */
bool tc_region_parse(const tc_node *node, const char *key, const tc_program *program,
                     tc_arena *scratch, tc_region *region, tc_error *err);
/* Its elements from `index` on, as far as they are consecutive on one tile. */
tc_span tc_region_span(const tc_region *region, uint64_t index);

#endif
