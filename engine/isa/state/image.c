/* Writes a described state's bytes: the members, and behind them what they point to that is not a
 * tensor. Every byte that nothing sets stays unknown. */
#include "engine/isa/state/state.h"

/* Loops read a table's next entry ahead of time, so unknown bytes follow each table. */
enum { WORD_BYTES = 4, GAP_BYTES = 8 };

typedef struct {
    const tc_device *device;
    uint32_t address;
    uint8_t *bytes, *unknown;
    tc_state_image *image; /* for its pointers */
    tc_arena *arena;
} writer;

/* Where a member's table or values, and its metadata, lie; in bytes from the state's start. */
typedef struct {
    uint64_t table, metadata, end;
} appendix;

static bool holds_values(const tc_field *field)
{
    return field->kind == TC_FIELD_VALUE || field->kind == TC_FIELD_VALUES || field->packed;
}

static uint32_t entry_bytes(const tc_state_member *member)
{
    if (holds_values(member->field))
        return tc_type_size(member->type);
    return member->row_layout        ? member->row_layout->size_bytes
           : member->layout->is_list ? WORD_BYTES
                                     : 0;
}

static appendix place_appendix(const tc_state_member *member, uint64_t first_free)
{
    appendix at = {.end = first_free};
    if (!member->field || !member->layout)
        return at;
    if (entry_bytes(member)) {
        const uint32_t declared = holds_values(member->field)
                                      ? tc_state_data_align(member)
                                      : TC_MAX(member->table_align, member->layout->unit_bytes);
        at.table = tc_round_up(first_free, TC_MAX(declared, WORD_BYTES));
        const tc_packed *packed = member->field->packed;
        at.end = at.table + GAP_BYTES +
                 (packed ? packed->size_bytes : tc_state_count_items(member) * entry_bytes(member));
    }
    if (member->type == TC_QUARTER)
        at.metadata = at.end++;
    return at;
}

static uint64_t first_appendix(const tc_device_state *state)
{
    return tc_round_up(state->size_bytes, WORD_BYTES);
}

uint64_t tc_state_total_bytes(const tc_device_state *state)
{
    uint64_t end = first_appendix(state);
    for (size_t i = 0; i < state->n_members; i++)
        end = place_appendix(&state->members[i], end).end;
    return tc_round_up(end, WORD_BYTES);
}

static void add_gap(tc_vertex *vertex, tc_state_gap gap, tc_arena *arena)
{
    tc_state_gap *gaps = tc_arena_grow(arena, vertex->gaps, vertex->n_gaps, sizeof *gaps);
    if (!gaps)
        return;
    gaps[vertex->n_gaps++] = gap;
    vertex->gaps = gaps;
}

void tc_state_list_gaps(tc_vertex *vertex, tc_arena *arena)
{
    const tc_device_state *state = vertex->state;
    appendix at = {.end = first_appendix(state)};
    for (const tc_state_member *m = state->members; m < state->members + state->n_members; m++) {
        at = place_appendix(m, at.end);
        if (!m->field && m->name)
            add_gap(vertex, (tc_state_gap){m->name, m->offset, .size_bytes = m->size_bytes}, arena);
        const tc_packed *packed = m->field ? m->field->packed : NULL;
        for (size_t i = 0; packed && i < packed->n_gaps; i++) {
            tc_state_gap gap = packed->gaps[i];
            gap.offset += m->layout ? at.table : m->offset;
            add_gap(vertex, gap, arena);
        }
    }
}

static void put(const writer *w, uint64_t offset, uint64_t bits, uint32_t size_bytes)
{
    memcpy(w->bytes + offset, &bits, size_bytes);
    memset(w->unknown + offset, 0, size_bytes);
}

/* Other bit-fields may share its bytes. */
static void put_packed(const writer *w, const tc_packed *packed, uint64_t offset)
{
    for (size_t i = 0; i < packed->size_bytes; i++) {
        w->bytes[offset + i] |= packed->bytes[i];
        w->unknown[offset + i] &= (uint8_t)~packed->is_set[i];
    }
}

static void put_values(const writer *w, const tc_state_member *member, uint64_t offset)
{
    const tc_field *field = member->field;
    if (field->packed) {
        put_packed(w, field->packed, offset);
        return;
    }
    const uint32_t size = tc_type_size(member->type);
    for (size_t i = 0; i < tc_state_count_items(member); i++)
        put(w, offset + i * size, tc_field_value(field, i), size);
}

static tc_span row_of(const tc_field *field, size_t index)
{
    if (field->kind == TC_FIELD_ROWS)
        return field->rows[index];
    return (tc_span){field->span.tensor, field->span.block, field->span.offset + index, 1};
}

