/* Everything that cases take from outside their spec: data and plan files, and compiled sources.
 * Each is read once, while the specs are vetted, and kept. The pool's processes inherit it, so a
 * run uses its files as they were at its start. */
#ifndef TC_COMPILE_LOADER_H
#define TC_COMPILE_LOADER_H

#include "engine/compile/built_in.h"
#include "engine/compile/files.h"
#include "engine/compile/python_function.h"
#include "engine/compile/request.h"
#include "engine/compile/user_kernel.h"
#include "engine/ipu/program.h"

typedef struct tc_loader tc_loader;

tc_loader *tc_loader_new(void); /* NULL: out of memory */
void tc_loader_free(tc_loader *loader);

/* Makes the users' kernels that are loaded from now on count what they reach. False: out of memory.
 */
bool tc_loader_cover(tc_loader *loader);
tc_coverage *tc_loader_coverage(const tc_loader *loader); /* NULL without that */

/* Reads a file, or finds it read. An error is placed at `named_at`, where the path was written. */
const tc_loaded_file *tc_loader_file(tc_loader *loader, const char *path, size_t limit_bytes,
                                     tc_loc named_at, tc_error *err);
/* Likewise a plan file, which every piece of a case asks for. */
const tc_plan_file *tc_loader_plan(tc_loader *loader, const char *path, tc_loc named_at,
                                   tc_error *err);
/* Likewise a .npz file, whose members are then unpacked at most once. */
const tc_zip *tc_loader_npz(tc_loader *loader, const char *path, size_t limit_bytes,
                            tc_loc named_at, tc_error *err);
/* All files read so far, in order: specs, data, plans, sources and their headers. */
const tc_loaded_file *const *tc_loader_files(const tc_loader *loader, size_t *n_files);

/* Reads a Python reference's file, and runs nothing. NULL on error. */
const tc_python_function *tc_loader_python(tc_loader *loader, const char *path, const char *name,
                                           tc_loc named_at, tc_error *err);
/* All that have been asked for, in order. */
const tc_python_function *const *tc_loader_python_functions(const tc_loader *loader, size_t *count);

/* A user's kernel or reference, compiled or assembled on first use. NULL on error. */
const tc_kernel *tc_loader_kernel(tc_loader *loader, const tc_kernel_request *request,
                                  tc_error *err);
/* A built-in kernel in assembly, which is assembled on first use. NULL on error. */
const tc_kernel *tc_loader_built_in(tc_loader *loader, const tc_built_in_assembly *file,
                                    const char *symbol, const tc_device *device, tc_error *err);
/* Gives the case a note if the reference is the kernel under another name, or shares its work. */
bool tc_loader_note_overlap(tc_loader *loader, const tc_kernel *kernel, const tc_kernel *reference,
                            tc_program *program, tc_error *err);
/* Whether the request's class declares compute(), and its sources do not define it. */
bool tc_loader_lacks_compute(tc_loader *loader, const tc_kernel_request *request);
tc_portable_half tc_loader_portable_half(tc_loader *loader, const tc_kernel_request *request,
                                         tc_phrase *why);
/* The versions of the compilers used so far; "" if none was. */
const char *tc_loader_compilers(const tc_loader *loader);
/* The version of the preprocessor that has read assembly; NULL if none has. */
const char *tc_loader_preprocessor(const tc_loader *loader);

#endif
