/* The XML goes to a temporary file first, where each element's counts can be filled in. */
#include "tools/report/junit.h"

#include "engine/support/escape.h"
#include "tools/report/common_axes.h"
#include "tools/report/ordered.h"
#include "tools/wording/findings.h"
#include "tools/wording/run_state.h"

#include <inttypes.h>

/* An element's counts come before its content, so they are filled in afterwards, in a draft. */
enum { COUNTS_WIDTH = 72 };

typedef struct {
    long offset;
    uint64_t n_by_status[TC_SKIP + 1], n_errors;
} element_counts;

typedef struct {
    const tc_run *run;
    FILE *draft;
    bool folds;
    tc_text test; /* "suite/test" of the last case, escaped */
    tc_text scratch;
    uint64_t n_folded;
    element_counts suite, all;
} junit_writer;

static void put_part(tc_text *out, const char *text, size_t length, tc_text *scratch)
{
    tc_text_truncate(scratch, 0);
    tc_text_append(scratch, text, length);
    tc_escape_xml(out, tc_text_string(scratch));
}

static void put_findings(tc_text *out, junit_writer *w, const tc_record *record)
{
    tc_text_truncate(&w->scratch, 0);
    tc_findings_text(&w->scratch, "", "tilecheck", w->run, record);
    tc_escape_xml(out, tc_text_string(&w->scratch));
}

static void put_outcome(tc_text *out, junit_writer *w, const tc_record *record)
{
    if (record->status == TC_PASS) {
        tc_text_puts(out, "<system-out>");
        put_findings(out, w, record);
        tc_text_puts(out, "</system-out>");
        return;
    }
    const tc_finding *first = record->findings;
    while (first->is_note && first + 1 < record->findings + record->n_findings)
        first++;
    const char *element = record->status == TC_SKIP ? "skipped" : "failure";
    tc_text_printf(out, "<%s message=\"", element);
    tc_escape_xml(out, first->message);
    if (record->status == TC_SKIP) {
        tc_text_puts(out, "\"/>");
        return;
    }
    tc_text_printf(out, "\" type=\"%s\">", tc_kinds[first->kind].name);
    put_findings(out, w, record);
    tc_text_puts(out, "</failure>");
}

/* The status as a digit, "suite/test", a NUL, and the element unless it is folded. */
static void render(tc_text *out, const tc_entry_summary *entry, const tc_record *record,
                   void *context)
{
    junit_writer *w = context;
    const size_t test_length = tc_id_test_length(entry->id);
    tc_text_printf(out, "%d", (int)entry->status);
    put_part(out, entry->id, test_length, &w->scratch);
    tc_text_append(out, "", 1);
    if (w->folds && entry->status == TC_PASS)
        return;
    tc_text_puts(out, "<testcase classname=\"");
    put_part(out, entry->id, test_length, &w->scratch);
    tc_text_puts(out, "\" name=\"");
    tc_escape_xml(out, entry->id);
    tc_text_puts(out, "\">");
    if (record && record->n_findings)
        put_outcome(out, w, record);
    tc_text_puts(out, "</testcase>\n");
}

static void open_counts(junit_writer *w, element_counts *of)
{
    *of = (element_counts){.offset = ftell(w->draft)};
    fprintf(w->draft, "%*s>\n", COUNTS_WIDTH, "");
}

static void close_counts(junit_writer *w, const element_counts *of, const char *element)
{
    const uint64_t *n = of->n_by_status;
    fseek(w->draft, of->offset, SEEK_SET);
    fprintf(w->draft, " tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64 "\"",
            n[TC_PASS] + n[TC_FAIL] + n[TC_SKIP] + of->n_errors, n[TC_FAIL], of->n_errors);
    if (of == &w->suite) /* the schema gives the root no such count */
        fprintf(w->draft, " skipped=\"%" PRIu64 "\"", n[TC_SKIP]);
    fseek(w->draft, 0, SEEK_END);
    fprintf(w->draft, "</%s>\n", element);
}

static void count(junit_writer *w, tc_status status)
{
    w->suite.n_by_status[status]++;
    w->all.n_by_status[status]++;
}

/* Writes the manifest's value between two texts, if it has one. */
static void put_recorded(junit_writer *w, const char *before, const char *key, const char *after)
{
    const char *value = tc_manifest_get(tc_run_manifest(w->run), key);
    if (!value)
        return;
    tc_text_truncate(&w->scratch, 0);
    tc_escape_xml(&w->scratch, value);
    fprintf(w->draft, "%s%s%s", before, tc_text_string(&w->scratch), after);
}

