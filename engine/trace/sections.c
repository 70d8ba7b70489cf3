/* Holds the table of sections, and puts a tag and a length around the contents of each. */
#include "engine/trace/sections.h"

#include "engine/trace/codec.h"

#include <assert.h>

enum { OPTIONAL, REQUIRED }; /* the lowest bit of a section's head; the tag is above it */

/* A section has a part in the entry, a part in the body, or both. */
typedef struct {
    unsigned need;
    void (*put_entry)(tc_text *out, const tc_entry_summary *entry);
    void (*get_entry)(tc_wire *in, tc_entry_summary *entry);
    void (*put_body)(tc_text *out, const tc_record *record);
    void (*get_body)(tc_wire *in, tc_arena *arena, tc_record *record);
} section_codec;

enum { HITS_TAG = 13 };

/* They are decoded only when a report wants them. */
static void find_hits(tc_wire *in, tc_entry_summary *entry)
{
    entry->hits_bytes = tc_wire_left(in);
    entry->hits = tc_wire_get_bytes(in, entry->hits_bytes);
}

/* The index is the tag, so rows are only ever appended. */
static const section_codec sections[] = {
    [1] = {REQUIRED, tc_encode_case, tc_decode_case, tc_encode_totals, tc_decode_totals},
    [2] = {OPTIONAL, tc_encode_hashes, tc_decode_hashes, NULL, NULL},
    [3] = {REQUIRED, tc_encode_indexed_params, tc_decode_indexed_params, tc_encode_params,
           tc_decode_params},
    [4] = {REQUIRED, tc_encode_kinds, tc_decode_kinds, tc_encode_findings, tc_decode_findings},
    [5] = {REQUIRED, NULL, NULL, tc_encode_tensors, tc_decode_tensors},
    [6] = {OPTIONAL, NULL, NULL, tc_encode_steps, tc_decode_steps},
    [7] = {OPTIONAL, tc_encode_cycles_origin, tc_decode_cycles_origin, tc_encode_simulated,
           tc_decode_simulated},
    [8] = {OPTIONAL, NULL, NULL, tc_encode_profiles, tc_decode_profiles},
    [9] = {OPTIONAL, NULL, NULL, tc_encode_histories, tc_decode_histories},
    [10] = {OPTIONAL, tc_encode_tile_total, tc_decode_tile_total, NULL, NULL},
    [11] = {OPTIONAL, NULL, NULL, tc_encode_pages, tc_decode_pages},
    [12] = {OPTIONAL, NULL, NULL, tc_encode_places, tc_decode_places},
    [HITS_TAG] = {OPTIONAL, NULL, find_hits, NULL, NULL},
    [14] = {OPTIONAL, NULL, NULL, tc_encode_moments, tc_decode_moments},
    [15] = {OPTIONAL, NULL, NULL, tc_encode_wide_events, tc_decode_wide_events},
};

/* These put a number in the place of a 0 that was written before it was known. */
static void fill_long_number(tc_text *out, size_t at, uint64_t number)
{
    uint8_t digits[TC_WIRE_NUMBER_BYTES];
    const size_t n_digits = tc_wire_spell(digits, number), n_after = out->length - at - 1;
    if (!tc_text_extend(out, n_digits - 1))
        return;
    memmove(out->bytes + at + n_digits, out->bytes + at + 1, n_after);
    memcpy(out->bytes + at, digits, n_digits);
}

static inline void fill_number(tc_text *out, size_t at, uint64_t number)
{
    if (number >= 0x80)
        fill_long_number(out, at, number);
    else if (!out->failed)
        out->bytes[at] = (char)number;
}

/* A section with nothing to say is left out. Returns whether this one was written. */
static bool put_section(tc_text *out, uint64_t tag, const tc_entry_summary *entry,
                        const tc_record *record)
{
    const section_codec *section = &sections[tag];
    if (entry ? !section->put_entry : !section->put_body)
        return false;
    const size_t start = out->length;
    TC_WIRE_PUT(out, tag << 1 | section->need, 0); /* the length is filled in below */
    const size_t contents_at = out->length;
    if (entry)
        section->put_entry(out, entry);
    else
        section->put_body(out, record);
    const size_t size_bytes = out->length - contents_at;
    if (size_bytes == 0)
        tc_text_truncate(out, start);
    else
        fill_number(out, contents_at - 1, size_bytes);
    return size_bytes > 0;
}

/* Writes the entry, or the body if `entry` is NULL. Unknown tags are newer than all in the table,
 * so they come last. */
static void put_sections(tc_text *out, const tc_entry_summary *entry, const tc_record *record)
{
    const size_t count_at = out->length;
    tc_wire_put(out, 0);
    uint64_t count = 0;
    for (uint64_t tag = 1; tag < TC_COUNT(sections); tag++)
        count += put_section(out, tag, entry, record);
    for (size_t i = 0; i < record->n_unknown_sections; i++) {
        const tc_unknown_section *unknown = &record->unknown_sections[i];
        if (unknown->is_in_entry != (entry != NULL))
            continue;
        tc_wire_put(out, unknown->tag << 1 | OPTIONAL);
        tc_wire_put(out, unknown->size_bytes);
        tc_wire_put_bytes(out, unknown->bytes, unknown->size_bytes);
        count++;
    }
    fill_number(out, count_at, count);
}

