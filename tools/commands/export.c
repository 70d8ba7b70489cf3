/* The `export` command writes a run's initial buffers. A trace keeps neither large tensors nor
 * every piece, so the cases are built again from the run's specs, and their inputs are checked
 * against its hashes. */
#include "engine/batch/provenance.h"
#include "engine/codelet/nonce.h"
#include "engine/numeric/simd.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "engine/support/pattern.h"
#include "engine/trace/run.h"
#include "tools/external/buffers.h"
#include "tools/external/folder.h"
#include "tools/external/layout.h"
#include "tools/external/manifest.h"
#include "tools/run/console.h"
#include "tools/run/request.h"
#include "tools/show/pick.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    uint64_t ordinal;
    bool has_hash;
    tc_hash inputs;
} wanted_case;

typedef struct {
    const char *root;
    tc_run *run;
    tc_specs *specs;
    size_t n_patterns;
    const tc_pattern *patterns;
    tc_text wanted; /* of wanted_case */
    tc_arena scratch;
    tc_atomic_file manifest;
    tc_text unwritten; /* on its way to the manifest */
    tc_json json;
    uint64_t n_exported, n_left_out, n_pieces_of_case;
    uint32_t nonce; /* the run's */
    bool has_used_nonce;
} exporter;

static bool fail_changed(const exporter *e, const char *id, const char *how, tc_error *err)
{
    return tc_fail(err, TC_IN_FILE(tc_run_folder(e->run)),
                   "the specs have changed since this run: %s %s; run them again, and export that",
                   id, how);
}

static bool want(const tc_entry_summary *entry, void *context, tc_error *err)
{
    exporter *e = context;
    if (!tc_patterns_select(e->patterns, e->n_patterns, entry->id))
        return true;
    wanted_case wanted = {.has_hash = entry->has_hashes, .inputs = entry->hashes.inputs};
    tc_arena_reset(&e->scratch);
    tc_case c;
    if (!tc_specs_find(e->specs, entry->id, &e->scratch, &wanted.ordinal) ||
        tc_specs_case(e->specs, wanted.ordinal, &e->scratch, &c) == TC_SLOT_NO_KERNEL)
        return fail_changed(e, entry->id, "is gone", err);
    tc_text_append(&e->wanted, &wanted, sizeof wanted);
    return !e->wanted.failed || tc_fail_memory(err);
}

