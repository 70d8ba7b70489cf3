/* Checks each size that a block claims against what it inflates to, in every format version. */
#include "engine/trace/inflated.h"

#include "engine/trace/format1.h"
#include "engine/trace/gzip.h"
#include "engine/trace/patches.h"
#include "engine/trace/sections.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
    bool (*read_entry)(tc_wire *in, tc_entry_summary *entry);
    bool (*read_record)(tc_wire *in, tc_arena *arena, tc_record *record);
    bool has_patches;
} formats[TC_TRACE_VERSION + 1] = {
    [1] = {tc_format1_read_entry, tc_format1_read_record, false},
    [2] = {tc_sections_read_entry, tc_sections_read_record, false},
    [3] = {tc_sections_read_entry, tc_sections_read_record, true},
};

/* Gives a frame's entries or its block's bodies, end to end. */
static tc_gzip_result unpack(const tc_frame *frame, const void *member, size_t member_bytes,
                             uint64_t inflated_bytes, tc_text *scratch, tc_text *out)
{
    const bool has_patches = formats[frame->version].has_patches;
    const tc_gzip_result result =
        tc_gzip_unpack(member, member_bytes, inflated_bytes, has_patches ? scratch : out);
    if (result != TC_GZIP_OK || !has_patches || tc_patches_apply(scratch, frame->head.n_cases, out))
        return result;
    return out->failed ? TC_GZIP_NO_MEMORY : TC_GZIP_DAMAGED;
}

static bool check_unpacked(tc_gzip_result result, const tc_lane_file *file, uint64_t offset,
                           tc_error *err)
{
    if (result == TC_GZIP_NO_MEMORY)
        return tc_fail_memory(err);
    return result == TC_GZIP_OK || tc_lane_fail_damaged(file, offset, err);
}

static bool fail_unreadable(const tc_wire *in, const tc_lane_file *file, uint64_t offset,
                            tc_error *err)
{
    if (!in->unknown)
        return tc_lane_fail_damaged(file, offset, err);
    return tc_fail(err, TC_IN_FILE(file->path.bytes),
                   "the trace has %s %" PRIu64 ", which tilecheck " TC_VERSION
                   " does not know; use a newer tilecheck",
                   in->unknown, in->unknown_number);
}

bool tc_entry_list_unpack(tc_lane *lane, const tc_frame *frame, uint64_t position,
                          tc_entry_list *list, tc_entry_visit visit, void *context, tc_error *err)
{
    const tc_frame_head *head = &frame->head;
    tc_gzip_result result = unpack(frame, frame->entries, head->entries_packed, head->entries_plain,
                                   &lane->inflated, &list->plain);
    if (!check_unpacked(result, &lane->index, tc_position_offset(position), err))
        return false;
    free(list->starts);
    list->starts = calloc(head->n_cases + 1, sizeof *list->starts);
    if (!list->starts)
        return tc_fail_memory(err);
    list->version = frame->version;
    list->n_entries = head->n_cases;

    tc_wire in = tc_wire_over(list->plain.bytes, list->plain.length);
    const bool has_patches = formats[list->version].has_patches;
    const uint64_t most =
        head->block_plain + (has_patches ? head->n_cases * TC_PATCHED_LIST_BYTES_MAX : 0);
    uint64_t claimed = 0;
    for (size_t i = 0; i < list->n_entries; i++) {
        tc_entry_summary entry;
        if (!formats[list->version].read_entry(&in, &entry) || entry.body_bytes > most - claimed)
            return fail_unreadable(&in, &lane->index, tc_position_offset(position), err);
        claimed += entry.body_bytes;
        list->starts[i + 1] = (tc_case_start){list->plain.length - tc_wire_left(&in), claimed};
        entry.position = position + i;
        if (visit && !visit(&entry, context, err))
            return false;
    }
    return ((has_patches || claimed == most) && tc_wire_left(&in) == 0) ||
           tc_lane_fail_damaged(&lane->index, tc_position_offset(position), err);
}

void tc_entry_list_free(tc_entry_list *list)
{
    tc_text_free(&list->plain);
    free(list->starts);
}

bool tc_inflated_load(tc_lane *lane, uint64_t position, tc_inflated *block, tc_error *err)
{
    tc_frame frame;
    if (!tc_lane_read_frame(lane, tc_position_offset(position), &frame, err) ||
        !tc_entry_list_unpack(lane, &frame, position, &block->list, NULL, NULL, err) ||
        !tc_lane_read_block(lane, &frame, err))
        return false;
    block->position = position;
    block->offset = frame.head.block_offset;
    tc_gzip_result result = unpack(&frame, lane->trace.buffer.bytes, frame.head.block_packed,
                                   frame.head.block_plain, &lane->inflated, &block->bodies);
    if (result == TC_GZIP_OK &&
        block->bodies.length != block->list.starts[block->list.n_entries].body)
        result = TC_GZIP_DAMAGED;
    return check_unpacked(result, &lane->trace, block->offset, err);
}

void tc_inflated_free(tc_inflated *block)
{
    tc_entry_list_free(&block->list);
    tc_text_free(&block->bodies);
}

/* The record will point into this copy of its entry and body, and so outlive the block. */
static tc_wire copy_case(const tc_inflated *block, size_t slot, tc_arena *arena)
{
    const tc_case_start start = block->list.starts[slot], end = block->list.starts[slot + 1];
    const size_t entry_bytes = end.entry - start.entry, body_bytes = end.body - start.body;
    uint8_t *copy = tc_arena_bytes(arena, entry_bytes + body_bytes);
    if (!copy)
        return (tc_wire){.failed = true};
    memcpy(copy, block->list.plain.bytes + start.entry, entry_bytes);
    memcpy(copy + entry_bytes, block->bodies.bytes + start.body, body_bytes);
    return tc_wire_over(copy, entry_bytes + body_bytes);
}

bool tc_inflated_read_record(const tc_inflated *block, size_t slot, tc_arena *arena,
                             tc_record *record, tc_wire *in)
{
    *in = slot < block->list.n_entries ? copy_case(block, slot, arena) : (tc_wire){.failed = true};
    return !in->failed && formats[block->list.version].read_record(in, arena, record);
}

bool tc_inflated_fail_record(const tc_inflated *block, const tc_lane *lane, const tc_wire *in,
                             tc_error *err)
{
    return fail_unreadable(in, &lane->trace, block->offset, err);
}
