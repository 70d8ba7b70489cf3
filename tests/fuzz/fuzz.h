/* What the libFuzzer targets share. Each other .c file here is one target. */
#ifndef TC_TESTS_FUZZ_H
#define TC_TESTS_FUZZ_H

#include "engine/spec/specs.h"
#include "engine/trace/run.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The targets work in an empty folder of their own, which this makes on first use. */
void fuzz_enter_folder(void);
void fuzz_write(const char *name, const void *bytes, size_t size);
FILE *fuzz_sink(void); /* output, which must have no control characters */

/* Loads a spec, and runs its first few small cases. It compiles nothing. */
void fuzz_run_spec(const char *path);
/* Everything that the commands do with a stored run. */
void fuzz_read_run(const char *folder);

#endif
