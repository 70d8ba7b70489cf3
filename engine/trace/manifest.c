/* Writes and parses manifest.txt: the version, the lines, the end record and a checksum. */
#include "engine/trace/manifest.h"

#include "engine/support/file.h"
#include "engine/support/hash.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define VERSION_KEY "tilecheck-trace "
#define CHECKSUM_KEY "checksum "
#define LANE_KEY "lane"
#define END_KEY "end"

enum {
    MANIFEST_BYTES_MAX = 64 << 20,
    CHECKSUM_LINE_BYTES = sizeof CHECKSUM_KEY - 1 + TC_HASH_DIGITS + 1,
};

static void add_line(tc_manifest *manifest, tc_arena *arena, const char *key, const char *value)
{
    tc_manifest_line *lines =
        tc_arena_grow(arena, manifest->lines, manifest->n_lines, sizeof *lines);
    if (!lines || !value)
        return;
    lines[manifest->n_lines++] = (tc_manifest_line){key, value};
    manifest->lines = lines;
}

void tc_manifest_add(tc_manifest *manifest, tc_arena *arena, const char *key, const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    add_line(manifest, arena, key, tc_arena_vprintf(arena, fmt, args));
    va_end(args);
}

const char *tc_manifest_get(const tc_manifest *manifest, const char *key)
{
    for (size_t i = 0; i < manifest->n_lines; i++)
        if (strcmp(manifest->lines[i].key, key) == 0)
            return manifest->lines[i].value;
    return NULL;
}

static void put_line(tc_text *out, const tc_manifest_line *line)
{
    tc_text_printf(out, "%s ", line->key);
    for (const char *c = line->value; *c; c++) {
        if (iscntrl((unsigned char)*c) || *c == '\\')
            tc_text_printf(out, "\\x%02x", (unsigned char)*c);
        else
            tc_text_append(out, c, 1);
    }
    tc_text_puts(out, "\n");
}

static void put_end(tc_text *out, const tc_lanes *lanes)
{
    uint64_t n_cases = 0;
    for (size_t i = 0; i < lanes->n_lanes; i++) {
        const tc_lane_extent *lane = &lanes->lanes[i];
        tc_text_printf(
            out, LANE_KEY " %" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
            lane->number, lane->n_cases, lane->index_bytes, lane->trace_bytes, lane->chain);
        n_cases += lane->n_cases;
    }
    tc_text_printf(out, END_KEY " %" PRIu64 "\n", n_cases);
}

static void checksum_line(const char *bytes, size_t length, char line[CHECKSUM_LINE_BYTES + 1])
{
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(tc_hash_bytes(bytes, length), digits);
    snprintf(line, CHECKSUM_LINE_BYTES + 1, CHECKSUM_KEY "%s\n", digits);
}

bool tc_manifest_write_with_end(const tc_manifest *manifest, const tc_end_record *end,
                                const char *folder, tc_error *err)
{
    tc_text out = {0}, path = {0};
    tc_text_printf(&path, "%s/" TC_MANIFEST_FILE, folder);
    tc_text_printf(&out, VERSION_KEY "%d\n", TC_TRACE_VERSION);
    for (size_t i = 0; i < manifest->n_lines; i++)
        put_line(&out, &manifest->lines[i]);
    if (end->is_present)
        put_end(&out, &end->lanes);
    char checksum[CHECKSUM_LINE_BYTES + 1];
    checksum_line(tc_text_string(&out), out.length, checksum);
    tc_text_puts(&out, checksum);
    bool ok = out.failed || path.failed ? tc_fail_memory(err)
                                        : tc_file_replace(path.bytes, out.bytes, out.length, err);
    tc_text_free(&out);
    tc_text_free(&path);
    return ok;
}

bool tc_manifest_write(const tc_manifest *manifest, const char *folder, tc_error *err)
{
    return tc_manifest_write_with_end(manifest, &(tc_end_record){0}, folder, err);
}

static bool fail_damaged(const char *path, tc_error *err)
{
    return tc_fail(err, TC_IN_FILE(path),
                   "the run's manifest is truncated, damaged or edited; restore the file, or run "
                   "the cases again");
}