void tc_sections_write(tc_text *entries, tc_text *bodies, uint64_t ordinal, const tc_record *record)
{
    const size_t start = bodies->length;
    put_sections(bodies, NULL, record);
    if (bodies->failed)
        return;
    tc_entry_summary entry = tc_entry_of(record);
    entry.ordinal = ordinal;
    entry.body_bytes = bodies->length - start;
    entry.body_hash = tc_hash_short(bodies->bytes + start, entry.body_bytes, 0);
    put_sections(entries, &entry, record);
}

void tc_sections_add_hits(tc_text *entries, size_t last_entry, const tc_text *hits)
{
    for (size_t tag = HITS_TAG + 1; tag < TC_COUNT(sections); tag++)
        assert(!sections[tag].put_entry); /* the tags of an entry must rise */
    if (entries->failed)
        return;
    entries->bytes[last_entry]++;
    tc_wire_put(entries, HITS_TAG << 1 | OPTIONAL);
    tc_wire_put(entries, hits->length);
    tc_wire_put_bytes(entries, hits->bytes, hits->length);
}

/* What a list of sections is read into. */
typedef struct {
    tc_entry_summary *entry; /* NULL while the body is read */
    tc_record *record;
    tc_arena *arena; /* NULL if only the entry is wanted */
    size_t n_unknown;
    tc_unknown_section *unknown;
} section_reader;

static void get_known(tc_wire *in, const section_codec *section, const section_reader *reader)
{
    if (reader->entry && section->get_entry)
        section->get_entry(in, reader->entry);
    else if (!reader->entry && section->get_body)
        section->get_body(in, reader->arena, reader->record);
    else
        tc_wire_fail(in);
}

static void get_unknown(tc_wire *in, uint64_t tag, section_reader *reader)
{
    tc_entry_summary *entry = reader->entry;
    const tc_unknown_section section = {tag, entry != NULL, tc_wire_left(in), in->next};
    in->next = in->end;
    if (entry)
        entry->body_hash = tc_hash_short(section.bytes, section.size_bytes, entry->body_hash + tag);
    if (!reader->arena)
        return;
    reader->unknown =
        tc_arena_grow(reader->arena, reader->unknown, reader->n_unknown, sizeof section);
    if (reader->unknown)
        reader->unknown[reader->n_unknown++] = section;
    else
        tc_wire_fail(in);
}

/* After a section that fails, the rest are still searched for an unknown required one. It may be
 * why the other made no sense, and then the trace is newer rather than damaged. */
static bool get_sections(tc_wire *in, section_reader *reader)
{
    tc_wire contents = {0};
    uint64_t last_tag = 0;
    for (uint64_t n_left = tc_wire_get64(in); n_left > 0; n_left--) {
        const uint64_t head = tc_wire_get64(in), tag = head >> 1, size_bytes = tc_wire_get64(in);
        const uint8_t *bytes = tc_wire_get_bytes(in, size_bytes);
        if (!bytes || tag <= last_tag)
            return tc_wire_fail(in);
        last_tag = tag;
        const bool is_known = tag < TC_COUNT(sections);
        if (!is_known && (head & 1) == REQUIRED)
            return tc_wire_fail_unknown(in, "required section", tag);
        if (contents.failed)
            continue;
        contents = tc_wire_over(bytes, size_bytes);
        if (is_known)
            get_known(&contents, &sections[tag], reader);
        else
            get_unknown(&contents, tag, reader);
        if (tc_wire_left(&contents) > 0)
            tc_wire_fail(&contents);
    }
    if (contents.failed)
        tc_wire_fail_unknown(in, contents.unknown, contents.unknown_number);
    return !in->failed;
}

/* Section 1 alone is never left out. It gives the entry its id and the body its codelet. */
static bool get_entry(tc_wire *in, section_reader *reader)
{
    *reader->entry = (tc_entry_summary){0};
    return get_sections(in, reader) && reader->entry->id;
}

bool tc_sections_read_entry(tc_wire *in, tc_entry_summary *entry)
{
    return get_entry(in, &(section_reader){.entry = entry});
}

bool tc_sections_read_record(tc_wire *in, tc_arena *arena, tc_record *record)
{
    tc_entry_summary entry;
    section_reader reader = {.entry = &entry, .record = record, .arena = arena};
    if (!get_entry(in, &reader))
        return false;
    *record = tc_entry_start_record(&entry);
    reader.entry = NULL;
    if (!get_sections(in, &reader))
        return false;
    record->n_unknown_sections = reader.n_unknown;
    record->unknown_sections = reader.unknown;
    return record->codelet && tc_wire_left(in) == 0;
}
