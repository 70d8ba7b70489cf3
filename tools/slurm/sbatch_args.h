/* Sorts a user's arguments to sbatch into those for both jobs, and the array's own. */
#ifndef TC_SLURM_SBATCH_ARGS_H
#define TC_SLURM_SBATCH_ARGS_H

#include "engine/support/arena.h"
#include "engine/support/error.h"

typedef struct {
    size_t n_words;
    const char **words; /* all but --array */
    const char *limit;  /* on the tasks that run at once: "%8", or "" */
} tc_sbatch_args;

/* Also takes SBATCH_ARRAY_INX out of the environment, where it would make the merge an array. */
bool tc_sbatch_args_read(tc_sbatch_args *sorted, const char *const *words, size_t n_words,
                         uint32_t n_shards, tc_arena *arena, tc_error *err);

#endif
