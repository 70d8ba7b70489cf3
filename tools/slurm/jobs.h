/* Sends a batch to Slurm: a job array with a task for each shard, and a job that merges them. */
#ifndef TC_SLURM_JOBS_H
#define TC_SLURM_JOBS_H

#include "tools/slurm/sbatch_args.h"

#define TC_SHARDS_ENDING ".shards" /* beside the run: shards, their logs and the job scripts */

typedef struct {
    const char *out, *shards; /* folders; the second exists */
    uint32_t n_shards;
    const char *run_words;   /* the operands and options of `run`, quoted for a shell */
    const char *merge_words; /* the same for `merge` */
    const char *n_runners;   /* NULL: the cores that Slurm grants */
    tc_sbatch_args sbatch;
    bool waits; /* until the merge job has ended */
} tc_slurm_batch;

bool tc_slurm_submit(const tc_slurm_batch *batch, tc_arena *arena, tc_error *err);

#endif
