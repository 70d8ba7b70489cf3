/* Finds the vertex classes of preprocessed C++ from its outline, without compiling it. */
#ifndef TC_COMPILE_POPLAR_CENSUS_H
#define TC_COMPILE_POPLAR_CENSUS_H

#include "engine/compile/cxx_outline.h"

/* A class, an explicit instantiation, a full specialisation, or a template. */
typedef struct {
    tc_words namespaces; /* around it, from the outermost; without unnamed ones */
    const char *bare;    /* "Cast" */
    const char *text;    /* "Cast<float, half>", which has its meaning in those namespaces */
    bool is_template;    /* it needs arguments */
} tc_class_mention;

typedef struct {
    const tc_cxx_declaration *outline;
    size_t n_mentions;
    tc_class_mention *mentions; /* in the text's order */
    tc_words members;           /* the names of all classes' data members */
} tc_census;

/* A class counts if it or a base has compute(). Running out of memory shows in the arena. */
tc_census tc_census_take(const char *preprocessed, tc_arena *arena);
/* Whether the text has the body of a compute() for a class of that name, or for one of its bases.
 */
bool tc_census_defines_compute(const tc_census *census, const char *bare);
/* "popops::Cast<float, half>". NULL: out of memory. */
const char *tc_census_full_name(const tc_class_mention *mention, tc_arena *arena);

#endif
