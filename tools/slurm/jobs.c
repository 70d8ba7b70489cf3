/* Writes the two job scripts beside the shards, and hands them to sbatch. */
#include "tools/slurm/jobs.h"

#include "engine/support/embed.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "engine/support/process.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TC_EMBED(task_script, "tools/slurm/task.sh");

#define SCRIPT_HEAD "#!/bin/sh\n#SBATCH --job-name=tilecheck"

#define REFUSED_ARRAY "Invalid job array specification"

enum { OWN_ARGS_MAX = 8 };

typedef struct {
    unsigned long id;    /* 0 if sbatch did not accept it */
    const char *cluster; /* NULL unless sbatch named one */
} slurm_job;

typedef struct {
    const tc_slurm_batch *batch;
    tc_arena *arena;
    char tool[PATH_MAX], workspace[PATH_MAX], shards[PATH_MAX];
} submission;

static void put_word(tc_text *script, const char *before, const char *word)
{
    tc_text_puts(script, before);
    tc_escape_shell(script, word);
}

/* `directives` go on from the job's name. They are defaults, which the user's arguments to sbatch
 * override. */
static void start_script(const submission *s, const char *directives, tc_text *script)
{
    tc_text_printf(script, SCRIPT_HEAD "%s\n", directives);
    put_word(script, "cd ", s->workspace);
    put_word(script, " || exit 3\nshards=", s->batch->shards);
    tc_text_printf(script, "\nn_shards=%" PRIu32 "\n", s->batch->n_shards);
}

static void write_task_script(const submission *s, tc_text *script)
{
    start_script(s, " --requeue --signal=B:USR1@20", script);
    put_word(script, "runners=", s->batch->n_runners ? s->batch->n_runners : "");
    put_word(script, "\nset -- ", s->tool);
    tc_text_printf(script, " run%s\n\n%s", s->batch->run_words, task_script);
}

static void write_merge_script(const submission *s, tc_text *script)
{
    start_script(s, "-merge", script);
    tc_text_puts(script, "set --\nfor i in $(seq \"$n_shards\"); do set -- \"$@\" \"$shards/$i\"; "
                         "done\n");
    put_word(script, "exec ", s->tool);
    put_word(script, " merge --out=", s->batch->out);
    tc_text_printf(script, "%s -- \"$@\"\n", s->batch->merge_words);
}

static bool check_replaceable(const char *path, tc_error *err)
{
    return access(path, F_OK) != 0 ||
           tc_file_head_matches(path, &(const char *){SCRIPT_HEAD "*"}, 1) ||
           tc_fail(err, TC_IN_FILE(path),
                   "this file exists and is not a job script of tilecheck's, so it will not be "
                   "replaced; move it, or name another --out");
}

static const char *save_script(const submission *s, const char *name,
                               void (*write_script)(const submission *, tc_text *), tc_error *err)
{
    tc_text script = {0};
    write_script(s, &script);
    const char *path = tc_arena_printf(s->arena, "%s/%s", s->shards, name);
    bool ok = path && !script.failed ? check_replaceable(path, err) &&
                                           tc_file_replace(path, script.bytes, script.length, err)
                                     : tc_fail_memory(err);
    tc_text_free(&script);
    return ok ? path : NULL;
}

/* To sbatch, a % in the folder's name would start a pattern. */
static const char *output_option(const submission *s, const char *log_pattern)
{
    char folder[2 * PATH_MAX], *end = folder;
    for (const char *at = s->shards; *at; at++) {
        *end++ = *at;
        if (*at == '%')
            *end++ = '%';
    }
    return tc_arena_printf(s->arena, "--output=%.*s/%s", (int)(end - folder), folder, log_pattern);
}

/* --parsable prints "ID" or "ID;CLUSTER" on a line of its own, perhaps among warnings. */
static slurm_job find_job(const char *output, tc_arena *arena)
{
    for (const char *line = output; *line; line += strspn(line, "\n")) {
        const char *after = line + strspn(line, "0123456789");
        if (after > line && strchr(";\n", *after))
            return (slurm_job){
                strtoul(line, NULL, 10),
                *after == ';' ? tc_arena_string(arena, after + 1, strcspn(after + 1, "\n")) : NULL};
        line += strcspn(line, "\n");
    }
    return (slurm_job){0};
}

