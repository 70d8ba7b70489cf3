/* Writes the contents of each section. decode.c reads them in the same order. */
#include "engine/trace/codec.h"
#include "engine/trace/value_recipe.h"

static unsigned flag(bool is_set, unsigned bit)
{
    return is_set ? bit : 0;
}

void tc_encode_case(tc_text *out, const tc_entry_summary *entry)
{
    /* A reader that skips the cycles' origin must not take simulated ones for an estimate. */
    const bool has_estimate = entry->has_cycles && entry->cycles_origin != TC_CYCLES_SIMULATED;
    tc_wire_put_string(out, entry->id);
    TC_WIRE_PUT(out, entry->status,
                flag(entry->wants_golden, TC_ENTRY_WANTS_GOLDEN) |
                    flag(has_estimate, TC_ENTRY_HAS_ESTIMATE),
                entry->cycles, entry->size_bytes, entry->body_bytes, entry->ordinal);
    tc_wire_put_bytes(out, &entry->body_hash, sizeof entry->body_hash);
}

void tc_encode_hashes(tc_text *out, const tc_entry_summary *entry)
{
    if (entry->has_hashes)
        tc_wire_put_bytes(out, &entry->hashes, sizeof entry->hashes);
}

void tc_encode_indexed_params(tc_text *out, const tc_entry_summary *entry)
{
    for (size_t i = 0; i < entry->n_params; i++) {
        tc_wire_put_string(out, entry->params[i].name);
        tc_wire_put_string(out, entry->params[i].value);
    }
}

/* A list rather than a set of bits, so that the format has room for any number of kinds. */
void tc_encode_kinds(tc_text *out, const tc_entry_summary *entry)
{
    if (!entry->kinds && !entry->note_kinds)
        return;
    for (unsigned kind = 0; kind < TC_KIND_COUNT; kind++) {
        const unsigned uses = flag(entry->kinds & TC_KIND_BIT(kind), TC_KIND_FAILS) |
                              flag(entry->note_kinds & TC_KIND_BIT(kind), TC_KIND_IS_NOTED);
        if (uses) {
            TC_WIRE_PUT(out, kind, uses);
        }
    }
}

void tc_encode_tile_total(tc_text *out, const tc_entry_summary *entry)
{
    const tc_tile_total *total = &entry->tile_total;
    if (!total->is_known)
        return;
    TC_WIRE_PUT(out, total->tile, total->data_bytes, total->state_bytes, total->code_bytes);
}

void tc_encode_totals(tc_text *out, const tc_record *record)
{
    tc_wire_put_string(out, record->codelet);
    TC_WIRE_PUT(out, record->n_pieces, record->max_tile_bytes, record->outcome.fp_flags,
                record->outcome.was_stopped);
}

void tc_encode_params(tc_text *out, const tc_record *record)
{
    tc_wire_put(out, record->n_params);
    for (size_t i = 0; i < record->n_params; i++) {
        tc_wire_put_string(out, record->params[i].name);
        tc_wire_put_string(out, record->params[i].value);
        tc_wire_put(out, flag(record->params[i].is_method, TC_STORED_PARAM_IS_METHOD) |
                             flag(record->params[i].is_indexed, TC_STORED_PARAM_IS_INDEXED));
    }
}

static void put_finding(tc_text *out, const tc_finding *finding)
{
    TC_WIRE_PUT(out, finding->kind,
                flag(finding->is_note, TC_FINDING_IS_NOTE) |
                    flag(finding->tensor != NULL, TC_FINDING_HAS_TENSOR) |
                    flag(finding->has_index, TC_FINDING_HAS_INDEX) |
                    flag(finding->expected != NULL, TC_FINDING_HAS_EXPECTED) |
                    flag(finding->actual != NULL, TC_FINDING_HAS_ACTUAL) |
                    flag(finding->source.file != NULL, TC_FINDING_HAS_SOURCE));
    tc_wire_put_string(out, finding->message);
    TC_WIRE_PUT(out, finding->count, tc_wire_zigzag(finding->tile),
                tc_wire_zigzag(finding->worker));
    if (finding->tensor)
        tc_wire_put_string(out, finding->tensor);
    if (finding->has_index)
        tc_wire_put_signed(out, finding->index);
    if (finding->expected)
        tc_wire_put_string(out, finding->expected);
    if (finding->actual)
        tc_wire_put_string(out, finding->actual);
    if (finding->source.file) {
        tc_wire_put_string(out, finding->source.file);
        tc_wire_put(out, finding->source.line);
    }
}

