/* Lays frames out as gzip members, and checks each frame and block that it reads. */
#include "engine/trace/lane.h"

#include "engine/support/file.h"
#include "engine/support/hash.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define LANE_PREFIX "lane-"
#define INDEX_NAME LANE_PREFIX "%" PRIu32 ".index.gz"
#define TRACE_NAME LANE_PREFIX "%" PRIu32 ".trace.gz"

/* A frame's head and tags are the extra field of an empty gzip member. So they can be read without
 * inflating anything, and zcat passes over them. */
typedef struct {
    uint8_t gzip_header[10];
    uint16_t extra_bytes;
    char field_id[2];
    uint16_t field_bytes;
} frame_opening;

static const uint8_t empty_member_end[10] = {0x03};

enum { TAGS_AT = sizeof(frame_opening) + sizeof(tc_frame_head), TAG_BYTES = sizeof(uint16_t) };
_Static_assert(TAGS_AT == 80, "frames are stored without padding");

/* The second letter of the field's id gives the frame's version. */
static const char version_letters[TC_TRACE_VERSION + 1] = {[1] = 'C', [2] = '2', [3] = '3'};

static frame_opening opening_for(uint32_t version, uint64_t n_cases)
{
    uint16_t field_bytes = (uint16_t)(sizeof(tc_frame_head) + n_cases * TAG_BYTES);
    return (frame_opening){{0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 0xff},
                           (uint16_t)(field_bytes + 4),
                           {'T', version_letters[version]},
                           field_bytes};
}

/* 0 unless the bytes open a frame of that many cases. */
static uint32_t version_of(const char *bytes, uint64_t n_cases)
{
    for (uint32_t version = TC_TRACE_VERSION; version > 0; version--) {
        const frame_opening opening = opening_for(version, n_cases);
        if (memcmp(bytes, &opening, sizeof opening) == 0)
            return version;
    }
    return 0;
}

static uint64_t frame_bytes(const tc_frame_head *head)
{
    return TAGS_AT + head->n_cases * TAG_BYTES + sizeof empty_member_end + head->entries_packed;
}

/* The seed ties the check to the version, which lies outside the hashed bytes. */
static uint64_t frame_check(const tc_text *frame, uint32_t version)
{
    size_t skipped = sizeof(frame_opening) + sizeof(uint64_t);
    return tc_hash_short(frame->bytes + skipped, frame->length - skipped, version - 1);
}

static void extend(tc_lane_extent *extent, const tc_frame_head *head)
{
    extent->n_cases += head->n_cases;
    extent->index_bytes += frame_bytes(head);
    extent->trace_bytes += head->block_packed;
    extent->chain = tc_hash_short(&head->check, sizeof head->check, extent->chain);
}

uint16_t tc_lane_tag(const char *id)
{
    return (uint16_t)tc_hash_text(id, 0);
}

static bool is_index_name(const char *name, uint32_t *number)
{
    if (strncmp(name, LANE_PREFIX, strlen(LANE_PREFIX)) != 0)
        return false;
    *number = (uint32_t)strtoul(name + strlen(LANE_PREFIX), NULL, 10);
    char canonical[32];
    snprintf(canonical, sizeof canonical, INDEX_NAME, *number);
    return strcmp(name, canonical) == 0;
}

static int compare_numbers(const void *left, const void *right)
{
    const tc_lane_extent *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

bool tc_lanes_list(const char *folder, tc_arena *arena, tc_lanes *lanes, tc_error *err)
{
    *lanes = (tc_lanes){0};
    DIR *dir = opendir(folder);
    if (!dir)
        return tc_fail_errno(err, folder, "open");
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *file = readdir(dir);
        if (!file) {
            ok = errno == 0 || tc_fail_errno(err, folder, "read");
            break;
        }
        uint32_t number;
        if (!is_index_name(file->d_name, &number))
            continue;
        lanes->lanes = tc_arena_grow(arena, lanes->lanes, lanes->n_lanes, sizeof *lanes->lanes);
        if (!lanes->lanes)
            ok = tc_fail_memory(err);
        else if (lanes->n_lanes == TC_LANES_MAX)
            ok = tc_fail(err, TC_IN_FILE(folder), "a run has at most %d lanes", TC_LANES_MAX);
        else
            lanes->lanes[lanes->n_lanes++] = (tc_lane_extent){.number = number};
    }
    closedir(dir);
    if (ok && lanes->lanes)
        qsort(lanes->lanes, lanes->n_lanes, sizeof *lanes->lanes, compare_numbers);
    return ok;
}

