/* The name that listings and messages give each register. */
#include "engine/ipu/registers.h"

const char *const tc_register_names[TC_REGISTER_COUNT] = {
    "$m0", "$m1", "$m2",  "$m3",  "$m4",           "$m5",           "$m6",  "$m7",
    "$m8", "$m9", "$m10", "$m11", "$mworker_base", "$mvertex_base", "$m14", "$mzero",
    "$a0", "$a1", "$a2",  "$a3",  "$a4",           "$a5",           "$a6",  "$a7",
    "$a8", "$a9", "$a10", "$a11", "$a12",          "$a13",          "$a14", "$azero"};
