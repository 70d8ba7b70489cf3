/* Adds lines at the end of the file, and parses it again to see that they have become its tests. */
#include "tools/search/saved_suite.h"

#include "engine/spec/limits.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "engine/support/lock.h"

#include <libgen.h>
#include <unistd.h>

enum { LOCK_PATIENCE_SECONDS = 60 };
#define TESTS (tc_suite_keys[TC_SUITE_TESTS].name)

typedef struct {
    const char *path;
    tc_text text;
    tc_arena arena;
    const tc_node *suite, *tests; /* of its last document; NULL if the file has none */
} saved_suite;

static bool parse(saved_suite *s, tc_error *err)
{
    tc_reporter reporter = tc_reporter_into(err);
    const tc_node *documents =
        tc_yaml_parse(s->path, tc_text_string(&s->text), s->text.length, &s->arena, &reporter);
    s->suite = documents && documents->n_items ? documents->items[documents->n_items - 1] : NULL;
    s->tests = tc_node_get(s->suite, TESTS);
    return documents && !reporter.n_errors;
}

static bool fail_unfit(const saved_suite *s, tc_error *err)
{
    return tc_fail(
        err, TC_IN_FILE(s->path),
        "tests can be saved only in a new file, or in a spec that ends with its list of "
        "'tests', each after a '-', and has no other key but 'suite'; name another file");
}

/* Any other key of the suite, such as `defaults`, could change what a saved test does. */
static bool read_suite(saved_suite *s, tc_error *err)
{
    if (access(s->path, F_OK) != 0)
        return true;
    if (!tc_file_read(s->path, TC_SPEC_BYTES_MAX, &s->text, err) || !parse(s, err))
        return false;
    const bool has_name = tc_node_get(s->suite, tc_suite_keys[TC_SUITE_NAME].name) != NULL;
    return !s->suite || (s->tests && s->suite->n_items == 1u + has_name) || fail_unfit(s, err);
}

static bool has_test(const saved_suite *s, const char *name)
{
    for (size_t i = 0; s->tests && i < s->tests->n_items; i++) {
        const tc_node *its = tc_node_get(s->tests->items[i], tc_test_keys[TC_TEST_NAME].name);
        if (its && its->text && strcmp(its->text, name) == 0)
            return true;
    }
    return false;
}

static bool add_test(saved_suite *s, tc_find_text find, tc_error *err)
{
    const size_t n_before = s->tests ? s->tests->n_items : 0;
    tc_text lines = {0};
    if (s->text.length && s->text.bytes[s->text.length - 1] != '\n')
        tc_text_puts(&lines, "\n");
    if (!s->tests)
        tc_text_printf(&lines, "%s:\n", TESTS);
    /* The list starts on the line of its first '-'. */
    const char *line = tc_text_string(&s->text);
    for (unsigned i = 1; n_before && i < s->tests->at.line && strchr(line, '\n'); i++)
        line = strchr(line, '\n') + 1;
    tc_find_text_indent(&lines, find.text, n_before ? (unsigned)strspn(line, " ") : TC_FIND_INDENT);
    const bool has_crlf = strstr(tc_text_string(&s->text), "\r\n") != NULL;
    for (const char *at = tc_text_string(&lines); *at; at++)
        tc_text_printf(&s->text, "%s%c", has_crlf && *at == '\n' ? "\r" : "", *at);
    const bool has_room = !lines.failed && !s->text.failed;
    tc_text_free(&lines);
    if (!has_room)
        return tc_fail_memory(err);
    return (parse(s, err) && s->tests && s->tests->n_items == n_before + 1 &&
            has_test(s, find.name)) ||
           fail_unfit(s, err);
}

static void close_suite(saved_suite *s)
{
    tc_text_free(&s->text);
    tc_arena_free(&s->arena);
}

const char *tc_saved_suite_prepare(const char *path, tc_arena *arena, tc_error *err)
{
    char *copy = tc_arena_printf(arena, "%s", path);
    const char *folder = copy ? dirname(copy) : NULL;
    saved_suite s = {.path = path};
    const bool ok = (folder || tc_fail_memory(err)) &&
                    (!tc_file_is_stream(path) || fail_unfit(&s, err)) && read_suite(&s, err) &&
                    add_test(&s, (tc_find_text){"trial", "- name: trial\n"}, err) &&
                    tc_file_make_dirs(folder, err) &&
                    (access(folder, W_OK) == 0 || tc_fail_errno(err, path, "write"));
    close_suite(&s);
    return ok ? folder : NULL;
}

static bool append(saved_suite *s, const tc_find_text *finds, size_t n_finds, tc_error *err)
{
    size_t n_new = 0;
    if (!read_suite(s, err))
        return false;
    for (size_t i = 0; i < n_finds; i++) {
        if (has_test(s, finds[i].name))
            continue;
        n_new++;
        if (!add_test(s, finds[i], err))
            return false;
    }
    if (n_new && !tc_file_replace(s->path, s->text.bytes, s->text.length, err))
        return false;
    tc_print(stderr, "tilecheck: added %zu test%s to %s", n_new, tc_plural(n_new), s->path);
    if (n_new < n_finds)
        fprintf(stderr, ", which had %zu of them already", n_finds - n_new);
    fputc('\n', stderr);
    return true;
}

bool tc_saved_suite_append(const char *path, const tc_find_text *finds, size_t n_finds,
                           tc_error *err)
{
    char lock_path[PATH_MAX];
    snprintf(lock_path, sizeof lock_path, "%s.lock", path);
    const int lock =
        tc_lock_take(lock_path, LOCK_PATIENCE_SECONDS, "another command is saving tests here", err);
    if (lock < 0)
        return false;
    saved_suite s = {.path = path};
    const bool ok = append(&s, finds, n_finds, err);
    close_suite(&s);
    tc_lock_remove(lock, lock_path);
    return ok;
}
