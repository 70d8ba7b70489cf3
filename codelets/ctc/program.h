/* Declares the functions that build each CTC codelet's program and compute its reference. */
#ifndef TC_CTC_PROGRAM_H
#define TC_CTC_PROGRAM_H

#include "codelets/ctc/candidates.h"

/* A case's checked parameters; a codelet leaves those that it lacks at 0. */
typedef struct {
    tc_type type;
    uint32_t n_candidates, beamwidth, first, last, complete, n_partitions;
} tc_ctc_job;

bool tc_ctc_build_rank(const tc_case *c, const tc_ctc_job *job, tc_program *program, tc_error *err);
bool tc_ctc_build_reduce(const tc_case *c, const tc_ctc_job *job, tc_program *program,
                         tc_error *err);
bool tc_ctc_build_top_k(const tc_case *c, const tc_ctc_job *job, tc_program *program,
                        tc_error *err);

/* These find the job in the program's context. */
bool tc_ctc_rank_reference(const tc_case *c, tc_program *program, tc_error *why);
bool tc_ctc_reduce_reference(const tc_case *c, tc_program *program, tc_error *why);
bool tc_ctc_top_k_reference(const tc_case *c, tc_program *program, tc_error *why);

#endif
