/* Reads the entries and bodies of trace format 1, which has fields in a fixed order and no
 * sections. Nothing writes this format. */
#ifndef TC_TRACE_FORMAT1_H
#define TC_TRACE_FORMAT1_H

#include "engine/trace/entry.h"
#include "engine/trace/wire.h"

/* These promise the same as their twins in sections.h. */
bool tc_format1_read_entry(tc_wire *in, tc_entry_summary *entry);
bool tc_format1_read_record(tc_wire *in, tc_arena *arena, tc_record *record);

#endif