void tc_encode_findings(tc_text *out, const tc_record *record)
{
    tc_wire_put(out, record->n_findings);
    for (size_t i = 0; i < record->n_findings; i++)
        put_finding(out, &record->findings[i]);
}

static void put_values(tc_text *out, const tc_record_tensor *tensor, const tc_record_bytes *values)
{
    if (values->recipe) {
        tc_wire_put(out, TC_BYTES_BY_RECIPE);
        tc_value_recipe_put(out, tensor, values);
    } else if (values->whole) {
        tc_wire_put(out, TC_BYTES_WHOLE);
        tc_wire_put_bytes(out, values->whole, tc_record_tensor_bytes(tensor));
    } else if (values->chunks) {
        TC_WIRE_PUT(out, TC_BYTES_CHUNKED, values->n_chunks);
        for (size_t i = 0; i < values->n_chunks; i++) {
            const tc_chunk *chunk = &values->chunks[i];
            tc_wire_put_bytes(out, &chunk->hash, sizeof chunk->hash);
            tc_wire_put(out, chunk->bytes != NULL);
            if (chunk->bytes)
                tc_wire_put_bytes(out, chunk->bytes, tc_record_chunk_bytes(tensor, i));
        }
    } else {
        tc_wire_put(out, TC_BYTES_ABSENT);
    }
}

static void put_blocks(tc_text *out, const tc_record_tensor *tensor)
{
    tc_wire_put(out, tensor->n_blocks);
    for (size_t i = 0; i < tensor->n_blocks; i++) {
        const tc_block *block = &tensor->blocks[i];
        TC_WIRE_PUT(out, block->tile, block->address, block->n_elems, block->first,
                    block->guard_before, block->guard_after);
    }
    tc_wire_put(out, tensor->n_guards);
    for (size_t i = 0; i < tensor->n_guards; i++) {
        const tc_record_guard *guard = &tensor->guards[i];
        size_t size_bytes = tc_block_guard_bytes(&tensor->blocks[guard->block]);
        tc_wire_put(out, guard->block);
        tc_wire_put_bytes(out, guard->bytes, size_bytes);
        tc_wire_put_bytes(out, guard->authors, size_bytes);
    }
}

static void put_tensor(tc_text *out, const tc_record_tensor *tensor)
{
    tc_wire_put_string(out, tensor->name);
    TC_WIRE_PUT(out, tensor->type, tensor->metadata, tensor->guard_word, tensor->role,
                flag(tensor->is_copied, TC_TENSOR_IS_COPIED) |
                    flag(tensor->has_rows, TC_TENSOR_HAS_ROWS) |
                    flag(tensor->is_in_order, TC_TENSOR_IS_IN_ORDER) |
                    flag(tensor->authors != NULL, TC_TENSOR_HAS_AUTHORS),
                tensor->n_elems, tensor->piece_start, tensor->rank);
    for (uint32_t i = 0; i < tensor->rank; i++)
        tc_wire_put(out, tensor->shape[i]);
    put_blocks(out, tensor);
    put_values(out, tensor, &tensor->initial);
    put_values(out, tensor, &tensor->final);
    put_values(out, tensor, &tensor->expected);
    if (tensor->authors)
        tc_wire_put_bytes(out, tensor->authors, tc_record_tensor_bytes(tensor));
}

