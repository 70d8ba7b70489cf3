/* Reads the contents of each section, and checks every count and index so that no later code has
 * to. */
#include "engine/ipu/registers.h"
#include "engine/trace/codec.h"
#include "engine/trace/value_recipe.h"

/* Eight times this, and the sum of a few of them, is far from overflowing. */
#define ELEMS_MAX (UINT64_C(1) << 56)

/* The fewest bytes that one item takes. A count must fit the bytes left, which ties the memory
 * that a damaged record can ask for to its size. */
enum {
    PARAM_BYTES = 3,
    FINDING_BYTES = 6,
    TENSOR_BYTES = 13,
    BLOCK_BYTES = 6,
    GUARD_BYTES = 1,
    CHUNK_BYTES = 9,
    STEP_BYTES = 8,
    ACTIVITY_BYTES = 8,
    RANGE_BYTES = 9,
    EVENT_BYTES = 7,
    PROFILE_BYTES = 3,
    LINE_BYTES = 6,
    VERTEX_BYTES = 4,
    HISTORY_BYTES = 3,
    ISSUED_BYTES = 3,
    WRITE_BYTES = 3,
    PAGE_BYTES = 11,
};

static int64_t get_signed64(tc_wire *restrict in)
{
    return tc_wire_unzigzag(tc_wire_get64(in));
}

static inline uint32_t get_index(tc_wire *restrict in, size_t count)
{
    return (uint32_t)(count > 0 ? tc_wire_get(in, count - 1) : tc_wire_fail(in));
}

/* Reads a count and makes that many zeroed items; none on failure. */
static inline void *get_array(tc_wire *restrict in, tc_arena *arena, size_t stored_bytes,
                              size_t item_bytes, size_t *count)
{
    *count = tc_wire_get(in, tc_wire_left(in) / stored_bytes);
    void *items = tc_arena_array(arena, *count, item_bytes);
    if (!items)
        *count = tc_wire_fail(in);
    return items;
}

void tc_decode_case(tc_wire *restrict in, tc_entry_summary *entry)
{
    entry->id = tc_wire_get_string(in);
    entry->status = (tc_status)tc_wire_get_enum(in, "status", TC_SKIP + 1);
    const uint64_t flags = tc_wire_get(in, TC_ENTRY_ALL_FLAGS);
    entry->wants_golden = flags & TC_ENTRY_WANTS_GOLDEN;
    entry->has_cycles = flags & TC_ENTRY_HAS_ESTIMATE;
    entry->cycles = tc_wire_get64(in);
    entry->size_bytes = tc_wire_get64(in);
    entry->body_bytes = tc_wire_get64(in);
    entry->ordinal = tc_wire_get64(in);
    tc_wire_copy(in, &entry->body_hash, sizeof entry->body_hash);
}

void tc_decode_hashes(tc_wire *restrict in, tc_entry_summary *entry)
{
    entry->has_hashes = true;
    tc_wire_copy(in, &entry->hashes, sizeof entry->hashes);
}

void tc_decode_indexed_params(tc_wire *restrict in, tc_entry_summary *entry)
{
    while (tc_wire_left(in) > 0) {
        const char *name = tc_wire_get_string(in);
        tc_entry_add_param(entry, name, tc_wire_get_string(in));
    }
}

static tc_kind get_kind(tc_wire *restrict in)
{
    return (tc_kind)tc_wire_get_enum(in, "finding kind", TC_KIND_COUNT);
}

void tc_decode_kinds(tc_wire *restrict in, tc_entry_summary *entry)
{
    while (tc_wire_left(in) > 0) {
        const uint32_t bit = TC_KIND_BIT(get_kind(in));
        const uint64_t uses = tc_wire_get(in, TC_KIND_ALL_USES);
        entry->kinds |= uses & TC_KIND_FAILS ? bit : 0;
        entry->note_kinds |= uses & TC_KIND_IS_NOTED ? bit : 0;
    }
}

void tc_decode_tile_total(tc_wire *restrict in, tc_entry_summary *entry)
{
    tc_tile_total *total = &entry->tile_total;
    total->is_known = true;
    total->tile = (uint32_t)tc_wire_get(in, TC_TILES_MAX - 1);
    total->data_bytes = tc_wire_get64(in);
    total->state_bytes = tc_wire_get64(in);
    total->code_bytes = tc_wire_get64(in);
}

void tc_decode_totals(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    (void)arena;
    record->codelet = tc_wire_get_string(in);
    record->n_pieces = tc_wire_get64(in);
    record->max_tile_bytes = tc_wire_get64(in);
    record->outcome.fp_flags = tc_wire_get32(in);
    record->outcome.was_stopped = tc_wire_get_bool(in);
}

