/* All that is needed to name a user's kernel. Each vertex of a program may have its own. */
#ifndef TC_COMPILE_REQUEST_H
#define TC_COMPILE_REQUEST_H

#include "engine/compile/toolchain.h"
#include "engine/ipu/device.h"
#include "engine/support/value.h"

#define TC_IDENTIFIER_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

typedef struct {
    const char *dir;        /* the spec's folder, to which paths are relative */
    const tc_value *source; /* a path, or a list of them */
    const tc_value *name;   /* of the C function, the symbol of assembly, or the Poplar class */
    bool is_class;
    bool is_reference; /* if both C and assembly define the name, C is meant; of a class, its
                          compute() */
    bool is_for_ipu;   /* `path: ipu`, which a reference stands beside but does not take */
    const tc_value *defines, *include; /* never NULL, but they may be unset */
    const tc_device *device;           /* portable C functions need none */
} tc_kernel_request;

/* Of a value that is one path or a list of them. A node that is no path has no text. */
size_t tc_paths_count(const tc_value *paths);
const tc_node *tc_paths_node(const tc_value *paths, size_t index);
size_t tc_paths_count_assembly(const tc_value *paths);
/* Whether one of them is C or C++. */
bool tc_paths_have_compiled(const tc_value *paths);

/* The path that a node gives, from the current folder. NULL on error. */
const char *tc_request_path(const tc_kernel_request *request, const tc_node *node, tc_arena *arena,
                            tc_error *err);
/* Adds the -I and -D words of `include` and `defines`. */
bool tc_request_add_flags(const tc_kernel_request *request, tc_arena *arena, tc_words *flags,
                          tc_error *err);
/* Says that the sources lack the function. Always false. */
bool tc_request_fail_entry(const tc_kernel_request *request, tc_error *err);
/* A hash of the sources and flags, and of `name`, which may be NULL. */
uint64_t tc_request_hash(const tc_kernel_request *request, const char *name, uint64_t seed);

#endif
