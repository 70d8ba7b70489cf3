/* The manifest says how a run was made. It is an ordered list of lines, in which a key may repeat.
 */
#ifndef TC_TRACE_MANIFEST_H
#define TC_TRACE_MANIFEST_H

#include "engine/trace/lane.h"

#define TC_MANIFEST_FILE "manifest.txt" /* a folder that has this file is a run */

#define TC_MANIFEST_KEY_COMMAND "command"     /* the command line, quoted for a shell */
#define TC_MANIFEST_KEY_STARTED "started"     /* ISO 8601, UTC */
#define TC_MANIFEST_KEY_TOOL "tool"           /* its version */
#define TC_MANIFEST_KEY_TOOL_HASH "tool-hash" /* of the executable */
#define TC_MANIFEST_KEY_COMPILER "compiler"   /* of built-in kernels, then of users' */
#define TC_MANIFEST_KEY_PYTHON "python"       /* its version and numpy's, if a reference needs it */
#define TC_MANIFEST_KEY_SIMD "simd"
#define TC_MANIFEST_KEY_REVISION "revision"       /* git's, if there is one */
#define TC_MANIFEST_KEY_UNCOMMITTED "uncommitted" /* present if tracked files differed from it */
#define TC_MANIFEST_KEY_CHECKED_OUT "checked-out" /* present if the run stands for git:REV */
#define TC_MANIFEST_KEY_SPEC "spec"               /* each operand */
#define TC_MANIFEST_KEY_TRY "try"                 /* each word of a `try` test */
#define TC_MANIFEST_KEY_SUITE "suite"             /* "NAME PATH" for each suite */
#define TC_MANIFEST_KEY_FILE "file"               /* "HASH PATH" for each file read */
#define TC_MANIFEST_KEY_SET "set"                 /* each --set KEY=VALUE */
#define TC_MANIFEST_KEY_PATTERN "pattern"         /* each -k */
#define TC_MANIFEST_KEY_SHARD "shard"             /* "I/N" */
#define TC_MANIFEST_KEY_NIGHTLY "nightly"         /* present under --nightly */
#define TC_MANIFEST_KEY_STRICT "strict"           /* present under --strict */
#define TC_MANIFEST_KEY_GOLDEN "golden"           /* the folder, if the golden judge is on */
#define TC_MANIFEST_KEY_GOLDEN_FILE "golden-file" /* "HASH SUITE" for each that judged the run */
#define TC_MANIFEST_KEY_GOLDEN_OFF "golden-off"   /* why it is not */
#define TC_MANIFEST_KEY_EXTERNAL "external"       /* the folder of --results */
#define TC_MANIFEST_KEY_EXTERNAL_HASH "external-hash" /* of the selected cases' files in it */
#define TC_MANIFEST_KEY_MERGED "merged"               /* how many cases the shards gave */
#define TC_MANIFEST_KEY_LABEL "label"
#define TC_MANIFEST_KEY_SELECTED "selected"             /* how many cases the finished run holds */
#define TC_MANIFEST_KEY_UNDEFINED "undefined"           /* how many cases no codelet defines */
#define TC_MANIFEST_KEY_NO_KERNEL "without-kernel"      /* how many `kernel` cannot run, if any */
#define TC_MANIFEST_KEY_NIGHTLY_LEFT "nightly-left-out" /* how many cases wait for --nightly */
#define TC_MANIFEST_KEY_FAILED_IN "failed-in"
#define TC_MANIFEST_KEY_TIMEOUT "timeout"
#define TC_MANIFEST_KEY_TRACE_LEVEL "trace-level"
#define TC_MANIFEST_KEY_NONCE "nonce" /* if the batch has a case with `nonce: random` */
#define TC_MANIFEST_KEY_NONCE_UNUSED "nonce-unused" /* present if this shard has none */
#define TC_MANIFEST_KEY_BATCH "batch"     /* "COUNT HASH" of the selected cases, over all shards */
#define TC_MANIFEST_KEY_DRY_RUN "dry-run" /* present under --dry-run */
#define TC_MANIFEST_KEY_CHECK "check"     /* present under --check */
#define TC_MANIFEST_KEY_COVERAGE "coverage" /* under --coverage, the hash of the coverage map */
#define TC_MANIFEST_KEY_BASELINE "baseline"
#define TC_MANIFEST_KEY_REPORT "report"           /* "OPTION PATH" for each report file */
#define TC_MANIFEST_KEY_NOT_STARTED "not-started" /* why, if the run failed to start */
#define TC_MANIFEST_KEY_EARLIER "earlier"         /* the last run before it that did start */

typedef struct {
    const char *key, *value;
} tc_manifest_line;

typedef struct {
    size_t n_lines;
    tc_manifest_line *lines;
} tc_manifest;

/* Failure shows in the arena. `key` must outlive the manifest. */
void tc_manifest_add(tc_manifest *manifest, tc_arena *arena, const char *key, const char *fmt, ...)
    TC_PRINTF(4, 5);
const char *tc_manifest_get(const tc_manifest *manifest, const char *key); /* the first, or NULL */

/* Atomic. The run is unfinished afterwards, so write the manifest before tc_trace_finish. */
bool tc_manifest_write(const tc_manifest *manifest, const char *folder, tc_error *err);
/* A newer format version is refused by name. */
bool tc_manifest_read(tc_manifest *manifest, const char *folder, tc_arena *arena, tc_error *err);

/* The end record says how far each lane of a finished run reaches. It is part of the manifest's
 * file, so that it cannot go missing by itself and make a damaged run look merely unfinished. */
typedef struct {
    bool is_present;
    tc_lanes lanes;
} tc_end_record;

bool tc_manifest_write_with_end(const tc_manifest *manifest, const tc_end_record *end,
                                const char *folder, tc_error *err);
bool tc_manifest_read_with_end(tc_manifest *manifest, tc_end_record *end, const char *folder,
                               tc_arena *arena, tc_error *err);

#endif