static void fail_refused(const submission *s, int status, const tc_text *output, tc_error *err)
{
    const char *said = tc_text_string(output);
    if (strstr(said, REFUSED_ARRAY))
        tc_fail(err, TC_NOWHERE,
                "Slurm refused an array of %" PRIu32 " tasks (\"" REFUSED_ARRAY
                "\"). --shards must "
                "be below the cluster's MaxArraySize, which `scontrol show config` gives. Use "
                "fewer shards, and give each more cores with `-- -c N`",
                s->batch->n_shards);
    else
        tc_fail(err, TC_NOWHERE, "sbatch did not accept the job (status %d):\n%.*s", status,
                (int)output->length - (output->length > 0), said);
}

/* `own` comes last, so that the user's arguments cannot undo it. Under --wait sbatch's status is
 * the job's, so the id is what shows that the job was accepted. */
static slurm_job run_sbatch(const submission *s, const char *log_pattern, const char *const *own,
                            size_t n_own, tc_error *err)
{
    const tc_sbatch_args *users = &s->batch->sbatch;
    const char *output_to = output_option(s, log_pattern);
    const char **argv = TC_NEW(s->arena, const char *, users->n_words + OWN_ARGS_MAX + 1);
    if (s->arena->failed)
        return (slurm_job){.id = tc_fail_memory(err)};
    size_t n = 0;
    argv[n++] = "sbatch";
    argv[n++] = "--parsable";
    argv[n++] = "--open-mode=append";
    argv[n++] = output_to;
    for (size_t i = 0; i < users->n_words; i++)
        argv[n++] = users->words[i];
    for (size_t i = 0; i < n_own; i++)
        if (own[i])
            argv[n++] = own[i];

    tc_text output = {0};
    int status;
    slurm_job job = {0};
    if (tc_process_run(argv, &output, &status, err)) {
        job = find_job(tc_text_string(&output), s->arena);
        if (!job.id)
            fail_refused(s, status, &output, err);
    }
    tc_text_free(&output);
    return job;
}

static bool submit_jobs(const submission *s, const char *task, const char *merge, tc_error *err)
{
    const tc_slurm_batch *batch = s->batch;
    const char *tasks[] = {
        tc_arena_printf(s->arena, "--array=1-%" PRIu32 "%s", batch->n_shards, batch->sbatch.limit),
        task};
    const slurm_job array = run_sbatch(s, "%a.log", tasks, TC_COUNT(tasks), err);
    if (!array.id)
        return false;
    tc_print(stderr, "tilecheck: job array %lu%s%s runs %" PRIu32 " shard%s, with logs in %s\n",
             array.id, array.cluster ? " on cluster " : "", array.cluster ? array.cluster : "",
             batch->n_shards, tc_plural(batch->n_shards), batch->shards);

    /* afterany: the merge must run, and name the shard, even if a task fails. An id means something
     * only on its own cluster. */
    const char *after[] = {tc_arena_printf(s->arena, "--dependency=afterany:%lu", array.id),
                           array.cluster ? tc_arena_printf(s->arena, "--clusters=%s", array.cluster)
                                         : NULL,
                           batch->waits ? "--wait" : NULL, merge};
    const unsigned long merge_id = run_sbatch(s, "merge.log", after, TC_COUNT(after), err).id;
    if (!merge_id) {
        tc_error cause = *err;
        tc_fail(err, TC_NOWHERE, "job array %lu has no merge job; when it ends, run `sh %s`. %s",
                array.id, merge, cause.msg);
        err->is_system = true;
        return false;
    }
    if (!batch->waits)
        tc_print(stderr, "tilecheck: job %lu will merge them into %s\n", merge_id, batch->out);
    return true;
}

bool tc_slurm_submit(const tc_slurm_batch *batch, tc_arena *arena, tc_error *err)
{
    submission s = {.batch = batch, .arena = arena};
    if (!realpath("/proc/self/exe", s.tool))
        return tc_fail_errno(err, "/proc/self/exe", "find tilecheck itself");
    if (!realpath(".", s.workspace) || !realpath(batch->shards, s.shards))
        return tc_fail_errno(err, batch->shards, "find the folder");
    const char *task = save_script(&s, "task.sh", write_task_script, err);
    const char *merge = task ? save_script(&s, "merge.sh", write_merge_script, err) : NULL;
    return merge && submit_jobs(&s, task, merge, err);
}
