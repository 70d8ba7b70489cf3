/* Compares the outputs of a replay, in its open views, with those of the checked run. */
#ifndef TC_HOST_COMPARISON_H
#define TC_HOST_COMPARISON_H

#include "engine/check/merge.h"
#include "engine/host/image.h"
#include "engine/host/views.h"

typedef struct {
    tc_views views;
    const uint8_t *tile;   /* as the checked run left it */
    const tc_image *image; /* of the checked run, whose structs may have padding */
    tc_arena *arena;       /* running out of memory shows there */

    tc_merged_words inverted;
    uint8_t *were; /* the four bytes of each */
} tc_comparison;

/* Before the replay: changes the bytes that these merges had to keep. */
void tc_comparison_invert(tc_comparison *comparison, tc_merged_words merges);
/* After it: the address of the first byte of output that differs, or TC_NO_ADDRESS. */
int64_t tc_comparison_finish(const tc_comparison *comparison);

#endif
