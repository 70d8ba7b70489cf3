/* A worker's random number generator, as it lasts from one vertex of a program to the next. */
#ifndef TC_IPU_GENERATOR_H
#define TC_IPU_GENERATOR_H

#include "engine/ipu/device.h"

#include <tilecheck/prng.h>

/* How a generator can decide a result. */
typedef enum { TC_CHANCE_DRAWN = 1, TC_CHANCE_ROUNDED = 2 } tc_chance;

typedef struct {
    tc_prng state;
    bool is_set;          /* the worker has run simulated code in this program */
    uint8_t preset_words; /* a bit for each register that comes from `prng-seed`, not the code */
} tc_generator;

/* A zeroed one is ready for a program. */
typedef struct {
    tc_generator workers[TC_WORKERS_MAX];
    uint8_t chances; /* each tc_chance that the tile's code has met */
} tc_tile_generators;

#endif