static uint32_t address_of(tc_span span)
{
    return span.tensor ? tc_span_address(span) : 0;
}

/* A span's count has a word of its own, which is no part of the pointer. */
static void add_pointer(const writer *w, uint64_t offset, uint32_t size_bytes, tc_span span)
{
    tc_state_image *image = w->image;
    tc_state_pointer *grown =
        span.tensor ? tc_arena_grow(w->arena, image->pointers, image->n_pointers, sizeof *grown)
                    : NULL;
    if (!grown)
        return;
    const uint32_t start = tc_span_address(span);
    grown[image->n_pointers++] = (tc_state_pointer){
        (uint32_t)offset, TC_MIN(size_bytes, WORD_BYTES), {start, start + tc_span_bytes(span)}};
    image->pointers = grown;
}

/* A table of a field's single elements points into the one span. */
static tc_span span_around_row(const tc_field *field, size_t index)
{
    return field->kind == TC_FIELD_ROWS ? field->rows[index] : field->span;
}

/* Returns the list's header. */
static uint64_t put_list(const writer *w, const tc_state_member *member, uint64_t table)
{
    const uint32_t n_rows = (uint32_t)tc_state_count_items(member);
    const uint32_t table_address = w->address + (uint32_t)table;
    uint32_t base = n_rows ? UINT32_MAX : table_address;
    for (size_t i = 0; i < n_rows; i++)
        base = TC_MIN(base, address_of(row_of(member->field, i)));
    for (size_t i = 0; i < n_rows; i++) {
        const tc_span row = row_of(member->field, i);
        put(w, table + i * WORD_BYTES,
            tc_layout_pack_row(member->layout, tc_state_data_align(member), address_of(row) - base,
                               (uint32_t)row.n_elems),
            WORD_BYTES);
    }
    return tc_layout_pack_list(member->layout, w->device, base, table_address, n_rows);
}

static void put_rows(const writer *w, const tc_state_member *member, uint64_t table)
{
    const tc_layout *layout = member->row_layout;
    for (size_t i = 0; i < tc_state_count_items(member); i++) {
        const tc_span row = row_of(member->field, i);
        put(w, table + i * layout->size_bytes,
            tc_layout_pack(layout, w->device, address_of(row), (uint32_t)row.n_elems),
            layout->size_bytes);
        add_pointer(w, table + i * layout->size_bytes, layout->size_bytes,
                    span_around_row(member->field, i));
    }
}

/* Writes what the member points to, and returns the member's own bits. */
static uint64_t put_pointee(const writer *w, const tc_state_member *member, uint64_t table)
{
    if (member->layout->is_list)
        return put_list(w, member, table);
    if (member->row_layout)
        put_rows(w, member, table);
    else if (holds_values(member->field))
        put_values(w, member, table);
    else
        add_pointer(w, member->offset, member->layout->size_bytes, member->field->span);
    const uint32_t address =
        entry_bytes(member) ? w->address + (uint32_t)table : address_of(member->field->span);
    return tc_layout_pack(member->layout, w->device, address,
                          (uint32_t)tc_state_count_items(member));
}

static void put_member(const writer *w, const tc_state_member *member, appendix at)
{
    if (!member->layout) {
        put_values(w, member, member->offset);
        return;
    }
    put(w, member->offset, put_pointee(w, member, at.table), member->layout->size_bytes);
    if (member->type != TC_QUARTER)
        return;
    const tc_tensor *tensor = tc_field_tensor(member->field);
    put(w, at.metadata, tensor ? tensor->metadata : member->field->metadata, 1);
    put(w, tc_round_up(member->offset + member->layout->size_bytes, WORD_BYTES),
        w->address + at.metadata, WORD_BYTES);
}

bool tc_state_bind(const tc_vertex *vertex, uint32_t address, tc_arena *arena,
                   tc_state_image *image)
{
    const tc_device_state *state = vertex->state;
    const size_t size_bytes = vertex->state_bytes;
    const writer w = {state->device,
                      address,
                      TC_NEW(arena, uint8_t, size_bytes),
                      tc_arena_bytes(arena, size_bytes),
                      image,
                      arena};
    if (!w.bytes || !w.unknown)
        return false;
    memset(w.unknown, 0xff, size_bytes);
    *image = (tc_state_image){
        .size_bytes = (uint32_t)size_bytes, .bytes = w.bytes, .unknown = w.unknown};
    appendix at = {.end = first_appendix(state)};
    for (size_t i = 0; i < state->n_members; i++) {
        at = place_appendix(&state->members[i], at.end);
        if (state->members[i].field)
            put_member(&w, &state->members[i], at);
    }
    return !arena->failed;
}
