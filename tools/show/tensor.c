/* Finds the tensor's values in a record, and writes them in the form that was asked for. */
#include "tools/show/tensor.h"

#include "engine/codelet/expression.h"
#include "engine/spec/npy.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "engine/support/suggest.h"
#include "engine/trace/pages.h"
#include "tools/show/show.h"
#include "tools/wording/record.h"
#include "tools/wording/rerun.h"

bool tc_show_check_tensor_options(const tc_args *args, tc_error *err)
{
    static const char *const options[] = {"--raw", "--npy", "--step"};
    for (size_t i = 0; i < TC_COUNT(options); i++)
        if (tc_args_has(args, options[i]) && !tc_args_has(args, "--tensor"))
            return tc_fail(err, TC_NOWHERE, "%s needs --tensor NAME", options[i]);
    return !tc_args_has(args, "--raw") || !tc_args_has(args, "--npy") ||
           tc_fail(err, TC_NOWHERE, "give either --raw or --npy, not both");
}

bool tc_show_fail_as_not_kept(const tc_args *args, const tc_run *run, const tc_record *record,
                              const char *reason, tc_error *err)
{
    tc_text command = {0};
    tc_rerun_command(&command, args->argv[0], tc_run_manifest(run), record);
    tc_fail(err, TC_IN_FILE(tc_run_folder(run)), "%s; this does:\n  %s --trace-level full", reason,
            tc_text_string(&command));
    tc_text_free(&command);
    return false;
}

static bool fail_as_not_whole(const tc_args *args, const tc_run *run, const tc_record *record,
                              const char *name, tc_error *err)
{
    const tc_record_tensor *tensor = tc_record_find_tensor(record, name);
    if (tensor && tensor->role == TC_ROLE_SCRATCH && !record->outcome.has_pages)
        return tc_fail(err, TC_IN_FILE(tc_run_folder(run)),
                       "'%s' is scratch, whose values no trace keeps; to see those of a tensor of "
                       "your own, give it the role out",
                       name);
    tc_phrase reason = {""};
    tc_phrase_add(&reason, "the trace does not keep all of '%s'", name);
    return tc_show_fail_as_not_kept(args, run, record, reason.text, err);
}

/* A forgotten file name makes the next word, perhaps a spec, the file's. */
static bool check_target(const char *path, tc_error *err)
{
    struct stat info;
    return tc_file_is_stream(path) || stat(path, &info) != 0 || info.st_size == 0 ||
           tc_file_head_matches(path, (const char *[]){TC_NPY_MAGIC "*"}, 1) ||
           tc_fail(err, TC_IN_FILE(path),
                   "this exists and is not a .npy file, so it will not be replaced; put the new "
                   "file's name after the option, as in --npy x.npy");
}

/* Rows of one length make a matrix, and others a flat array. */
static void put_npy_header(tc_text *out, const tc_record_tensor *tensor)
{
    bool is_matrix = tensor->has_rows && tensor->n_blocks > 0 &&
                     tensor->n_elems == tensor->n_blocks * tensor->blocks->n_elems;
    for (size_t i = 1; is_matrix && i < tensor->n_blocks; i++)
        is_matrix = tensor->blocks[i].n_elems == tensor->blocks->n_elems;
    if (is_matrix)
        tc_npy_put_header(out, tensor->type, 2,
                          (uint64_t[]){tensor->n_blocks, tensor->blocks->n_elems});
    else if (tensor->has_rows)
        tc_npy_put_header(out, tensor->type, 1, &tensor->n_elems);
    else
        tc_npy_put_header(out, tensor->type, tensor->rank, tensor->shape);
}

static bool write_npy(const char *path, const tc_record_tensor *tensor, const void *bytes,
                      tc_error *err)
{
    tc_text file = {0};
    put_npy_header(&file, tensor);
    tc_text_append(&file, bytes, tc_record_tensor_bytes(tensor));
    const bool ok = file.failed ? tc_fail_memory(err)
                                : check_target(path, err) &&
                                      tc_file_replace(path, file.bytes, file.length, err);
    tc_text_free(&file);
    return ok;
}

static bool read_step(const char *text, const tc_record *record, size_t *step, tc_error *err)
{
    const size_t n_steps = record->outcome.n_steps;
    int64_t number;
    if (n_steps == 0)
        return tc_fail(err, TC_NOWHERE, "the case ran no steps here, so leave out --step");
    if (tc_expression_evaluate(text, &number) || number < 0 || (uint64_t)number >= n_steps)
        return tc_fail(err, TC_NOWHERE, "--step cannot be '%.40s'; the case ran the steps 0 to %zu",
                       text, n_steps - 1);
    *step = (size_t)number;
    return record->outcome.has_pages || *step == n_steps - 1 ||
           tc_fail(err, TC_NOWHERE,
                   "only a `program` keeps its tensors step by step; leave out --step for the "
                   "values at the end");
}

static bool fail_unknown(const tc_record *record, const char *name, tc_error *err)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, name);
    for (size_t i = 0; i < record->n_tensors; i++)
        tc_suggest_offer(&suggest, record->tensors[i].name);
    return tc_fail(err, TC_NOWHERE, "the case has no tensor '%s'; %s", name,
                   record->n_tensors ? tc_suggest_hint(&suggest) : "it did not run");
}

bool tc_show_one_tensor(const tc_args *args, const tc_run *run, const tc_record *record,
                        const char *name, tc_error *err)
{
    const char *step_text = tc_args_value(args, "--step"), *npy = tc_args_value(args, "--npy");
    const tc_record_tensor *found = tc_record_find_tensor(record, name);
    size_t step = record->outcome.n_steps - 1;
    if (!found)
        return fail_unknown(record, name, err);
    if (step_text && !read_step(step_text, record, &step, err))
        return false;
    tc_record_tensor tensor = *found;
    if (record->outcome.has_pages && (step_text || tensor.role == TC_ROLE_SCRATCH) &&
        !tc_record_tensor_after(record, found, step, args->arena, &tensor))
        return args->arena->failed ? tc_fail_memory(err)
                                   : fail_as_not_whole(args, run, record, name, err);
    if (!npy && !tc_args_has(args, "--raw")) {
        if (step_text)
            tc_print(stdout, "After %s:\n",
                     tc_phrase_origin(record, (tc_origin){(int64_t)step, -1, -1}).text);
        else
            tensor.n_guards = found->n_guards;
        tc_show_tensor(stdout, &tensor);
        return true;
    }
    const void *bytes = tensor.n_elems ? (const void *)tc_record_last_values(&tensor)->whole : "";
    if (!bytes)
        return fail_as_not_whole(args, run, record, name, err);
    if (npy)
        return write_npy(npy, &tensor, bytes, err);
    fwrite(bytes, 1, tc_record_tensor_bytes(&tensor), stdout);
    return true;
}