void tc_decode_params(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    tc_record_param *params = get_array(in, arena, PARAM_BYTES, sizeof *params, &record->n_params);
    for (size_t i = 0; i < record->n_params; i++) {
        params[i].name = tc_wire_get_string(in);
        params[i].value = tc_wire_get_string(in);
        const uint64_t flags = tc_wire_get(in, TC_STORED_PARAM_ALL_FLAGS);
        params[i].is_method = flags & TC_STORED_PARAM_IS_METHOD;
        params[i].is_indexed = flags & TC_STORED_PARAM_IS_INDEXED;
    }
    record->params = params;
}

static void get_finding(tc_wire *restrict in, tc_finding *finding)
{
    finding->kind = get_kind(in);
    const uint64_t flags = tc_wire_get(in, TC_FINDING_ALL_FLAGS);
    finding->is_note = flags & TC_FINDING_IS_NOTE;
    finding->has_index = flags & TC_FINDING_HAS_INDEX;
    finding->message = tc_wire_get_string(in);
    finding->count = tc_wire_get64(in);
    finding->tile = tc_wire_get_signed32(in);
    finding->worker = tc_wire_get_signed32(in);
    if (flags & TC_FINDING_HAS_TENSOR)
        finding->tensor = tc_wire_get_string(in);
    if (finding->has_index)
        finding->index = get_signed64(in);
    if (flags & TC_FINDING_HAS_EXPECTED)
        finding->expected = tc_wire_get_string(in);
    if (flags & TC_FINDING_HAS_ACTUAL)
        finding->actual = tc_wire_get_string(in);
    if (flags & TC_FINDING_HAS_SOURCE) {
        finding->source.file = tc_wire_get_string(in);
        finding->source.line = tc_wire_get32(in);
    }
}

void tc_decode_findings(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    tc_finding *findings =
        get_array(in, arena, FINDING_BYTES, sizeof *findings, &record->n_findings);
    for (size_t i = 0; i < record->n_findings; i++)
        get_finding(in, &findings[i]);
    record->findings = findings;
}

static tc_record_bytes get_values(tc_wire *restrict in, tc_arena *arena,
                                  const tc_record_tensor *tensors, size_t number)
{
    const tc_record_tensor *tensor = &tensors[number];
    tc_record_bytes values = {0};
    uint64_t form = tc_wire_get(in, TC_BYTES_BY_RECIPE);
    if (form == TC_BYTES_BY_RECIPE)
        return tc_value_recipe_get(in, tensors, number, arena);
    if (form == TC_BYTES_WHOLE)
        values.whole = tc_wire_get_bytes(in, tc_record_tensor_bytes(tensor));
    if (form != TC_BYTES_CHUNKED)
        return values;
    tc_chunk *chunks = get_array(in, arena, CHUNK_BYTES, sizeof *chunks, &values.n_chunks);
    if (values.n_chunks != tc_ceil_div(tc_record_tensor_bytes(tensor), TC_CHUNK_BYTES))
        tc_wire_fail(in);
    for (size_t i = 0; i < values.n_chunks; i++) {
        tc_wire_copy(in, &chunks[i].hash, sizeof chunks[i].hash);
        if (tc_wire_get_bool(in))
            chunks[i].bytes = tc_wire_get_bytes(in, tc_record_chunk_bytes(tensor, i));
    }
    values.chunks = chunks;
    return values;
}

static void get_blocks(tc_wire *restrict in, tc_arena *arena, tc_record_tensor *tensor)
{
    tc_block *blocks = get_array(in, arena, BLOCK_BYTES, sizeof *blocks, &tensor->n_blocks);
    for (size_t i = 0; i < tensor->n_blocks; i++) {
        blocks[i].tile = get_index(in, TC_TILES_MAX);
        blocks[i].address = tc_wire_get32(in);
        blocks[i].n_elems = tc_wire_get(in, ELEMS_MAX);
        blocks[i].first = tc_wire_get(in, ELEMS_MAX);
        blocks[i].guard_before = tc_wire_get32(in);
        blocks[i].guard_after = tc_wire_get32(in);
    }
    tensor->blocks = blocks;
    tc_record_guard *guards = get_array(in, arena, GUARD_BYTES, sizeof *guards, &tensor->n_guards);
    for (size_t i = 0; i < tensor->n_guards; i++) {
        guards[i].block = get_index(in, tensor->n_blocks);
        if (in->failed)
            break;
        guards[i].bytes = tc_wire_get_bytes(in, tc_block_guard_bytes(&blocks[guards[i].block]));
        guards[i].authors = tc_wire_get_bytes(in, tc_block_guard_bytes(&blocks[guards[i].block]));
    }
    tensor->guards = guards;
}

