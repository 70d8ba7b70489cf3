#include "engine/trace/entry.h"

static int8_t type_number(const char *name)
{
    tc_type type;
    if (!tc_type_find(name, &type))
        return -1;
    return (int8_t)type;
}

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
        .cast_from = -1,
        .cast_to = -1,
    };
    for (size_t i = 0; i < record->n_findings; i++) {
        const tc_finding *finding = &record->findings[i];
        *(finding->is_note ? &entry.note_kinds : &entry.kinds) |= TC_KIND_BIT(finding->kind);
    }
    for (size_t i = 0; i < record->n_tensors; i++)
        entry.size_bytes += tc_record_tensor_bytes(&record->tensors[i]);
    for (size_t i = 0; i < record->n_params; i++) {
        const tc_record_param *param = &record->params[i];
        if (strcmp(param->name, "from") == 0)
            entry.cast_from = type_number(param->value);
        else if (strcmp(param->name, "to") == 0)
            entry.cast_to = type_number(param->value);
    }
    return entry;
}

const char *tc_entry_param(const tc_entry_summary *entry, const char *name)
{
    const int type = strcmp(name, "from") == 0 ? entry->cast_from
                     : strcmp(name, "to") == 0 ? entry->cast_to
                                               : -1;
    return type < 0 ? NULL : tc_types[type].name;
}
