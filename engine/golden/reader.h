/* A golden file has a header, and then `ID INPUTS RESULTS GUARDS` for each case, sorted by id. It
 * is read a buffer at a time and only by pread, so forked processes may share one reader. */
#ifndef TC_GOLDEN_READER_H
#define TC_GOLDEN_READER_H

#include "engine/support/text.h"
#include "engine/trace/record.h"

#include <sys/stat.h>

#define TC_GOLDEN_HEADER "# tilecheck golden "
#define TC_GOLDEN_ENDING ".golden"
enum { TC_GOLDEN_VERSION = 1, TC_GOLDEN_LINE_BYTES_MAX = 1 << 20 };

typedef enum {
    TC_GOLDEN_END,
    TC_GOLDEN_ENTRY,
    TC_GOLDEN_REMARK, /* blank, or starting with # */
    TC_GOLDEN_MARKER, /* left by a merge */
    TC_GOLDEN_DAMAGED,
} tc_golden_line_kind;

typedef struct {
    tc_golden_line_kind kind;
    uint64_t offset;
    const char *id; /* an entry's, or else the whole text; valid until the next read */
    tc_case_hashes hashes;
} tc_golden_line;

typedef struct {
    const char *path;
    int fd; /* -1: there is no file, which reads as an empty one */
    struct stat opened;
    uint64_t body_offset; /* past the header */
    unsigned body_line;

    tc_text buffer, last_id;
    uint64_t buffer_offset;
    size_t at, chunk_bytes;
    unsigned line;     /* of the last one read, since a rewind */
    bool omits_hashes; /* it checks their digits, and leaves their values out */
} tc_golden_reader;

/* Checks the header and rewinds. `path` must outlive the reader. Close it after a failure too. */
bool tc_golden_open(tc_golden_reader *reader, const char *path, tc_error *err);
void tc_golden_close(tc_golden_reader *reader);

/* From the start: each entry and then the end. Anything amiss is an error with its line. */
void tc_golden_rewind(tc_golden_reader *reader);
bool tc_golden_next_entry(tc_golden_reader *reader, tc_golden_line *line, tc_error *err);
/* Finds the same errors in one quicker pass. */
bool tc_golden_check_whole(tc_golden_reader *reader, tc_error *err);

/* From anywhere: each line as it is. Only a failed read is an error. */
void tc_golden_seek(tc_golden_reader *reader, uint64_t offset);
bool tc_golden_next_line(tc_golden_reader *reader, tc_golden_line *line, tc_error *err);

/* Replacing the file does a reader no harm, but writing into it does. */
bool tc_golden_check_unchanged(const tc_golden_reader *reader, tc_error *err);

void tc_golden_write_header(FILE *out);
void tc_golden_write_entry(FILE *out, const char *id, const tc_case_hashes *hashes);

#endif
