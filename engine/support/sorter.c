/* This is an external merge sort: it spills sorted stretches to disk and merges them with a
 * heap. */
#include "engine/support/sorter.h"

#include "engine/support/file.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { IO_BYTES = 64 * 1024 };

/* In memory and on disk a record is this header, the key with its NUL, then the payload. */
typedef struct {
    size_t key_bytes, payload_bytes;
} header;

/* A sorted stretch of the spill file, and a window on it that starts with its least record. */
typedef struct {
    off_t next, end;
    tc_text window;
    size_t at;
} stretch;

struct tc_sorter {
    size_t budget_bytes;
    tc_text records;
    size_t n_records, n_returned;
    const char **order;
    bool is_reading;

    int spill; /* -1 until it is needed */
    tc_text spill_path;
    off_t spill_bytes;
    stretch *heap; /* while reading, ordered by each stretch's least key */
    size_t n_stretches;
};

static header header_of(const char *record)
{
    header head;
    memcpy(&head, record, sizeof head);
    return head;
}

static size_t record_bytes(const char *record)
{
    header head = header_of(record);
    return sizeof head + head.key_bytes + head.payload_bytes;
}

static const char *key_of(const char *record)
{
    return record + sizeof(header);
}

static bool are_in_order(const char *a, const char *b)
{
    return strcmp(key_of(a), key_of(b)) <= 0;
}

/* Merges the sorted runs that start at bounds[0] and bounds[1], and end at bounds[2]. */
static void merge_runs(const char **to, const char *const *from, const size_t bounds[3])
{
    for (size_t i = bounds[0], j = bounds[1], k = i; k < bounds[2]; k++)
        to[k] = j == bounds[2] || (i < bounds[1] && are_in_order(from[i], from[j])) ? from[i++]
                                                                                    : from[j++];
}

/* Cases come in long runs that are in order already. Unlike qsort, this merges only those. */
static bool sort_in_memory(tc_sorter *sorter, tc_error *err)
{
    const size_t n = sorter->n_records;
    free((void *)sorter->order);
    const char **order = (const char **)calloc(n + 1, sizeof *order);
    const char **spare = (const char **)calloc(n + 1, sizeof *spare);
    size_t *bounds = calloc(n + 2, sizeof *bounds), n_runs = 0;
    const bool ok = order && spare && bounds;
    const char *record = sorter->records.bytes;
    for (size_t i = 0; ok && i < n; i++, record += record_bytes(record)) {
        order[i] = record;
        if (i == 0 || !are_in_order(order[i - 1], record))
            bounds[n_runs++] = i;
    }
    for (; n_runs > 1; n_runs = (n_runs + 1) / 2) {
        bounds[n_runs] = bounds[n_runs + 1] = n;
        for (size_t run = 0; run < n_runs; run += 2) {
            merge_runs(spare, order, &bounds[run]);
            bounds[run / 2] = bounds[run];
        }
        const char **merged = spare;
        spare = order;
        order = merged;
    }
    sorter->order = order;
    free((void *)spare);
    free(bounds);
    return ok || tc_fail_memory(err);
}

static bool open_spill(tc_sorter *sorter, tc_error *err)
{
    const char *folder = getenv("TMPDIR");
    tc_text_printf(&sorter->spill_path, "%s/tilecheck-sort-XXXXXX",
                   folder && *folder ? folder : "/tmp");
    if (sorter->spill_path.failed)
        return tc_fail_memory(err);
    char *path = sorter->spill_path.bytes;
    sorter->spill = mkstemp(path);
    if (sorter->spill < 0 || unlink(path) != 0)
        return tc_fail_errno(err, path, "create a temporary file (TMPDIR names its folder)");
    return true;
}

static bool write_in_order(tc_sorter *sorter, tc_error *err)
{
    tc_text out = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < sorter->n_records; i++) {
        tc_text_append(&out, sorter->order[i], record_bytes(sorter->order[i]));
        if (out.failed) {
            ok = tc_fail_memory(err);
        } else if (out.length >= IO_BYTES || i + 1 == sorter->n_records) {
            ok = tc_file_write_all(sorter->spill, sorter->spill_path.bytes, out.bytes, out.length,
                                   err);
            tc_text_truncate(&out, 0);
        }
    }
    tc_text_free(&out);
    return ok;
}

static bool spill(tc_sorter *sorter, tc_error *err)
{
    if (sorter->spill < 0 && !open_spill(sorter, err))
        return false;
    stretch *heap = realloc(sorter->heap, (sorter->n_stretches + 1) * sizeof *heap);
    if (!heap)
        return tc_fail_memory(err);
    sorter->heap = heap;
    if (!sort_in_memory(sorter, err) || !write_in_order(sorter, err))
        return false;
    off_t start = sorter->spill_bytes;
    sorter->spill_bytes += (off_t)sorter->records.length;
    heap[sorter->n_stretches++] = (stretch){.next = start, .end = sorter->spill_bytes};
    tc_text_truncate(&sorter->records, 0);
    sorter->n_records = 0;
    return true;
}

