/* Finds --array in each of the spellings that sbatch accepts. */
#include "tools/slurm/sbatch_args.h"

#include "engine/support/escape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY_VARIABLE "SBATCH_ARRAY_INX"

/* Returns how many of the words are an --array option, which is 0, 1 or 2. */
static size_t take_array(const char *const *words, size_t n_words, const char **value)
{
    const char *word = words[0];
    size_t length = strcspn(word, "=");
    const bool is_long = length >= strlen("--ar") && strncmp(word, "--array", length) == 0;
    if (!is_long && strncmp(word, "-a", length = strlen("-a")) != 0)
        return 0;
    if (word[length]) {
        *value = word + length + is_long;
        return 1;
    }
    if (n_words < 2)
        return 0; /* sbatch will say what is missing */
    *value = words[1];
    return 2;
}

static bool read_limit(tc_sbatch_args *sorted, const char *array, uint32_t n_shards, tc_error *err)
{
    const char *limit = sorted->limit = strchrnul(array, '%');
    if (*limit && (limit[1 + strspn(limit + 1, "0123456789")] || !strtoul(limit + 1, NULL, 10)))
        return tc_fail(err, TC_NOWHERE,
                       "the limit in --array=%s must be a number above 0, as in --array=%%8",
                       array);
    char own[32];
    const int length = (int)(limit - array);
    const int own_length = snprintf(own, sizeof own, "1-%" PRIu32, n_shards);
    if (length && (length != own_length || memcmp(array, own, (size_t)length) != 0))
        tc_print(stderr,
                 "tilecheck: warning: the array has the tasks %s, one for each shard, and not "
                 "'%.*s'; give --array only a limit, as in --array=%%8\n",
                 own, length, array);
    return true;
}

bool tc_sbatch_args_read(tc_sbatch_args *sorted, const char *const *words, size_t n_words,
                         uint32_t n_shards, tc_arena *arena, tc_error *err)
{
    const char *inherited = getenv(ARRAY_VARIABLE);
    const char *array = tc_arena_printf(arena, "%s", inherited ? inherited : "");
    unsetenv(ARRAY_VARIABLE);
    *sorted = (tc_sbatch_args){.words = TC_NEW(arena, const char *, n_words)};
    if (arena->failed)
        return tc_fail_memory(err);
    for (size_t i = 0; i < n_words;) {
        const size_t n_taken = take_array(words + i, n_words - i, &array);
        if (n_taken == 0)
            sorted->words[sorted->n_words++] = words[i++];
        i += n_taken;
    }
    return read_limit(sorted, array, n_shards, err);
}