bool tc_lane_has_lost_trace(const char *folder, uint32_t number)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" TRACE_NAME, folder, number);
    return access(path, F_OK) != 0 && errno == ENOENT;
}

static bool open_file(tc_lane_file *file, bool for_writing, tc_error *err)
{
    if (file->path.failed)
        return tc_fail_memory(err);
    int mode = for_writing ? O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW : O_RDONLY | O_NONBLOCK;
    struct stat status;
    file->fd = open(file->path.bytes, mode | O_CLOEXEC, 0666);
    if (file->fd < 0 || fstat(file->fd, &status) != 0)
        return tc_fail_errno(err, file->path.bytes, "open");
    file->size_bytes = (uint64_t)status.st_size;
    return true;
}

bool tc_lane_open(tc_lane *lane, const char *folder, uint32_t number, bool for_writing,
                  tc_error *err)
{
    *lane = (tc_lane){.index.fd = -1, .trace.fd = -1, .number = number, .is_open = true};
    tc_text_printf(&lane->trace.path, "%s/" TRACE_NAME, folder, number);
    tc_text_printf(&lane->index.path, "%s/" INDEX_NAME, folder, number);
    /* An index is never without its trace file. */
    return open_file(&lane->trace, for_writing, err) && open_file(&lane->index, for_writing, err);
}

static void close_file(tc_lane_file *file)
{
    if (file->fd >= 0)
        close(file->fd);
    tc_text_free(&file->path);
    tc_text_free(&file->buffer);
}

void tc_lane_close(tc_lane *lane)
{
    if (!lane->is_open)
        return;
    close_file(&lane->index);
    close_file(&lane->trace);
    tc_text_free(&lane->inflated);
    lane->is_open = false;
}

bool tc_lane_fail_damaged(const tc_lane_file *file, uint64_t offset, tc_error *err)
{
    return tc_fail(err, TC_IN_FILE(file->path.bytes),
                   "the trace is damaged in the block at byte %" PRIu64
                   "; restore the file, or run the cases again",
                   offset);
}

static bool read_stretch(tc_lane_file *file, uint64_t offset, uint64_t size_bytes, tc_error *err)
{
    if (size_bytes == 0 || offset > file->size_bytes || size_bytes > file->size_bytes - offset)
        return tc_lane_fail_damaged(file, offset, err);
    tc_text_truncate(&file->buffer, 0);
    char *bytes = tc_text_extend(&file->buffer, size_bytes);
    if (!bytes)
        return tc_fail_memory(err);
    for (size_t done = 0; done < size_bytes;) {
        ssize_t n = pread(file->fd, bytes + done, size_bytes - done, (off_t)(offset + done));
        if (n < 0)
            return tc_fail_errno(err, file->path.bytes, "read");
        if (n == 0)
            return tc_lane_fail_damaged(file, offset, err);
        done += (size_t)n;
    }
    return true;
}

bool tc_lane_read_frame(tc_lane *lane, uint64_t offset, tc_frame *frame, tc_error *err)
{
    tc_lane_file *index = &lane->index;
    tc_frame_head *head = &frame->head;
    if (!read_stretch(index, offset, TAGS_AT, err))
        return false;
    memcpy(head, index->buffer.bytes + sizeof(frame_opening), sizeof *head);
    frame->version = version_of(index->buffer.bytes, head->n_cases);
    if (head->n_cases > TC_BLOCK_CASES_MAX || head->entries_packed > index->size_bytes ||
        frame->version == 0)
        return tc_lane_fail_damaged(index, offset, err);
    if (!read_stretch(index, offset, frame_bytes(head), err))
        return false;
    frame->tags = index->buffer.bytes + TAGS_AT;
    frame->entries = index->buffer.bytes + index->buffer.length - head->entries_packed;
    return frame_check(&index->buffer, frame->version) == head->check ||
           tc_lane_fail_damaged(index, offset, err);
}