/* Makes the window hold at least `wanted` bytes from `at` on. */
static bool widen(const tc_sorter *sorter, stretch *from, size_t wanted, tc_error *err)
{
    size_t held = from->window.length - from->at;
    if (held >= wanted)
        return true;
    if (held > 0)
        memmove(from->window.bytes, from->window.bytes + from->at, held);
    tc_text_truncate(&from->window, held);
    from->at = 0;
    size_t more = TC_MIN(TC_MAX(wanted, (size_t)IO_BYTES) - held, (size_t)(from->end - from->next));
    char *space = tc_text_extend(&from->window, more);
    if (!space)
        return tc_fail_memory(err);
    errno = EIO; /* for a short read */
    if (pread(sorter->spill, space, more, from->next) != (ssize_t)more)
        return tc_fail_errno(err, sorter->spill_path.bytes, "read");
    from->next += (off_t)more;
    return true;
}

static const char *least(const stretch *from)
{
    return from->window.bytes + from->at;
}

static bool load_least(const tc_sorter *sorter, stretch *from, tc_error *err)
{
    return widen(sorter, from, sizeof(header), err) &&
           widen(sorter, from, record_bytes(least(from)), err);
}

static bool precedes(const stretch *a, const stretch *b)
{
    int order = strcmp(key_of(least(a)), key_of(least(b)));
    return order != 0 ? order < 0 : a->end < b->end;
}

static void sift_down(tc_sorter *sorter, size_t parent)
{
    stretch *heap = sorter->heap;
    for (size_t child; (child = 2 * parent + 1) < sorter->n_stretches; parent = child) {
        if (child + 1 < sorter->n_stretches && precedes(&heap[child + 1], &heap[child]))
            child++;
        if (!precedes(&heap[child], &heap[parent]))
            return;
        stretch raised = heap[child];
        heap[child] = heap[parent];
        heap[parent] = raised;
    }
}

static bool start_reading(tc_sorter *sorter, tc_error *err)
{
    sorter->is_reading = true;
    if (sorter->spill < 0)
        return sort_in_memory(sorter, err);
    if (sorter->n_records > 0 && !spill(sorter, err))
        return false;
    tc_text_free(&sorter->records);
    for (size_t i = 0; i < sorter->n_stretches; i++)
        if (!load_least(sorter, &sorter->heap[i], err))
            return false;
    for (size_t i = sorter->n_stretches / 2; i-- > 0;)
        sift_down(sorter, i);
    return true;
}

static bool drop_least(tc_sorter *sorter, tc_error *err)
{
    stretch *top = &sorter->heap[0];
    top->at += record_bytes(least(top));
    if (top->at == top->window.length && top->next == top->end) {
        tc_text_free(&top->window);
        *top = sorter->heap[--sorter->n_stretches];
    } else if (!load_least(sorter, top, err)) {
        return false;
    }
    sift_down(sorter, 0);
    return true;
}

tc_sorter *tc_sorter_new(size_t budget_bytes, tc_error *err)
{
    tc_sorter *sorter = malloc(sizeof *sorter);
    if (!sorter) {
        tc_fail_memory(err);
        return NULL;
    }
    *sorter = (tc_sorter){.budget_bytes = budget_bytes, .spill = -1};
    return sorter;
}

bool tc_sorter_add(tc_sorter *sorter, const char *key, const void *payload, size_t size_bytes,
                   tc_error *err)
{
    assert(!sorter->is_reading);
    header head = {strlen(key) + 1, size_bytes};
    size_t needed = sorter->records.length + sizeof head + head.key_bytes + size_bytes +
                    sorter->n_records * sizeof *sorter->order;
    if (needed > sorter->budget_bytes && sorter->n_records > 0 && !spill(sorter, err))
        return false;
    tc_text_append(&sorter->records, &head, sizeof head);
    tc_text_append(&sorter->records, key, head.key_bytes);
    if (size_bytes > 0)
        tc_text_append(&sorter->records, payload, size_bytes);
    sorter->n_records++;
    return !sorter->records.failed || tc_fail_memory(err);
}

bool tc_sorter_next(tc_sorter *sorter, tc_sorted *record, tc_error *err)
{
    if (!sorter->is_reading) {
        if (!start_reading(sorter, err))
            return false;
    } else if (sorter->n_stretches > 0 && !drop_least(sorter, err)) {
        return false;
    }
    const char *next;
    if (sorter->n_stretches > 0) {
        next = least(&sorter->heap[0]);
    } else if (sorter->n_returned < sorter->n_records) {
        next = sorter->order[sorter->n_returned++];
    } else {
        *record = (tc_sorted){0};
        return true;
    }
    header head = header_of(next);
    *record = (tc_sorted){key_of(next), key_of(next) + head.key_bytes, head.payload_bytes};
    return true;
}

void tc_sorter_free(tc_sorter *sorter)
{
    if (!sorter)
        return;
    for (size_t i = 0; i < sorter->n_stretches; i++)
        tc_text_free(&sorter->heap[i].window);
    if (sorter->spill >= 0)
        close(sorter->spill);
    free(sorter->heap);
    free((void *)sorter->order);
    tc_text_free(&sorter->records);
    tc_text_free(&sorter->spill_path);
    free(sorter);
}
