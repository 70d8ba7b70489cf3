/* Parses and writes the lines of a golden file, and says what is wrong with a damaged one. */
#include "engine/golden/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\r"
/* Reads grow, so that a lookup copies little and a scan makes few calls. */
enum { FIRST_CHUNK_BYTES = 512, CHUNK_BYTES_MAX = 64 * 1024 };

void tc_golden_seek(tc_golden_reader *reader, uint64_t offset)
{
    tc_text_truncate(&reader->buffer, 0);
    reader->buffer_offset = offset;
    reader->at = 0;
    reader->chunk_bytes = FIRST_CHUNK_BYTES;
}

void tc_golden_rewind(tc_golden_reader *reader)
{
    tc_golden_seek(reader, reader->body_offset);
    tc_text_truncate(&reader->last_id, 0);
    reader->line = reader->body_line;
}

/* Drops what has been consumed and reads on. */
static bool refill(tc_golden_reader *reader, bool *is_at_end, tc_error *err)
{
    tc_text *buffer = &reader->buffer;
    size_t n_kept = buffer->length - reader->at;
    if (reader->at)
        memmove(buffer->bytes, buffer->bytes + reader->at, n_kept);
    tc_text_truncate(buffer, n_kept);
    reader->buffer_offset += reader->at;
    reader->at = 0;
    char *room = tc_text_extend(buffer, reader->chunk_bytes);
    if (!room)
        return tc_fail_memory(err);
    off_t offset = (off_t)(reader->buffer_offset + n_kept);
    ssize_t n_read = reader->fd < 0 ? 0 : pread(reader->fd, room, reader->chunk_bytes, offset);
    tc_text_truncate(buffer, n_kept + (size_t)TC_MAX(n_read, 0));
    reader->chunk_bytes = TC_MIN(reader->chunk_bytes * 2, CHUNK_BYTES_MAX);
    *is_at_end = n_read == 0;
    return n_read >= 0 || tc_fail_errno(err, reader->path, "read");
}

static char *skip_blanks(char *text)
{
    while (*text == ' ' || *text == '\t' || *text == '\r')
        text++;
    return text;
}

/* It has no early exit, so that compilers vectorise it. */
static bool is_hash(const char *digits)
{
    uint8_t is_bad = 0;
    for (size_t i = 0; i < TC_HASH_DIGITS; i++)
        is_bad |=
            (uint8_t)(((uint8_t)(digits[i] - '0') > 9) & ((uint8_t)((digits[i] | 0x20) - 'a') > 5));
    return !is_bad;
}

static bool parse_entry(char *text, const char *end, bool omits_hashes, tc_case_hashes *hashes)
{
    tc_hash *const fields[] = {&hashes->inputs, &hashes->results, &hashes->guards};
    char *id_end = text + strcspn(text, BLANKS);
    char *at = id_end;
    for (size_t i = 0; i < TC_COUNT(fields); i++) {
        char *digits = skip_blanks(at);
        if (digits == at || end - digits < TC_HASH_DIGITS ||
            !(omits_hashes ? is_hash(digits) : tc_hash_parse(digits, fields[i])))
            return false;
        at = digits + TC_HASH_DIGITS;
    }
    if (skip_blanks(at) != end || !memchr(text, '/', (size_t)(id_end - text)))
        return false;
    *id_end = '\0';
    return true;
}