bool tc_lane_read_block(tc_lane *lane, const tc_frame *frame, tc_error *err)
{
    const tc_frame_head *head = &frame->head;
    return read_stretch(&lane->trace, head->block_offset, head->block_packed, err) &&
           (tc_hash_short(lane->trace.buffer.bytes, head->block_packed, 0) == head->block_hash ||
            tc_lane_fail_damaged(&lane->trace, head->block_offset, err));
}

bool tc_lane_advance(tc_lane *lane, tc_lane_extent *extent, tc_frame *frame, tc_error *err)
{
    if (!tc_lane_read_frame(lane, extent->index_bytes, frame, err))
        return false;
    if (frame->head.block_offset != extent->trace_bytes)
        return tc_lane_fail_damaged(&lane->index, extent->index_bytes, err);
    extend(extent, &frame->head);
    return true;
}

bool tc_lane_scan(tc_lane *lane, tc_lane_extent *extent, tc_error *err)
{
    *extent = (tc_lane_extent){.number = lane->number};
    tc_lane_extent further = *extent;
    tc_frame frame;
    while (extent->index_bytes < lane->index.size_bytes) {
        if (!tc_lane_advance(lane, &further, &frame, err) || !tc_lane_read_block(lane, &frame, err))
            return !err->is_system;
        *extent = further;
    }
    return true;
}

static bool cut(const tc_lane_file *file, uint64_t size_bytes, tc_error *err)
{
    return file->size_bytes == size_bytes || ftruncate(file->fd, (off_t)size_bytes) == 0 ||
           tc_fail_errno(err, file->path.bytes, "truncate");
}

bool tc_lane_mend(tc_lane *lane, tc_lane_extent *extent, tc_error *err)
{
    return tc_lane_scan(lane, extent, err) && cut(&lane->index, extent->index_bytes, err) &&
           cut(&lane->trace, extent->trace_bytes, err);
}

bool tc_lane_append(tc_lane *lane, tc_lane_extent *extent, const tc_frame *frame, const void *block,
                    tc_error *err)
{
    tc_frame_head head = frame->head;
    head.block_offset = extent->trace_bytes;
    frame_opening opening = opening_for(frame->version, head.n_cases);

    tc_text *out = &lane->index.buffer;
    tc_text_truncate(out, 0);
    tc_text_append(out, &opening, sizeof opening);
    tc_text_append(out, &head, sizeof head);
    tc_text_append(out, frame->tags, head.n_cases * TAG_BYTES);
    tc_text_append(out, empty_member_end, sizeof empty_member_end);
    tc_text_append(out, frame->entries, head.entries_packed);
    if (out->failed)
        return tc_fail_memory(err);
    head.check = frame_check(out, frame->version);
    memcpy(out->bytes + sizeof opening, &head, sizeof head);

    if (!tc_file_write_all(lane->trace.fd, lane->trace.path.bytes, block, head.block_packed, err) ||
        !tc_file_write_all(lane->index.fd, lane->index.path.bytes, out->bytes, out->length, err))
        return false;
    extend(extent, &head);
    return true;
}

static bool seal_file(const tc_lane_file *file, bool is_empty, tc_error *err)
{
    if (is_empty)
        return tc_file_remove_tree(file->path.bytes, err);
    return fsync(file->fd) == 0 || tc_fail_errno(err, file->path.bytes, "sync");
}

bool tc_lane_seal(const tc_lane *lane, const tc_lane_extent *extent, tc_error *err)
{
    bool is_empty = extent->index_bytes == 0;
    return seal_file(&lane->index, is_empty, err) && seal_file(&lane->trace, is_empty, err);
}
