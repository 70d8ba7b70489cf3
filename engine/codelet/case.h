/* From a case's parameters to its program. */
#ifndef TC_CODELET_CASE_H
#define TC_CODELET_CASE_H

#include "engine/codelet/codelet.h"

const tc_device *tc_case_device(const tc_case *c);
uint32_t tc_case_tiles(const tc_case *c);
/* Whether the case has that tile, which a spec names `at`. */
bool tc_case_check_tile(const tc_case *c, int64_t tile, tc_loc at, tc_error *err);
tc_fill tc_case_fill(const tc_case *c);
/* The data that the spec gives for an input, or for an output under `expect`; else NULL. */
const tc_data *tc_case_input(const tc_case *c, const char *tensor);
const tc_data *tc_case_expected(const tc_case *c, const char *tensor);
/* A path that the spec wrote, as a path from the current folder. NULL: out of memory. */
const char *tc_case_path(const tc_case *c, const char *path, tc_arena *arena);

bool tc_case_takes_ipu_path(const tc_case *c);
/* What the test's own keys say of a kernel. A harness may change it for any vertex, and passes it
 * to tc_loader_kernel. */
tc_kernel_request tc_case_kernel_request(const tc_case *c);
/* The kernel to run: the user's if the case has `source`, else `built_in`. NULL on error. */
const tc_kernel *tc_case_kernel(const tc_case *c, const tc_kernel *built_in, tc_error *err);
/* Whether the case has `kernel: asm`, and no `source` to replace that. The harness then takes its
 * kernels from tc_case_assembly_kernel, whose state is the vertex's fields in order. */
bool tc_case_uses_built_in_assembly(const tc_case *c);
const tc_kernel *tc_case_assembly_kernel(const tc_case *c, const tc_built_in_assembly *file,
                                         const char *symbol, tc_error *err);
/* With `kernel: asm`, swaps a built-in kernel for its twin in `file`. A user's kernel stays. */
bool tc_case_apply_kernel_key(const tc_case *c, const tc_kernel **kernel,
                              const tc_built_in_assembly *file, const char *symbol, tc_error *err);
/* The `has_assembly` of a codelet whose assembly runs every case. */
bool tc_case_always_has_assembly(const tc_case *c, tc_error *err);
/* Whether it has `kernel: asm`, or assembly in `source`. */
bool tc_case_asks_for_assembly(const tc_case *c);

/* The quick check, for every combination: common parameters, then the codelet's own. `err` may be
 * NULL. */
tc_case_state tc_case_check(const tc_case *c, tc_arena *arena, tc_error *err);
/* Whether the kind of kernel that `kernel` chooses can run a case that has passed that check. If
 * not, the case is left out, but it keeps its id and its golden line. `err` may be NULL. */
bool tc_case_has_kernel(const tc_case *c, tc_error *err);

/* Words the error for `max-cycles` on a user's C or C++, and returns false. */
bool tc_case_refuse_max_cycles(const tc_case *c, tc_error *err);

/* The pieces first .. end - 1 that the case's `part` covers. */
void tc_case_pieces(const tc_case *c, uint64_t *first, uint64_t *end);
/* Builds a piece in the arena. */
tc_case_state tc_case_build(const tc_case *c, uint64_t piece, tc_arena *arena,
                            tc_findings *findings, tc_program *program, tc_error *err);

#endif