void tc_encode_tensors(tc_text *out, const tc_record *record)
{
    tc_wire_put(out, record->n_tensors);
    for (size_t i = 0; i < record->n_tensors; i++)
        put_tensor(out, &record->tensors[i]);
}

static void put_activity(tc_text *out, const tc_activity *activity)
{
    tc_wire_put_string(out, activity->kernel);
    TC_WIRE_PUT(out, activity->tile, activity->worker, activity->start_cycle, activity->cycles,
                activity->loads, activity->stores, activity->fp_flags);
}

static void put_range(tc_text *out, const tc_range *range)
{
    TC_WIRE_PUT(out, range->tile, range->worker, range->tensor, range->block, range->is_write,
                tc_wire_zigzag(range->start), range->length, range->stride, range->count);
}

static void put_event(tc_text *out, const tc_event *event)
{
    TC_WIRE_PUT(out, event->kind, event->tile, tc_wire_zigzag(event->peer), event->address,
                event->n_words, tc_wire_zigzag(event->cycle), tc_wire_zigzag(event->peer_cycle));
}

static void put_dropped(tc_text *out, uint64_t n_dropped, uint64_t hash)
{
    tc_wire_put(out, n_dropped);
    if (n_dropped > 0)
        tc_wire_put_bytes(out, &hash, sizeof hash);
}

static void put_step(tc_text *out, const tc_step_outcome *step)
{
    tc_wire_put(out, step->kind);
    tc_wire_put_string(out, step->name);
    TC_WIRE_PUT(out, step->cycles, step->n_activities);
    for (size_t i = 0; i < step->n_activities; i++)
        put_activity(out, &step->activities[i]);
    tc_wire_put(out, step->n_ranges);
    for (size_t i = 0; i < step->n_ranges; i++)
        put_range(out, &step->ranges[i]);
    put_dropped(out, step->n_dropped_ranges, step->dropped_ranges_hash);
    tc_wire_put(out, step->n_events);
    for (size_t i = 0; i < step->n_events; i++)
        put_event(out, &step->events[i]);
    put_dropped(out, step->n_dropped_events, step->dropped_events_hash);
}

void tc_encode_steps(tc_text *out, const tc_record *record)
{
    tc_wire_put(out, record->outcome.n_steps);
    for (size_t i = 0; i < record->outcome.n_steps; i++)
        put_step(out, &record->outcome.steps[i]);
}

void tc_encode_cycles_origin(tc_text *out, const tc_entry_summary *entry)
{
    if (entry->has_cycles && entry->cycles_origin != TC_CYCLES_ESTIMATED)
        tc_wire_put(out, entry->cycles_origin);
}

void tc_encode_simulated(tc_text *out, const tc_record *record)
{
    const tc_outcome *outcome = &record->outcome;
    if (record->n_profiles == 0)
        return;
    for (size_t i = 0; i < outcome->n_steps; i++)
        for (size_t j = 0; j < outcome->steps[i].n_activities; j++)
            tc_wire_put(out, outcome->steps[i].activities[j].is_simulated);
}

/* The totals come last, so that what the cases of a kernel share is one run of bytes for gzip. */
static void put_profile(tc_text *out, const tc_record_profile *profile)
{
    const char *last_file = "";
    tc_wire_put_string(out, profile->kernel);
    TC_WIRE_PUT(out, profile->n_vertices, profile->n_lines);
    for (size_t i = 0; i < profile->n_lines; i++) {
        const tc_profile_line *line = &profile->lines[i];
        const char *file = line->source.file ? line->source.file : "";
        const bool has_new_file = strcmp(file, last_file) != 0;
        TC_WIRE_PUT(out,
                    flag(line->is_supervisors, TC_LINE_IS_SUPERVISORS) |
                        flag(has_new_file, TC_LINE_HAS_NEW_FILE) |
                        flag(line->calls != NULL, TC_LINE_HAS_CALLS),
                    line->address, line->source.line);
        tc_wire_put_string(out, line->text);
        if (has_new_file)
            tc_wire_put_string(out, file);
        if (line->calls)
            tc_wire_put_string(out, line->calls);
        last_file = file;
    }
    for (size_t i = 0; i < profile->n_lines; i++) {
        TC_WIRE_PUT(out, profile->lines[i].count, profile->lines[i].cycles);
    }
}

