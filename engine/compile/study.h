/* Learns about a library's kernels from its debug data, which is read only when it is needed. */
#ifndef TC_COMPILE_STUDY_H
#define TC_COMPILE_STUDY_H

#include "engine/compile/c_struct.h"
#include "engine/compile/functions.h"

typedef struct {
    const tc_library *library;
    tc_arena *lasting; /* holds what is learnt */
    bool is_kept;      /* the data stays there too, since the library serves several kernels */
    tc_debug_data debug;
    tc_code_links links;
} tc_study;

/* Reads the debug data of a library in the cache. readelf's listing is cached beside it. */
bool tc_study_cached_data(const char *library_path, tc_arena *arena, tc_debug_data *data,
                          tc_error *err);

/* The struct that a kernel takes. NULL on error. */
tc_c_struct *tc_study_struct(tc_study *study, const tc_host_code *code, tc_error *err);
bool tc_study_callees(tc_study *study, const tc_host_code *code, tc_callees *callees,
                      tc_error *err);

#endif
