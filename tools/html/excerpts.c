/* An excerpt has `first` and `lines`, or else `is_changed` to say why it has none. */
#include "tools/html/excerpts.h"

#include "engine/batch/provenance.h"
#include "engine/support/file.h"

#include <inttypes.h>

enum { LINES_AROUND = 4, LINE_BYTES_SHOWN = 200, SOURCE_BYTES_MAX = 64 << 20 };

/* A finding may spell a path otherwise than the manifest does, so the hash decides. */
static bool was_read(const tc_manifest *manifest, tc_hash hash)
{
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(hash, digits);
    for (size_t i = 0; i < manifest->n_lines; i++)
        if (strcmp(manifest->lines[i].key, TC_MANIFEST_KEY_FILE) == 0 &&
            strncmp(manifest->lines[i].value, digits, TC_HASH_DIGITS) == 0)
            return true;
    return false;
}

static void put_lines(tc_json *json, const char *text, uint32_t line)
{
    const uint32_t first = line > LINES_AROUND ? line - LINES_AROUND : 1;
    tc_json_unsigned(json, "first", first);
    tc_json_open_array(json, "lines");
    for (uint64_t number = 1; *text && number <= (uint64_t)line + LINES_AROUND; number++) {
        if (number >= first)
            tc_json_format(json, NULL, "%.*s",
                           (int)TC_MIN(strcspn(text, "\r\n"), (size_t)LINE_BYTES_SHOWN), text);
        text = strchrnul(text, '\n');
        text += *text != '\0';
    }
    tc_json_close(json);
}

static int64_t add_excerpt(tc_excerpts *excerpts, const tc_manifest *manifest, tc_source source)
{
    struct stat info;
    tc_text text = {0};
    tc_error ignored;
    const bool is_as_read = stat(source.file, &info) == 0 && S_ISREG(info.st_mode) &&
                            tc_file_read(source.file, SOURCE_BYTES_MAX, &text, &ignored) &&
                            was_read(manifest, tc_hash_bytes(text.bytes, text.length));
    int64_t number = -1;
    if (is_as_read || tc_provenance_has_file(manifest, source.file)) {
        tc_json json = tc_part_extend(&excerpts->part);
        tc_json_open_object(&json, NULL);
        if (is_as_read)
            put_lines(&json, tc_text_string(&text), source.line);
        else
            tc_json_bool(&json, "is_changed", true);
        tc_json_close(&json);
        if (tc_part_keep(&excerpts->part, TC_EXCERPTS_BYTES))
            number = (int64_t)excerpts->part.n_items - 1;
    }
    tc_text_free(&text);
    return number;
}

int64_t tc_excerpts_add(tc_excerpts *excerpts, const tc_run *run, tc_source source)
{
    if (!source.file || !source.line)
        return -1;
    tc_text key = {0};
    tc_text_printf(&key, "%" PRIu32 ":%s", source.line, source.file);
    void **place =
        tc_map_place(&excerpts->numbers, (tc_map_key){run, key.bytes, key.length}, excerpts->arena);
    excerpts->arena->failed |= key.failed;
    tc_text_free(&key);
    if (place && !*place && tc_part_is_open(&excerpts->part)) {
        const int64_t number = add_excerpt(excerpts, tc_run_manifest(run), source);
        *place = tc_arena_copy(excerpts->arena, &number, sizeof number);
    }
    return place && *place ? *(const int64_t *)*place : -1;
}