void tc_encode_profiles(tc_text *out, const tc_record *record)
{
    if (record->n_profiles > 0)
        tc_wire_put(out, record->n_profiles);
    for (size_t i = 0; i < record->n_profiles; i++)
        put_profile(out, &record->profiles[i]);
}

static void put_history(tc_text *out, const tc_history *history)
{
    TC_WIRE_PUT(out, history->worker, history->n_issued, history->n_kept);
    for (size_t i = 0; i < history->n_kept; i++) {
        const tc_issued *issued = &history->kept[i];
        TC_WIRE_PUT(out, issued->line, issued->cycle - (i ? issued[-1].cycle : 0),
                    issued->n_writes);
        for (uint32_t j = 0; j < issued->n_writes; j++) {
            TC_WIRE_PUT(out, issued->writes[j].number, issued->writes[j].bits,
                        issued->writes[j].unknown);
        }
    }
}

void tc_encode_histories(tc_text *out, const tc_record *record)
{
    if (record->n_vertices > 0)
        tc_wire_put(out, record->n_vertices);
    for (size_t i = 0; i < record->n_vertices; i++) {
        const tc_record_vertex *vertex = &record->vertices[i];
        TC_WIRE_PUT(out, vertex->step, vertex->tile, vertex->profile, vertex->n_histories);
        for (size_t j = 0; j < vertex->n_histories; j++)
            put_history(out, &vertex->histories[j]);
    }
}

static void put_page(tc_text *out, const tc_record *record, const tc_tensor_page *page)
{
    const size_t size_bytes =
        tc_page_bytes(tc_record_tensor_bytes(&record->tensors[page->tensor]), page->number);
    TC_WIRE_PUT(out, page->tensor, page->number);
    tc_wire_put_bytes(out, &page->hash, sizeof page->hash);
    tc_wire_put(out, page->authors ? TC_PAGE_WITH_AUTHORS
                     : page->bytes ? TC_PAGE_WITH_BYTES
                                   : TC_PAGE_HASH_ONLY);
    tc_wire_put_bytes(out, page->bytes, page->bytes ? size_bytes : 0);
    tc_wire_put_bytes(out, page->authors, page->authors ? size_bytes : 0);
}

void tc_encode_pages(tc_text *out, const tc_record *record)
{
    for (size_t i = 0; record->outcome.has_pages && i < record->outcome.n_steps; i++) {
        const tc_step_outcome *step = &record->outcome.steps[i];
        tc_wire_put(out, step->n_pages);
        for (size_t j = 0; j < step->n_pages; j++)
            put_page(out, record, &step->pages[j]);
    }
}

void tc_encode_places(tc_text *out, const tc_record *record)
{
    for (size_t i = 0; i < record->n_findings; i++) {
        if (!record->findings[i].has_step)
            continue;
        TC_WIRE_PUT(out, i, record->findings[i].step);
        tc_wire_put_string(out, record->findings[i].vertex);
    }
}

void tc_encode_moments(tc_text *out, const tc_record *record)
{
    for (size_t i = 0; i < record->n_findings; i++) {
        const tc_moment *moment = &record->findings[i].moment;
        if (moment->clock == TC_NO_CLOCK)
            continue;
        TC_WIRE_PUT(out, i, moment->clock, moment->step, tc_wire_zigzag(moment->cycle));
    }
}

void tc_encode_wide_events(tc_text *out, const tc_record *record)
{
    for (size_t i = 0; i < record->outcome.n_steps; i++) {
        const tc_step_outcome *step = &record->outcome.steps[i];
        for (size_t j = 0; j < step->n_events; j++) {
            if (!step->events[j].is_wide)
                continue;
            TC_WIRE_PUT(out, i, j);
        }
    }
}
