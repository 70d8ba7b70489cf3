/* From users' .S and .s files to linked code. A file is preprocessed and assembled once for one set
 * of flags and one device, and a request is linked once. Failures are remembered too. */
#ifndef TC_COMPILE_ASSEMBLY_H
#define TC_COMPILE_ASSEMBLY_H

#include "engine/compile/built_in.h"
#include "engine/compile/files.h"
#include "engine/compile/toolchain.h"
#include "engine/isa/assembler/assembler.h"

typedef struct tc_assemblies tc_assemblies;

typedef struct {
    tc_words paths; /* from the current folder */
    tc_words flags; /* "-DNAME=VALUE" and "-IFOLDER", each as one word or as two */
    const tc_device *device;
    const char *entry;           /* a symbol; NULL keeps all the code, for a listing */
    tc_loc sources_at, entry_at; /* where the user named them */
    bool keeps_paths; /* otherwise places give a path inside the current folder as a relative one */
} tc_assembly_request;

/* Whether the path ends in .S or .s. */
bool tc_assembly_is_source(const char *path);
/* Adds the -D words under which a .S file is preprocessed: __IPU__, __IPU_ARCH_VERSION__ and the
 * device's VECTOR*_AVAIL_* names. */
void tc_assembly_add_device_flags(tc_words *flags, const tc_device *device, tc_arena *arena);

/* Sources and headers are read through `files`. NULL: out of memory. */
tc_assemblies *tc_assemblies_new(tc_loaded_files *files);
void tc_assemblies_free(tc_assemblies *assemblies);

/* The result lives as long as `assemblies`, and the request need not. NULL on error; a device that
 * runs no assembly is one. */
const tc_linked *tc_assemblies_link(tc_assemblies *assemblies, const tc_assembly_request *request,
                                    tc_error *err);
/* Only assembles. `objects` has room for one for each path. */
bool tc_assemblies_assemble(tc_assemblies *assemblies, const tc_assembly_request *request,
                            const tc_object **objects, tc_error *err);
/* tc_assemblies_link for a file that the binary carries, which needs no preprocessor. It is linked
 * anew each time. */
const tc_linked *tc_assemblies_link_built_in(tc_assemblies *assemblies,
                                             const tc_built_in_assembly *file, const char *entry,
                                             const tc_device *device, tc_error *err);
/* The version of the preprocessor, on one line; NULL if none has run. */
const char *tc_assemblies_preprocessor(const tc_assemblies *assemblies);

#endif