static int compare_ordinals(const void *left, const void *right)
{
    const wanted_case *a = left, *b = right;
    return (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
}

static bool select_cases(exporter *e, const tc_args *args, tc_error *err)
{
    if (!tc_pick_patterns(args, e->run, &e->patterns, &e->n_patterns, err) ||
        !tc_run_each(e->run, want, e, err))
        return false;
    if (!e->wanted.length)
        return tc_fail(err, TC_IN_FILE(tc_run_folder(e->run)), "no case of the run is selected");
    qsort(e->wanted.bytes, e->wanted.length / sizeof(wanted_case), sizeof(wanted_case),
          compare_ordinals);
    return true;
}

static bool flush(exporter *e, tc_error *err)
{
    fputs(tc_text_string(&e->unwritten), e->manifest.stream);
    tc_text_truncate(&e->unwritten, 0);
    return !e->unwritten.failed || tc_fail_memory(err);
}

static bool export_piece(const tc_case *c, uint64_t piece, tc_machine *machine, void *context,
                         tc_error *err)
{
    exporter *e = context;
    const tc_program *program = tc_machine_program(machine);
    const char *folder = tc_layout_folder(c->id, piece, program->arena);
    if (!folder)
        return tc_fail_memory(err);
    tc_export_add_piece(&e->json, program, piece, e->n_pieces_of_case++ == 0, folder);
    return flush(e, err) && tc_buffers_write(machine, e->root, folder, err);
}

static bool export_case(exporter *e, tc_judge *judge, const wanted_case *wanted, tc_error *err)
{
    tc_case c;
    tc_record record;
    tc_arena_reset(&e->scratch);
    if (tc_specs_case(e->specs, wanted->ordinal, &e->scratch, &c) != TC_SLOT_CASE)
        return tc_fail_memory(err);
    e->n_pieces_of_case = 0;
    c.run_nonce = e->nonce;
    if (!tc_judge_case(judge, &c, (tc_golden_view){0}, &record, err))
        return false;
    if (!e->n_pieces_of_case) {
        e->n_left_out++;
        return true;
    }
    if (wanted->has_hash && !tc_hash_equal(wanted->inputs, record.hashes.inputs))
        return fail_changed(e, c.id, "has other inputs", err);
    e->n_exported++;
    e->has_used_nonce |= tc_case_takes_run_nonce(&c);
    tc_export_close_case(&e->json, &record);
    return true;
}

static bool write_export(exporter *e, tc_arena *arena, tc_error *err)
{
    const int lock = tc_export_folder_take(e->root, err);
    if (lock < 0)
        return false;
    const char *path = tc_arena_printf(arena, "%s/" TC_EXPORT_MANIFEST, e->root);
    tc_judge *judge = tc_judge_new(
        &(tc_judge_options){.omits_users_reference = true, .execute = export_piece, .context = e});
    bool ok = ((path && judge) || tc_fail_memory(err)) && tc_atomic_open(&e->manifest, path, err);
    e->json = (tc_json){.text = &e->unwritten};
    tc_export_open(&e->json);
    const wanted_case *wanted = (const void *)e->wanted.bytes;
    for (size_t i = 0; ok && i < e->wanted.length / sizeof *wanted; i++)
        ok = export_case(e, judge, &wanted[i], err);
    if (ok)
        tc_export_close(&e->json);
    ok = ok && flush(e, err) && tc_atomic_commit(&e->manifest, err);
    tc_atomic_abandon(&e->manifest);
    tc_judge_free(judge);
    tc_export_folder_release(e->root, lock);
    return ok;
}

static int load_specs(exporter *e, const tc_args *args)
{
    const tc_manifest *manifest = tc_run_manifest(e->run);
    tc_batch_options options = {.specs.codelets = args->codelets};
    tc_spec_options *specs = &options.specs;
    specs->paths =
        tc_provenance_values(manifest, TC_MANIFEST_KEY_SPEC, args->arena, &specs->n_paths);
    specs->sets = tc_provenance_values(manifest, TC_MANIFEST_KEY_SET, args->arena, &specs->n_sets);
    if (tc_manifest_get(manifest, TC_MANIFEST_KEY_TRY))
        specs->try_words =
            tc_provenance_values(manifest, TC_MANIFEST_KEY_TRY, args->arena, &specs->n_try_words);
    tc_batch_result loaded;
    const int status = tc_console_batch(tc_batch_load, &options, &loaded);
    e->specs = loaded.specs;
    loaded.specs = NULL;
    tc_batch_result_free(&loaded);
    if (status != TC_EXIT_OK)
        fputs("tilecheck: export reads the run's specs, from the folder where it was made\n",
              stderr);
    return status;
}

static int export_run(exporter *e, const tc_args *args)
{
    tc_error err;
    if (!tc_simd_select(&err) || !tc_export_folder_check(e->root, &err))
        return tc_command_fail(&err);
    e->run = tc_run_open(args->operands[0], &err);
    if (!e->run)
        return tc_command_fail(&err);
    tc_nonce_recall(tc_run_manifest(e->run), &e->nonce);
    const int status = load_specs(e, args);
    if (status != TC_EXIT_OK)
        return status;
    if (!select_cases(e, args, &err) || !write_export(e, args->arena, &err))
        return tc_command_fail(&err);
    tc_print(stdout, "exported %" PRIu64 " case%s to %s\n", e->n_exported, tc_plural(e->n_exported),
             e->root);
    if (e->n_left_out)
        printf("left out %" PRIu64 ": skipped, too large for a tile, or testing the model\n",
               e->n_left_out);
    if (e->has_used_nonce)
        printf("to judge their results, add " TC_NONCE_OPTION " " TC_NONCE_FORMAT "\n", e->nonce);
    if (tc_run_is_finished(e->run))
        return TC_EXIT_OK;
    fputs("tilecheck: the run is unfinished, so the export lacks its other cases\n", stderr);
    return TC_EXIT_UNFINISHED;
}

static int export(const tc_args *args)
{
    exporter e = {.root = args->operands[1]};
    const int status = export_run(&e, args);
    tc_text_free(&e.unwritten);
    tc_text_free(&e.wanted);
    tc_arena_free(&e.scratch);
    tc_specs_free(e.specs);
    tc_run_close(e.run);
    return status;
}

static const tc_option options[] = {TC_OPTION_PATTERN, {0}};

const tc_command tc_command_export = {
    .name = "export",
    .operands = "RUN DIR",
    .summary = "write each case's initial buffers, to run them elsewhere",
    .details = "DIR gets manifest.json and, for each tensor, a raw file with its guards. Put each "
               "final buffer where the manifest says, and judge them with `run --results DIR`. "
               "The run's specs must be as they were. docs/external.md gives the layout.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {options},
    .run = export,
};