/* CI servers pool the suites of several files, so each suite says how little it covers. */
static void open_suite(junit_writer *w, const char *name, size_t length)
{
    const tc_manifest *manifest = tc_run_manifest(w->run);
    fprintf(w->draft, "<testsuite name=\"%.*s\"", (int)length, name);
    put_recorded(w, " timestamp=\"", TC_MANIFEST_KEY_STARTED, "\"");
    open_counts(w, &w->suite);
    if (!tc_manifest_get(manifest, TC_MANIFEST_KEY_SHARD) &&
        !tc_manifest_get(manifest, TC_MANIFEST_KEY_EXTERNAL) &&
        !tc_manifest_get(manifest, TC_MANIFEST_KEY_REVISION))
        return;
    fputs("<properties>", w->draft);
    put_recorded(w, "<property name=\"shard\" value=\"", TC_MANIFEST_KEY_SHARD, "\"/>");
    put_recorded(w, "<property name=\"external\" value=\"", TC_MANIFEST_KEY_EXTERNAL, "\"/>");
    put_recorded(w, "<property name=\"commit\" value=\"", TC_MANIFEST_KEY_REVISION, "\"/>");
    put_recorded(w, "<property name=\"uncommitted\" value=\"", TC_MANIFEST_KEY_UNCOMMITTED, "\"/>");
    fputs("</properties>\n", w->draft);
}

/* `next` is "" after the last case. */
static void move_to_test(junit_writer *w, const char *next)
{
    const char *last = tc_text_string(&w->test);
    if (w->n_folded) {
        fprintf(w->draft, "<testcase classname=\"%s\" name=\"%s (%" PRIu64 " passed)\"/>\n", last,
                last, w->n_folded);
        count(w, TC_PASS);
        w->n_folded = 0;
    }
    const size_t suite_length = strcspn(next, "/");
    if (strncmp(last, next, suite_length + 1) != 0) {
        if (*last)
            close_counts(w, &w->suite, "testsuite");
        if (*next)
            open_suite(w, next, suite_length);
    }
    tc_text_truncate(&w->test, 0);
    tc_text_puts(&w->test, next);
}

static void emit(const char *rendered, size_t length, void *context)
{
    junit_writer *w = context;
    const char *test = rendered + 1, *element = test + strlen(test) + 1;
    if (strcmp(test, tc_text_string(&w->test)) != 0)
        move_to_test(w, test);
    if (element == rendered + length) {
        w->n_folded++;
        return;
    }
    count(w, (tc_status)(rendered[0] - '0'));
    fputs(element, w->draft);
}

static void put_unfinished(junit_writer *w)
{
    tc_text why = {0};
    tc_unfinished_text(&why, w->run);
    open_suite(w, "tilecheck", strlen("tilecheck"));
    tc_text_truncate(&w->scratch, 0);
    tc_escape_xml(&w->scratch, tc_text_string(&why));
    w->scratch.failed |= why.failed;
    tc_text_free(&why);
    fprintf(w->draft,
            "<testcase classname=\"tilecheck\" name=\"the whole run\"><error message=\"the run "
            "is unfinished, so cases are missing here\">%s</error></testcase>\n",
            tc_text_string(&w->scratch));
    w->suite.n_errors++;
    w->all.n_errors++;
    close_counts(w, &w->suite, "testsuite");
}

static bool write_draft(junit_writer *w, tc_run *run, tc_error *err)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tilecheck", w->draft);
    put_recorded(w, " (shard ", TC_MANIFEST_KEY_SHARD, ")");
    fputc('"', w->draft);
    open_counts(w, &w->all);
    if (!tc_ordered_each(run, &(tc_ordered_walk){render, emit, .context = w}, err))
        return false;
    move_to_test(w, "");
    if (!tc_run_is_finished(run))
        put_unfinished(w);
    close_counts(w, &w->all, "testsuites");
    return !(w->test.failed || w->scratch.failed) || tc_fail_memory(err);
}

bool tc_junit_write(tc_run *run, FILE *out, tc_error *err)
{
    junit_writer w = {
        .run = run, .draft = tmpfile(), .folds = tc_run_count(run) > TC_JUNIT_UNFOLDED_MAX};
    if (!w.draft)
        return tc_fail_errno(err, P_tmpdir, "create a temporary file");
    bool ok = write_draft(&w, run, err);
    char buffer[BUFSIZ];
    fseek(w.draft, 0, SEEK_SET);
    for (size_t n_read; ok && (n_read = fread(buffer, 1, sizeof buffer, w.draft));)
        fwrite(buffer, 1, n_read, out);
    ok = ok && (!ferror(w.draft) || tc_fail_errno(err, P_tmpdir, "write a temporary file"));
    fclose(w.draft);
    tc_text_free(&w.test);
    tc_text_free(&w.scratch);
    return ok;
}