static void get_tensor(tc_wire *restrict in, tc_arena *arena, tc_record_tensor *tensors,
                       size_t number)
{
    tc_record_tensor *tensor = &tensors[number];
    tensor->name = tc_wire_get_string(in);
    tensor->type = (tc_type)tc_wire_get_enum(in, "element type", TC_TYPE_COUNT);
    tensor->metadata = (uint8_t)tc_wire_get(in, UINT8_MAX);
    tensor->guard_word = (uint32_t)tc_wire_get(in, UINT32_MAX);
    tensor->role = (tc_role)tc_wire_get_enum(in, "tensor role", TC_ROLE_SCRATCH + 1);
    const uint64_t flags = tc_wire_get(in, TC_TENSOR_ALL_FLAGS);
    tensor->is_copied = flags & TC_TENSOR_IS_COPIED;
    tensor->has_rows = flags & TC_TENSOR_HAS_ROWS;
    tensor->is_in_order = flags & TC_TENSOR_IS_IN_ORDER;
    tensor->n_elems = tc_wire_get(in, ELEMS_MAX);
    tensor->piece_start = tc_wire_get(in, ELEMS_MAX);
    tensor->rank = (uint32_t)tc_wire_get(in, TC_RANK_MAX);
    for (uint32_t i = 0; i < tensor->rank; i++)
        tensor->shape[i] = tc_wire_get64(in);
    get_blocks(in, arena, tensor);
    tensor->initial = get_values(in, arena, tensors, number);
    tensor->final = get_values(in, arena, tensors, number);
    tensor->expected = get_values(in, arena, tensors, number);
    if (flags & TC_TENSOR_HAS_AUTHORS)
        tensor->authors = tc_wire_get_bytes(in, tc_record_tensor_bytes(tensor));
}

void tc_decode_tensors(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    tc_record_tensor *tensors =
        get_array(in, arena, TENSOR_BYTES, sizeof *tensors, &record->n_tensors);
    for (size_t i = 0; i < record->n_tensors; i++)
        get_tensor(in, arena, tensors, i);
    record->tensors = tensors;
}

static void get_activity(tc_wire *restrict in, tc_activity *activity)
{
    activity->kernel = tc_wire_get_string(in);
    activity->tile = get_index(in, TC_TILES_MAX);
    activity->worker = tc_wire_get_enum(in, "context", TC_CONTEXTS_MAX);
    activity->start_cycle = tc_wire_get64(in);
    activity->cycles = tc_wire_get64(in);
    activity->loads = tc_wire_get64(in);
    activity->stores = tc_wire_get64(in);
    activity->fp_flags = tc_wire_get32(in);
}

static void get_range(tc_wire *restrict in, const tc_record *record, tc_range *range)
{
    range->tile = get_index(in, TC_TILES_MAX);
    range->worker = tc_wire_get_enum(in, "context", TC_CONTEXTS_MAX);
    range->tensor = get_index(in, record->n_tensors);
    if (in->failed)
        return;
    range->block = get_index(in, record->tensors[range->tensor].n_blocks);
    range->is_write = tc_wire_get_bool(in);
    range->start = tc_wire_unzigzag(tc_wire_get(in, ELEMS_MAX));
    range->length = tc_wire_get32(in);
    range->stride = tc_wire_get32(in);
    range->count = tc_wire_get32(in);
}

static void get_event(tc_wire *restrict in, tc_event *event)
{
    event->kind = (tc_event_kind)tc_wire_get_enum(in, "event kind", TC_EVENT_POINTER + 1);
    event->tile = get_index(in, TC_TILES_MAX);
    event->peer = tc_wire_get_signed32(in);
    event->address = tc_wire_get32(in);
    event->n_words = tc_wire_get32(in);
    event->cycle = get_signed64(in);
    event->peer_cycle = get_signed64(in);
}

static void get_dropped(tc_wire *restrict in, uint64_t *n_dropped, uint64_t *hash)
{
    *n_dropped = tc_wire_get64(in);
    if (*n_dropped > 0)
        tc_wire_copy(in, hash, sizeof *hash);
}

