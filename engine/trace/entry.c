/* Sums a record up as its entry. */
#include "engine/trace/entry.h"

tc_entry_summary tc_entry_of(const tc_record *record)
{
    tc_entry_summary entry = {
        .id = record->id,
        .status = record->status,
        .has_hashes = record->has_hashes,
        .wants_golden = record->wants_golden,
        .has_cycles = record->outcome.has_cycles,
        .hashes = record->hashes,
        .cycles = record->outcome.cycles,
        .cycles_origin = record->outcome.cycles_origin,
        .tile_total = record->tile_total,
    };
    for (size_t i = 0; i < record->n_findings; i++) {
        const tc_finding *finding = &record->findings[i];
        *(finding->is_note ? &entry.note_kinds : &entry.kinds) |= TC_KIND_BIT(finding->kind);
    }
    for (size_t i = 0; i < record->n_tensors; i++)
        entry.size_bytes += tc_record_tensor_bytes(&record->tensors[i]);
    for (size_t i = 0; i < record->n_params; i++)
        if (record->params[i].is_indexed)
            tc_entry_add_param(&entry, record->params[i].name, record->params[i].value);
    return entry;
}

void tc_entry_add_param(tc_entry_summary *entry, const char *name, const char *value)
{
    if (entry->n_params < TC_ENTRY_PARAMS_MAX)
        entry->params[entry->n_params++] = (tc_indexed_param){name, value};
}

const char *tc_entry_param(const tc_entry_summary *entry, const char *name)
{
    for (size_t i = 0; i < entry->n_params; i++)
        if (strcmp(entry->params[i].name, name) == 0)
            return entry->params[i].value;
    return NULL;
}

tc_record tc_entry_start_record(const tc_entry_summary *entry)
{
    return (tc_record){
        .id = entry->id,
        .status = entry->status,
        .has_hashes = entry->has_hashes,
        .wants_golden = entry->wants_golden,
        .hashes = entry->hashes,
        .tile_total = entry->tile_total,
        .outcome = {.cycles = entry->cycles,
                    .has_cycles = entry->has_cycles,
                    .cycles_origin = entry->cycles_origin},
    };
}