/* The version comes first, as a later one may be checked in another way. */
static bool check_text(const tc_text *text, const char *path, tc_error *err)
{
    if (strncmp(tc_text_string(text), VERSION_KEY, strlen(VERSION_KEY)) != 0)
        return fail_damaged(path, err);
    unsigned long version = strtoul(text->bytes + strlen(VERSION_KEY), NULL, 10);
    if (version > TC_TRACE_VERSION)
        return tc_fail(err, TC_IN_FILE(path),
                       "the run has trace format version %lu, but tilecheck " TC_VERSION
                       " reads up to version %d; use a newer tilecheck",
                       version, TC_TRACE_VERSION);
    if (text->length <= CHECKSUM_LINE_BYTES || strlen(text->bytes) != text->length)
        return fail_damaged(path, err);
    size_t checked = text->length - CHECKSUM_LINE_BYTES;
    char checksum[CHECKSUM_LINE_BYTES + 1];
    checksum_line(text->bytes, checked, checksum);
    return strcmp(text->bytes + checked, checksum) == 0 || fail_damaged(path, err);
}

static const char *unescape(char *value)
{
    char *to = value;
    for (const char *c = value; *c; c++) {
        if (c[0] == '\\' && c[1] == 'x' && c[2] && c[3]) {
            *to++ = (char)strtoul((char[]){c[2], c[3], '\0'}, NULL, 16);
            c += 3;
        } else {
            *to++ = *c;
        }
    }
    *to = '\0';
    return value;
}

static bool add_lane(tc_lanes *lanes, tc_arena *arena, char *numbers)
{
    tc_lane_extent lane = {.number = (uint32_t)strtoul(numbers, &numbers, 10)};
    lane.n_cases = strtoull(numbers, &numbers, 10);
    lane.index_bytes = strtoull(numbers, &numbers, 10);
    lane.trace_bytes = strtoull(numbers, &numbers, 10);
    lane.chain = strtoull(numbers, &numbers, 10);
    bool is_in_order = !lanes->lanes || lanes->lanes[lanes->n_lanes - 1].number < lane.number;
    if (*numbers || !is_in_order || lanes->n_lanes == TC_LANES_MAX)
        return false;
    lanes->lanes = tc_arena_grow(arena, lanes->lanes, lanes->n_lanes, sizeof lane);
    if (!lanes->lanes)
        return false;
    lanes->lanes[lanes->n_lanes++] = lane;
    return true;
}

static bool parse_lines(char *lines, tc_manifest *manifest, tc_end_record *end, tc_arena *arena)
{
    strsep(&lines, "\n"); /* the version */
    while (lines && *lines) {
        char *value = strsep(&lines, "\n");
        const char *key = strsep(&value, " ");
        if (!value)
            return false;
        if (strcmp(key, END_KEY) == 0)
            end->is_present = true;
        else if (strcmp(key, LANE_KEY) != 0)
            add_line(manifest, arena, key, unescape(value));
        else if (!add_lane(&end->lanes, arena, value))
            return false;
    }
    return true;
}

static bool check_is_run(const char *folder, const char *path, tc_error *err)
{
    struct stat status;
    if (stat(folder, &status) != 0)
        return tc_fail_errno(err, folder, "open the run");
    if (!S_ISDIR(status.st_mode))
        return tc_fail(err, TC_IN_FILE(folder),
                       "this is a file; a run is a folder, such as traces/latest");
    if (access(path, F_OK) != 0)
        return tc_fail(err, TC_IN_FILE(folder),
                       "this is not a run, as it has no " TC_MANIFEST_FILE
                       "; name a folder that `tilecheck run` wrote, such as traces/latest");
    return true;
}

bool tc_manifest_read_with_end(tc_manifest *manifest, tc_end_record *end, const char *folder,
                               tc_arena *arena, tc_error *err)
{
    *manifest = (tc_manifest){0};
    *end = (tc_end_record){0};
    const char *path = tc_arena_printf(arena, "%s/" TC_MANIFEST_FILE, folder);
    if (!path)
        return tc_fail_memory(err);
    tc_text text = {0};
    bool ok = check_is_run(folder, path, err) &&
              tc_file_read(path, MANIFEST_BYTES_MAX, &text, err) && check_text(&text, path, err);
    char *lines = ok ? tc_arena_string(arena, text.bytes, text.length - CHECKSUM_LINE_BYTES) : NULL;
    tc_text_free(&text);
    if (!ok)
        return false;
    ok = lines && parse_lines(lines, manifest, end, arena);
    if (arena->failed)
        return tc_fail_memory(err);
    return ok || fail_damaged(path, err);
}

bool tc_manifest_read(tc_manifest *manifest, const char *folder, tc_arena *arena, tc_error *err)
{
    tc_end_record end;
    return tc_manifest_read_with_end(manifest, &end, folder, arena, err);
}
