/* Stores a record in formats 2 and 3: an entry for the index and a body with the rest, each a list
 * of tagged sections. docs/trace-format.md says how to add a section. */
#ifndef TC_TRACE_SECTIONS_H
#define TC_TRACE_SECTIONS_H

#include "engine/trace/entry.h"
#include "engine/trace/wire.h"

/* Appends to both texts, which may show afterwards that memory ran out. */
void tc_sections_write(tc_text *entries, tc_text *bodies, uint64_t ordinal,
                       const tc_record *record);

/* Any bytes are safe to read, and results point into them. False means damage, unless `in` names
 * something unknown or the arena has failed. */
bool tc_sections_read_entry(tc_wire *in, tc_entry_summary *entry);
/* `in` holds an entry, its body and nothing more. */
bool tc_sections_read_record(tc_wire *in, tc_arena *arena, tc_record *record);
/* Gives encoded hits to the last of the entries, which starts at that offset. */
void tc_sections_add_hits(tc_text *entries, size_t last_entry, const tc_text *hits);

#endif