static void get_step(tc_wire *restrict in, tc_arena *arena, const tc_record *record,
                     tc_step_outcome *step)
{
    step->kind = (tc_step_kind)tc_wire_get_enum(in, "step kind", TC_STEP_COMPUTE + 1);
    step->name = tc_wire_get_string(in);
    step->cycles = tc_wire_get64(in);
    step->activities =
        get_array(in, arena, ACTIVITY_BYTES, sizeof(tc_activity), &step->n_activities);
    for (size_t i = 0; i < step->n_activities; i++)
        get_activity(in, &step->activities[i]);
    step->ranges = get_array(in, arena, RANGE_BYTES, sizeof(tc_range), &step->n_ranges);
    for (size_t i = 0; i < step->n_ranges; i++)
        get_range(in, record, &step->ranges[i]);
    get_dropped(in, &step->n_dropped_ranges, &step->dropped_ranges_hash);
    step->events = get_array(in, arena, EVENT_BYTES, sizeof(tc_event), &step->n_events);
    for (size_t i = 0; i < step->n_events; i++)
        get_event(in, &step->events[i]);
    get_dropped(in, &step->n_dropped_events, &step->dropped_events_hash);
}

void tc_decode_steps(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    tc_outcome *outcome = &record->outcome;
    outcome->steps = get_array(in, arena, STEP_BYTES, sizeof *outcome->steps, &outcome->n_steps);
    for (size_t i = 0; i < outcome->n_steps; i++)
        get_step(in, arena, record, &outcome->steps[i]);
}

void tc_decode_cycles_origin(tc_wire *restrict in, tc_entry_summary *entry)
{
    entry->has_cycles = true;
    entry->cycles_origin =
        (tc_cycles_origin)tc_wire_get_enum(in, "origin of cycles", TC_CYCLES_ORIGIN_COUNT);
}

void tc_decode_simulated(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    (void)arena;
    const tc_outcome *outcome = &record->outcome;
    for (size_t i = 0; i < outcome->n_steps; i++)
        for (size_t j = 0; j < outcome->steps[i].n_activities; j++)
            outcome->steps[i].activities[j].is_simulated = tc_wire_get_bool(in);
}

static void get_profile(tc_wire *restrict in, tc_arena *arena, tc_record_profile *profile)
{
    const char *file = "";
    profile->kernel = tc_wire_get_string(in);
    profile->n_vertices = tc_wire_get32(in);
    tc_profile_line *lines = get_array(in, arena, LINE_BYTES, sizeof *lines, &profile->n_lines);
    for (size_t i = 0; i < profile->n_lines; i++) {
        const uint64_t flags = tc_wire_get(in, TC_LINE_ALL_FLAGS);
        lines[i].is_supervisors = flags & TC_LINE_IS_SUPERVISORS;
        lines[i].address = tc_wire_get32(in);
        lines[i].source.line = tc_wire_get32(in);
        lines[i].text = tc_wire_get_string(in);
        if (flags & TC_LINE_HAS_NEW_FILE)
            file = tc_wire_get_string(in);
        lines[i].source.file = file[0] ? file : NULL;
        if (flags & TC_LINE_HAS_CALLS)
            lines[i].calls = tc_wire_get_string(in);
    }
    for (size_t i = 0; i < profile->n_lines; i++) {
        lines[i].count = tc_wire_get64(in);
        lines[i].cycles = tc_wire_get64(in);
    }
    profile->lines = lines;
}

void tc_decode_profiles(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    tc_record_profile *profiles =
        get_array(in, arena, PROFILE_BYTES, sizeof *profiles, &record->n_profiles);
    for (size_t i = 0; i < record->n_profiles; i++)
        get_profile(in, arena, &profiles[i]);
    record->profiles = profiles;
}

static void get_writes(tc_wire *restrict in, tc_arena *arena, tc_issued *issued)
{
    size_t n_writes;
    tc_register_write *writes = get_array(in, arena, WRITE_BYTES, sizeof *writes, &n_writes);
    if (n_writes > TC_GROUP_WRITES_MAX)
        n_writes = tc_wire_fail(in);
    for (size_t i = 0; i < n_writes; i++) {
        writes[i].number = (uint8_t)tc_wire_get_enum(in, "register", TC_REGISTER_COUNT);
        writes[i].bits = tc_wire_get32(in);
        writes[i].unknown = tc_wire_get32(in);
    }
    issued->n_writes = (uint32_t)n_writes;
    issued->writes = writes;
}

