/* Format 1 lays out its lists as format 2 does, so only the fields around them are read here. */
#include "engine/trace/format1.h"

#include "engine/trace/codec.h"

enum { HAS_HASHES = 1, WANTS_GOLDEN = 2, HAS_CYCLES = 4 };

/* An entry has a field for each of a cast's two types, which is -1 in other cases. */
static void get_cast_type(tc_wire *in, const char *param, tc_entry_summary *entry)
{
    const int32_t type = tc_wire_get_signed32(in);
    if (type < -1 || type >= TC_TYPE_COUNT)
        tc_wire_fail(in);
    else if (type >= 0)
        tc_entry_add_param(entry, param, tc_types[type].name);
}

bool tc_format1_read_entry(tc_wire *in, tc_entry_summary *entry)
{
    const uint32_t all_kinds = TC_KIND_BIT(TC_BAD_RESULTS + 1) - 1;
    *entry = (tc_entry_summary){.id = tc_wire_get_string(in)};
    entry->status = (tc_status)tc_wire_get(in, TC_SKIP);
    const uint32_t flags = tc_wire_get32(in);
    entry->has_hashes = flags & HAS_HASHES;
    entry->wants_golden = flags & WANTS_GOLDEN;
    entry->has_cycles = flags & HAS_CYCLES;
    entry->kinds = (uint32_t)tc_wire_get(in, all_kinds);
    entry->note_kinds = (uint32_t)tc_wire_get(in, all_kinds);
    get_cast_type(in, "from", entry);
    get_cast_type(in, "to", entry);
    entry->cycles = tc_wire_get64(in);
    entry->size_bytes = tc_wire_get64(in);
    entry->body_bytes = tc_wire_get64(in);
    entry->ordinal = tc_wire_get64(in);
    tc_wire_copy(in, &entry->body_hash, sizeof entry->body_hash);
    if (entry->has_hashes)
        tc_wire_copy(in, &entry->hashes, sizeof entry->hashes);
    return !in->failed;
}

bool tc_format1_read_record(tc_wire *in, tc_arena *arena, tc_record *record)
{
    tc_entry_summary entry;
    if (!tc_format1_read_entry(in, &entry))
        return false;
    *record = tc_entry_start_record(&entry);
    record->codelet = tc_wire_get_string(in);
    tc_decode_params(in, arena, record);
    tc_decode_findings(in, arena, record);
    record->n_pieces = tc_wire_get64(in);
    record->max_tile_bytes = tc_wire_get64(in);
    record->outcome.fp_flags = tc_wire_get32(in);
    record->outcome.was_stopped = tc_wire_get_bool(in);
    tc_decode_tensors(in, arena, record);
    tc_decode_steps(in, arena, record);
    in->unknown = NULL; /* no newer tilecheck writes this format, so a strange value is damage */
    return !in->failed && tc_wire_left(in) == 0;
}