static void classify(char *text, const char *end, bool omits_hashes, tc_golden_line *line)
{
    if (line->offset == 0 && strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    text = skip_blanks(text);
    line->id = text;
    if (text == end || *text == '#')
        line->kind = TC_GOLDEN_REMARK;
    else if (strspn(text, "<=>|") >= strlen("<<<<<<<"))
        line->kind = TC_GOLDEN_MARKER;
    else
        line->kind = parse_entry(text, end, omits_hashes, &line->hashes) ? TC_GOLDEN_ENTRY
                                                                         : TC_GOLDEN_DAMAGED;
}

bool tc_golden_next_line(tc_golden_reader *reader, tc_golden_line *line, tc_error *err)
{
    const tc_text *buffer = &reader->buffer;
    size_t n_left = buffer->length - reader->at;
    char *end = NULL;
    bool is_at_end = false;
    while (!(n_left && (end = memchr(buffer->bytes + reader->at, '\n', n_left))) && !is_at_end &&
           n_left <= TC_GOLDEN_LINE_BYTES_MAX) {
        if (!refill(reader, &is_at_end, err))
            return false;
        n_left = buffer->length;
    }
    *line = (tc_golden_line){.offset = reader->buffer_offset + reader->at, .id = ""};
    if (n_left == 0)
        return true;
    char *text = buffer->bytes + reader->at;
    reader->at += end ? (size_t)(end - text) + 1 : n_left;
    reader->line++;
    end = end ? end : text + n_left;
    *end = '\0';
    classify(text, end, reader->omits_hashes, line);
    return true;
}

static tc_loc here(const tc_golden_reader *reader)
{
    return (tc_loc){.file = reader->path, .line = reader->line, .col = 1};
}

static bool fail_marker(const tc_golden_reader *reader, tc_error *err)
{
    return tc_fail(err, here(reader),
                   "a merge conflict marker; keep either side, then run `tilecheck regen`");
}

bool tc_golden_next_entry(tc_golden_reader *reader, tc_golden_line *line, tc_error *err)
{
    do {
        if (!tc_golden_next_line(reader, line, err))
            return false;
    } while (line->kind == TC_GOLDEN_REMARK);
    if (line->kind == TC_GOLDEN_END)
        return true;
    if (line->kind == TC_GOLDEN_MARKER)
        return fail_marker(reader, err);
    if (line->kind == TC_GOLDEN_DAMAGED)
        return tc_fail(err, here(reader),
                       "a damaged line: expected a case's id and three hashes of %d hex digits; "
                       "restore the line, or delete it and run `tilecheck regen`",
                       TC_HASH_DIGITS);
    int order = strcmp(line->id, tc_text_string(&reader->last_id));
    if (order == 0)
        return tc_fail(err, here(reader), "a second line for %.500s; delete one", line->id);
    if (order < 0)
        return tc_fail(err, here(reader),
                       "%.500s is out of order; lines are sorted by id, as by `LC_ALL=C sort`",
                       line->id);
    tc_text_truncate(&reader->last_id, 0);
    tc_text_puts(&reader->last_id, line->id);
    return !reader->last_id.failed || tc_fail_memory(err);
}

bool tc_golden_check_whole(tc_golden_reader *reader, tc_error *err)
{
    tc_golden_line line;
    bool ok;
    tc_golden_rewind(reader);
    reader->omits_hashes = true;
    do
        ok = tc_golden_next_entry(reader, &line, err);
    while (ok && line.kind != TC_GOLDEN_END);
    reader->omits_hashes = false;
    return ok;
}

static bool check_header(const tc_golden_reader *reader, const tc_golden_line *line, tc_error *err)
{
    if (line->kind == TC_GOLDEN_MARKER)
        return fail_marker(reader, err);
    bool is_header = strncmp(line->id, TC_GOLDEN_HEADER, strlen(TC_GOLDEN_HEADER)) == 0;
    unsigned long version = is_header ? strtoul(line->id + strlen(TC_GOLDEN_HEADER), NULL, 10) : 0;
    if (version == 0)
        return tc_fail(err, here(reader),
                       "a golden file starts with the line '" TC_GOLDEN_HEADER "%d', in UTF-8",
                       TC_GOLDEN_VERSION);
    return version <= TC_GOLDEN_VERSION ||
           tc_fail(err, here(reader),
                   "golden format version %lu is newer than version %d, which tilecheck " TC_VERSION
                   " reads; use a newer tilecheck",
                   version, TC_GOLDEN_VERSION);
}

bool tc_golden_open(tc_golden_reader *reader, const char *path, tc_error *err)
{
    *reader = (tc_golden_reader){.path = path, .fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (reader->fd < 0 ? errno != ENOENT : fstat(reader->fd, &reader->opened) != 0)
        return tc_fail_errno(err, path, "read");
    if (reader->fd >= 0 && !S_ISREG(reader->opened.st_mode))
        return tc_fail(err, TC_IN_FILE(path), "a golden file must be a regular file");
    tc_golden_line line;
    tc_golden_rewind(reader);
    do {
        if (!tc_golden_next_line(reader, &line, err))
            return false;
    } while (line.kind == TC_GOLDEN_REMARK &&
             strncmp(line.id, TC_GOLDEN_HEADER, strlen(TC_GOLDEN_HEADER)) != 0);
    reader->body_offset = reader->buffer_offset + reader->at;
    reader->body_line = reader->line;
    return line.kind == TC_GOLDEN_END || check_header(reader, &line, err);
}

void tc_golden_close(tc_golden_reader *reader)
{
    if (reader->path && reader->fd >= 0)
        close(reader->fd);
    tc_text_free(&reader->buffer);
    tc_text_free(&reader->last_id);
    *reader = (tc_golden_reader){0};
}

bool tc_golden_check_unchanged(const tc_golden_reader *reader, tc_error *err)
{
    struct stat now;
    if (reader->fd < 0)
        return true;
    if (fstat(reader->fd, &now) != 0)
        return tc_fail_errno(err, reader->path, "read");
    if (now.st_size == reader->opened.st_size &&
        memcmp(&now.st_mtim, &reader->opened.st_mtim, sizeof now.st_mtim) == 0)
        return true;
    tc_fail(err, TC_IN_FILE(reader->path), "the golden file was changed while it was in use");
    err->is_system = true;
    return false;
}

void tc_golden_write_header(FILE *out)
{
    fprintf(out, TC_GOLDEN_HEADER "%d: id inputs results guards\n", TC_GOLDEN_VERSION);
}

void tc_golden_write_entry(FILE *out, const char *id, const tc_case_hashes *hashes)
{
    char inputs[TC_HASH_DIGITS + 1], results[TC_HASH_DIGITS + 1], guards[TC_HASH_DIGITS + 1];
    tc_hash_format(hashes->inputs, inputs);
    tc_hash_format(hashes->results, results);
    tc_hash_format(hashes->guards, guards);
    fprintf(out, "%s %s %s %s\n", id, inputs, results, guards);
}