static void get_history(tc_wire *restrict in, tc_arena *arena, size_t n_lines, tc_history *history)
{
    history->worker = tc_wire_get_enum(in, "context", TC_CONTEXTS_MAX);
    history->n_issued = tc_wire_get64(in);
    tc_issued *kept = get_array(in, arena, ISSUED_BYTES, sizeof *kept, &history->n_kept);
    if (history->n_kept > history->n_issued)
        tc_wire_fail(in);
    for (size_t i = 0; i < history->n_kept && !in->failed; i++) {
        kept[i].line = get_index(in, n_lines);
        kept[i].cycle = tc_wire_get64(in) + (i ? kept[i - 1].cycle : 0);
        get_writes(in, arena, &kept[i]);
    }
    history->kept = kept;
}

static void get_vertex(tc_wire *restrict in, tc_arena *arena, const tc_record *record,
                       tc_record_vertex *vertex)
{
    vertex->step = get_index(in, record->outcome.n_steps);
    vertex->tile = get_index(in, TC_TILES_MAX);
    vertex->profile = get_index(in, record->n_profiles);
    tc_history *histories =
        get_array(in, arena, HISTORY_BYTES, sizeof *histories, &vertex->n_histories);
    if (vertex->n_histories > TC_CONTEXTS_MAX)
        tc_wire_fail(in);
    for (size_t i = 0; i < vertex->n_histories && !in->failed; i++)
        get_history(in, arena, record->profiles[vertex->profile].n_lines, &histories[i]);
    vertex->histories = histories;
}

void tc_decode_histories(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    tc_record_vertex *vertices =
        get_array(in, arena, VERTEX_BYTES, sizeof *vertices, &record->n_vertices);
    for (size_t i = 0; i < record->n_vertices; i++)
        get_vertex(in, arena, record, &vertices[i]);
    record->vertices = vertices;
}

static void get_page(tc_wire *restrict in, const tc_record *record, tc_tensor_page *page)
{
    page->tensor = get_index(in, record->n_tensors);
    if (in->failed)
        return;
    const uint64_t tensor_bytes = tc_record_tensor_bytes(&record->tensors[page->tensor]);
    page->number = get_index(in, tc_ceil_div(tensor_bytes, TC_PAGE_BYTES));
    tc_wire_copy(in, &page->hash, sizeof page->hash);
    const uint64_t form = tc_wire_get(in, TC_PAGE_WITH_AUTHORS);
    if (form >= TC_PAGE_WITH_BYTES)
        page->bytes = tc_wire_get_bytes(in, tc_page_bytes(tensor_bytes, page->number));
    if (form == TC_PAGE_WITH_AUTHORS)
        page->authors = tc_wire_get_bytes(in, tc_page_bytes(tensor_bytes, page->number));
}

void tc_decode_pages(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    record->outcome.has_pages = record->outcome.n_steps > 0;
    for (size_t i = 0; i < record->outcome.n_steps; i++) {
        tc_step_outcome *step = &record->outcome.steps[i];
        step->pages = get_array(in, arena, PAGE_BYTES, sizeof(tc_tensor_page), &step->n_pages);
        for (size_t j = 0; j < step->n_pages; j++)
            get_page(in, record, &step->pages[j]);
    }
}

/* For a section that adds to them. */
static tc_finding *edit_findings(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    tc_finding *findings =
        tc_arena_copy(arena, record->findings, record->n_findings * sizeof *findings);
    if (findings)
        record->findings = findings;
    else
        tc_wire_fail(in);
    return findings;
}

/* A finding may name a step that never ran. */
void tc_decode_places(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    tc_finding *findings = edit_findings(in, arena, record);
    while (findings && tc_wire_left(in) > 0) {
        const size_t number = get_index(in, record->n_findings);
        if (in->failed)
            return;
        findings[number].has_step = true;
        findings[number].step = tc_wire_get32(in);
        const char *vertex = tc_wire_get_string(in);
        findings[number].vertex = *vertex ? vertex : NULL;
    }
}

void tc_decode_moments(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    tc_finding *findings = edit_findings(in, arena, record);
    while (findings && tc_wire_left(in) > 0) {
        const size_t number = get_index(in, record->n_findings);
        if (in->failed)
            return;
        tc_moment *moment = &findings[number].moment;
        moment->clock = (tc_clock)tc_wire_get_enum(in, "clock", TC_CLOCK_COUNT);
        moment->step = tc_wire_get32(in);
        moment->cycle = get_signed64(in);
    }
}

void tc_decode_wide_events(tc_wire *restrict in, tc_arena *arena, tc_record *record)
{
    (void)arena;
    while (tc_wire_left(in) > 0) {
        const size_t step = get_index(in, record->outcome.n_steps);
        const size_t event = in->failed ? 0 : get_index(in, record->outcome.steps[step].n_events);
        if (in->failed)
            return;
        record->outcome.steps[step].events[event].is_wide = true;
    }
}
