#include "tests/fuzz/fuzz.h"

#include "engine/codelet/case.h"
#include "engine/codelet/vet.h"
#include "engine/diff/compare.h"
#include "engine/host/launch.h"
#include "engine/judge/judge.h"
#include "engine/support/file.h"
#include "tools/cli/registry.h"
#include "tools/diff/summary.h"
#include "tools/report/json_lines.h"
#include "tools/report/junit.h"
#include "tools/report/perfetto.h"
#include "tools/report/run_page.h"
#include "tools/report/summary.h"
#include "tools/show/show.h"
#include "tools/wording/change.h"

#include <assert.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { CASES_RUN = 4, CASE_BYTES_MAX = 1 << 16, CASE_BLOCKS_MAX = 256 };

static char folder_path[PATH_MAX];

static void remove_folder(void)
{
    tc_file_remove_tree(folder_path, NULL);
}

void fuzz_enter_folder(void)
{
    if (folder_path[0])
        return;
    snprintf(folder_path, sizeof folder_path, P_tmpdir "/tilecheck-fuzz-XXXXXX");
    if (!mkdtemp(folder_path) || chdir(folder_path) != 0)
        abort();
    atexit(remove_folder);
}

void fuzz_write(const char *name, const void *bytes, size_t size)
{
    fuzz_enter_folder();
    unlink(name);
    FILE *file = fopen(name, "w");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static ssize_t refuse_controls(void *cookie, const char *bytes, size_t size)
{
    (void)cookie;
    for (size_t i = 0; i < size; i++)
        assert((uint8_t)bytes[i] >= ' ' || bytes[i] == '\n' || bytes[i] == '\t');
    return (ssize_t)size;
}

FILE *fuzz_sink(void)
{
    static FILE *sink;
    if (!sink) {
        sink = fopencookie(NULL, "w", (cookie_io_functions_t){.write = refuse_controls});
        setbuf(sink, NULL);
    }
    return sink;
}

static void report(const tc_error *error, void *context)
{
    (void)context;
    assert(error->msg[0]);
    tc_error_print(error, fuzz_sink());
}

static bool is_small(const tc_case *c, tc_arena *arena)
{
    uint64_t first, end, n_bytes = 0, n_blocks = 0;
    tc_case_pieces(c, &first, &end);
    tc_findings findings;
    tc_findings_start(&findings, arena);
    tc_program program;
    tc_error err;
    if (end - first != 1 || tc_case_build(c, first, arena, &findings, &program, &err) != TC_CASE_OK)
        return false;
    for (size_t i = 0; i < program.n_tensors; i++) {
        n_bytes += tc_tensor_bytes(program.tensors[i]);
        n_blocks += program.tensors[i]->n_blocks;
    }
    return n_bytes <= CASE_BYTES_MAX && n_blocks + program.n_steps <= CASE_BLOCKS_MAX;
}

/* The model takes SIGALRM as a case's timeout, but here it is libFuzzer's watch for hangs. */
static tc_judge *new_judge(void)
{
    struct sigaction watch;
    sigaction(SIGALRM, NULL, &watch);
    tc_launch_prepare();
    sigaction(SIGALRM, &watch, NULL);
    return tc_judge_new(&(tc_judge_options){0});
}

static void run_case(const tc_specs *specs, uint64_t ordinal, tc_arena *arena)
{
    /* Whatever a spec asks for, a built-in kernel breaks none of these rules. */
    const uint32_t kernel_faults = TC_KIND_BIT(TC_OUT_OF_BOUNDS_READ) |
                                   TC_KIND_BIT(TC_OUT_OF_BOUNDS_WRITE) |
                                   TC_KIND_BIT(TC_MISALIGNED) | TC_KIND_BIT(TC_WORKER_RACE);
    static tc_judge *judge;
    judge = judge ? judge : new_judge();
    tc_case c;
    tc_error err;
    tc_record record;
    uint64_t found;
    if (tc_specs_case(specs, ordinal, arena, &c) != TC_SLOT_CASE)
        return;
    assert(tc_specs_find(specs, c.id, arena, &found) && found == ordinal);
    if (c.common[TC_COMMON_SOURCE].is_set || tc_case_vet(&c, arena, &err) != TC_CASE_OK ||
        !is_small(&c, arena))
        return;
    assert(tc_judge_case(judge, &c, (tc_golden_view){0}, &record, &err) &&
           !tc_judge_is_tainted(judge));
    assert(!(tc_findings_kinds(record.findings, record.n_findings) & kernel_faults));
}

void fuzz_run_spec(const char *path)
{
    tc_specs *specs = tc_specs_load(&(tc_spec_options){
        .codelets = tc_registry_codelets(), .paths = &path, .n_paths = 1, .report = report});
    tc_arena arena = {0};
    for (uint64_t i = 0; specs && i < TC_MIN(tc_specs_n_ordinals(specs), CASES_RUN); i++)
        run_case(specs, i, &arena);
    tc_arena_free(&arena);
    tc_specs_free(specs);
}

static bool show_case(const tc_entry_summary *entry, void *run, tc_error *err)
{
    /* The last sound record serves as the other side of a diff. */
    static tc_arena arenas[2];
    static tc_record records[2];
    static unsigned turn;
    tc_record *record = &records[turn], *rival = &records[!turn];
    tc_arena_reset(&arenas[turn]);
    if (!tc_run_read(run, entry->position, &arenas[turn], record, err))
        return false;
    tc_show_trace(fuzz_sink(), record, true);
    tc_show_buffers(fuzz_sink(), record);
    tc_show_cycles(fuzz_sink(), record);
    tc_show_memory(fuzz_sink(), record);
    tc_show_lines(fuzz_sink(), record, err);
    tc_show_instructions(fuzz_sink(), record);
    tc_perfetto_write(record, "/dev/null", err);
    tc_changes changes;
    tc_changes_start(&changes, 0, &arenas[turn]);
    tc_compare_records(rival->id ? rival : record, record, TC_CYCLE_THRESHOLD, &changes);
    for (size_t i = 0; i < changes.n_items; i++)
        tc_change_in_words(&changes, &changes.items[i]);
    turn = !turn;
    records[turn].id = NULL;
    return true;
}

void fuzz_read_run(const char *folder)
{
    tc_error err;
    tc_tally tally = {.run = tc_run_open(folder, &err)};
    if (!tally.run)
        return;
    bool is_found;
    uint64_t position;
    tc_run_find(tally.run, "try/cast", &is_found, &position, &err);
    if (tc_tally_count(&tally, &err))
        tc_summary_print(fuzz_sink(), &tally, "tilecheck", NULL, &err);
    tc_run_each(tally.run, show_case, tally.run, &err);
    tc_json_lines_write(tally.run, fuzz_sink(), &err);
    tc_junit_write(tally.run, fuzz_sink(), &err);
    tc_run_page_write(tally.run, fuzz_sink(), &err);
    tc_run_close(tally.run);
    tc_tally_free(&tally);
}
