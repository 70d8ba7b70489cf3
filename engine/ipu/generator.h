/* A worker's random number generator, as it lasts from one vertex of a program to the next. */
#ifndef TC_IPU_GENERATOR_H
#define TC_IPU_GENERATOR_H

#include "engine/ipu/device.h"

enum { TC_GENERATOR_WORDS = 4 };

typedef struct {
    bool is_set; /* the worker has run simulated code in this program */
    uint32_t words[TC_GENERATOR_WORDS];
    uint8_t preset_words; /* a bit for each that comes from `prng-seed`, and not from the code */
} tc_generator;

/* A zeroed one is ready for a program. */
typedef struct {
    tc_generator workers[TC_WORKERS_MAX];
    bool have_rounded; /* a result that was not exact has been rounded stochastically */
} tc_tile_generators;

#endif
