/* Looks at each block with its guards, 16 bytes a row, and keeps the rows that are bad, named by a
 * finding or at an edge. */
#include "tools/html/bytes.h"

#include "engine/ipu/machine.h"
#include "engine/numeric/element.h"
#include "tools/wording/record.h"

enum {
    ROW_BYTES = 16,
    BAD_ROWS_SHOWN = 8,
    SMALL_BLOCK_ROWS = 8,
    VIEWS_PER_TENSOR = 2,
    SOUND_TENSORS_SHOWN = 4
};

/* One block. Offsets count bytes from its first element, so the guard before it is negative. */
typedef struct {
    const tc_record *record;
    const tc_record_tensor *tensor;
    const tc_block *block;
    bool is_placed; /* false: all the elements in their order, wherever they lie */
    int64_t data_bytes;
    const tc_record_bytes *values, *wanted; /* NULL: unknown */
    bool may_differ, marks_unwritten;
    const uint8_t *guards, *guard_authors, *wanted_guards;
} block_view;

typedef struct {
    int actual, wanted; /* -1: unknown */
    bool is_bad;
} byte_cell;

static const uint8_t *data_at(const block_view *v, const tc_record_bytes *values, int64_t offset)
{
    const uint64_t at = v->block->first * tc_type_size(v->tensor->type) + (uint64_t)offset;
    if (!values || at >= tc_record_tensor_bytes(v->tensor))
        return NULL;
    const uint8_t *chunk = tc_record_chunk(values, at / TC_CHUNK_BYTES);
    return chunk ? chunk + at % TC_CHUNK_BYTES : NULL;
}

static bool is_data(const block_view *v, int64_t offset)
{
    return offset >= 0 && offset < v->data_bytes;
}

/* -1 outside the guards. */
static int64_t guard_index(const block_view *v, int64_t offset)
{
    const int64_t index = v->block->guard_before + (offset < 0 ? offset : offset - v->data_bytes);
    return index >= 0 && (uint64_t)index < tc_block_guard_bytes(v->block) ? index : -1;
}

/* A TC_BY_ mark, or -1 if the trace keeps none. */
static int stored_author(const block_view *v, int64_t offset)
{
    if (!is_data(v, offset))
        return v->guard_authors && guard_index(v, offset) >= 0
                   ? v->guard_authors[guard_index(v, offset)]
                   : -1;
    const uint8_t *mark = data_at(v, &(tc_record_bytes){.whole = v->tensor->authors}, offset);
    return mark && v->values ? *mark : -1;
}

static byte_cell cell_at(const block_view *v, int64_t offset)
{
    if (!is_data(v, offset)) {
        const int64_t i = guard_index(v, offset);
        return i < 0 || !v->guards || !v->wanted_guards
                   ? (byte_cell){-1, -1, false}
                   : (byte_cell){v->guards[i], v->wanted_guards[i],
                                 v->guards[i] != v->wanted_guards[i]};
    }
    const tc_type type = v->tensor->type;
    const int64_t into = offset % tc_type_size(type);
    const uint8_t *actual = data_at(v, v->values, offset - into);
    const uint8_t *wanted = data_at(v, v->wanted, offset - into);
    byte_cell c = {actual ? actual[into] : -1, wanted ? wanted[into] : -1, false};
    /* A trace does not say which elements should stay unwritten, but its findings do. */
    if (v->wanted == &v->tensor->expected && stored_author(v, offset) == TC_BY_NOBODY)
        c.is_bad = v->marks_unwritten;
    else if (actual && wanted && c.actual != c.wanted)
        c.is_bad = !tc_record_elements_match(v->tensor, tc_element_get(type, actual, 0),
                                             tc_element_get(type, wanted, 0));
    return c;
}

static char letter_of_context(int context)
{
    return (char)(context == TC_SUPERVISOR ? 's' : '0' + context);
}

/* A worker's digit, s: the supervisor, x: the exchange, n: nobody, ?: unknown. */
static char author_at(const block_view *v, int64_t offset, bool is_bad)
{
    const int mark = stored_author(v, offset);
    if (mark >= TC_BY_WORKER)
        return letter_of_context(mark % TC_BY_WORKER);
    if (mark == TC_BY_EXCHANGE || mark == TC_BY_NOBODY)
        return mark == TC_BY_EXCHANGE ? 'x' : 'n';
    if (mark == TC_BY_HOST || !is_bad || !v->is_placed)
        return '?';
    const int64_t start = (int64_t)(v->block->first * tc_type_size(v->tensor->type));
    const tc_origin origin = tc_record_last_store(v->record, v->tensor, v->block, start + offset);
    if (origin.worker >= 0)
        return letter_of_context(origin.worker);
    return origin.step >= 0 ? 'x' : '?';
}

static bool is_named_by_finding(const block_view *v, int64_t offset)
{
    const int64_t size = tc_type_size(v->tensor->type);
    const int64_t index =
        (int64_t)v->block->first + (offset < 0 ? offset - size + 1 : offset) / size;
    for (size_t i = 0; i < v->record->n_findings; i++) {
        const tc_finding *it = &v->record->findings[i];
        /* Past its block, an index would also be an element of the next one. */
        const bool is_stray = it->kind == TC_GUARD_OVERWRITTEN ||
                              it->kind == TC_OUT_OF_BOUNDS_READ ||
                              it->kind == TC_OUT_OF_BOUNDS_WRITE;
        if (!it->is_note && it->has_index && it->index == index && it->tensor &&
            (v->tensor->n_blocks == 1 || (!is_stray && is_data(v, offset) && v->values)) &&
            strcmp(it->tensor, v->tensor->name) == 0)
            return true;
    }
    return false;
}

static bool is_bad_row(const block_view *v, int64_t row)
{
    const int64_t start = row * ROW_BYTES;
    if (!v->may_differ && is_data(v, start) && is_data(v, start + ROW_BYTES - 1))
        return false;
    for (int64_t i = 0; i < ROW_BYTES; i++)
        if (cell_at(v, start + i).is_bad)
            return true;
    return false;
}

static bool is_named_row(const block_view *v, int64_t row)
{
    for (int64_t i = 0; i < ROW_BYTES; i += tc_type_size(v->tensor->type))
        if (is_named_by_finding(v, row * ROW_BYTES + i))
            return true;
    return false;
}

static void put_value(tc_json *json, const block_view *v, const tc_record_bytes *values,
                      int64_t offset)
{
    const tc_record_tensor *tensor = v->tensor;
    const uint8_t *bytes = data_at(v, values, offset);
    tc_json_string(json, NULL,
                   bytes ? tc_element_value(tensor->type, tensor->metadata,
                                            tc_element_get(tensor->type, bytes, 0))
                               .text
                         : NULL);
}

/* [offset, hex, wanted hex, marks, authors], then the first bad element's name and both values. A
 * mark is !: bad, ^: named by a finding, or a dot. */
static void put_row(tc_json *json, const block_view *v, int64_t row)
{
    tc_phrase actual = {""}, wanted = {""}, marks = {""}, authors = {""};
    int64_t first_bad = -1;
    for (int64_t offset = row * ROW_BYTES; offset < (row + 1) * ROW_BYTES; offset++) {
        const byte_cell c = cell_at(v, offset);
        tc_phrase_add(&actual, c.actual < 0 ? "--" : "%02x", (unsigned)c.actual);
        tc_phrase_add(&wanted, c.wanted < 0 ? "--" : "%02x", (unsigned)c.wanted);
        tc_phrase_add(&marks, c.is_bad ? "!" : is_named_by_finding(v, offset) ? "^" : ".");
        tc_phrase_add(&authors, "%c", author_at(v, offset, c.is_bad));
        if (c.is_bad && first_bad < 0 && is_data(v, offset))
            first_bad = offset;
    }
    tc_json_open_array(json, NULL);
    tc_json_signed(json, NULL, row * ROW_BYTES);
    tc_json_string(json, NULL, actual.text);
    tc_json_string(json, NULL, strchr(marks.text, '!') ? wanted.text : "");
    tc_json_string(json, NULL, marks.text);
    tc_json_string(json, NULL, authors.text);
    if (first_bad >= 0) {
        const int64_t size = tc_type_size(v->tensor->type), element = first_bad / size;
        tc_json_string(json, NULL,
                       tc_phrase_element(v->tensor, v->block->first + (uint64_t)element).text);
        put_value(json, v, v->values, element * size);
        put_value(json, v, v->wanted, element * size);
    }
    tc_json_close(json);
}

/* Writes nothing, and returns false, if the block has nothing to show. */
static bool put_view(tc_json *json, const block_view *v, bool is_forced)
{
    const tc_json_mark start = tc_json_mark_here(json);
    const tc_block *block = v->block;
    tc_json_open_object(json, NULL);
    tc_json_string(json, "tensor", v->tensor->name);
    tc_json_string(json, "layout", tc_phrase_layout(v->tensor).text);
    tc_json_string(json, "role", tc_role_names[v->tensor->role]);
    tc_json_unsigned(json, "element_bytes", tc_type_size(v->tensor->type));
    tc_json_signed(json, "data_bytes", v->data_bytes);
    if (v->is_placed) {
        tc_json_unsigned(json, "tile", block->tile);
        tc_json_unsigned(json, "address", block->address);
    }
    if (v->is_placed && v->tensor->n_blocks > 1)
        tc_json_signed(json, v->tensor->has_rows ? "row" : "region", block - v->tensor->blocks);
    tc_json_open_array(json, "rows");
    const int64_t n_rows = (v->data_bytes + ROW_BYTES - 1) / ROW_BYTES;
    const int64_t end = (v->data_bytes + block->guard_after + ROW_BYTES - 1) / ROW_BYTES;
    uint64_t n_bad = 0, n_named = 0;
    for (int64_t row = -(int64_t)tc_ceil_div(block->guard_before, ROW_BYTES); row < end; row++) {
        const bool is_bad = is_bad_row(v, row), is_named = is_named_row(v, row);
        const bool is_edge = row == -1 || row == 0 || row == n_rows - 1 || row == n_rows;
        n_bad += is_bad;
        n_named += is_named;
        if ((is_bad && n_bad <= BAD_ROWS_SHOWN) || is_named || is_edge ||
            (n_rows <= SMALL_BLOCK_ROWS && row > 0 && row < n_rows))
            put_row(json, v, row);
    }
    tc_json_close(json);
    tc_json_unsigned(json, "n_bad_rows", n_bad);
    tc_json_close(json);
    const bool is_kept = n_bad || n_named || is_forced;
    if (!is_kept)
        tc_json_rewind(json, start);
    return is_kept;
}

static const uint8_t *guards_of(const tc_record_tensor *tensor, size_t block,
                                const uint8_t **authors, tc_arena *arena)
{
    *authors = NULL;
    for (size_t i = 0; i < tensor->n_guards; i++) {
        if (tensor->guards[i].block == block) {
            *authors = tensor->guards[i].authors;
            return tensor->guards[i].bytes;
        }
    }
    return tc_record_intact_guards(tensor, &tensor->blocks[block], arena);
}

static block_view view_of_tensor(const tc_record *record, const tc_record_tensor *tensor,
                                 const tc_record_tensor *twin)
{
    block_view v = {.record = record, .tensor = tensor, .values = tc_record_last_values(tensor)};
    if (twin)
        v.wanted = tc_record_last_values(twin);
    else
        v.wanted = tensor->role == TC_ROLE_IN ? &tensor->initial : &tensor->expected;
    for (size_t i = 0; !twin && i < record->n_findings; i++) {
        const tc_finding *it = &record->findings[i];
        v.marks_unwritten |=
            it->kind == TC_OUTPUT_UNWRITTEN && it->tensor && strcmp(it->tensor, tensor->name) == 0;
    }
    const bool is_equal = v.values->whole && v.wanted->whole &&
                          !memcmp(v.values->whole, v.wanted->whole, tc_record_tensor_bytes(tensor));
    v.may_differ = v.marks_unwritten || (tc_record_has_values(v.wanted) && !is_equal);
    /* What a passing case differs by is within its tolerance. */
    if (!twin && record->status != TC_FAIL) {
        v.wanted = NULL;
        v.may_differ = v.marks_unwritten = false;
    }
    return v;
}

static size_t put_tensor(tc_json *json, const tc_record *record, const tc_record_tensor *tensor,
                         const tc_record_tensor *twin, bool is_forced, tc_arena *arena)
{
    block_view v = view_of_tensor(record, tensor, twin);
    const tc_block whole = {.n_elems = tensor->n_elems};
    size_t n_views = 0;
    if (!tensor->is_in_order) {
        v.block = &whole;
        v.data_bytes = (int64_t)tc_record_tensor_bytes(tensor);
        n_views += put_view(json, &v, is_forced);
        v.values = v.wanted = NULL;
        v.may_differ = false;
    }
    v.is_placed = true;
    for (size_t i = 0; i < tensor->n_blocks && n_views < (is_forced ? 1 : VIEWS_PER_TENSOR); i++) {
        const uint8_t *unused;
        v.block = &tensor->blocks[i];
        v.data_bytes = (int64_t)(v.block->n_elems * tc_type_size(tensor->type));
        v.guards = guards_of(tensor, i, &v.guard_authors, arena);
        const bool has_twin = twin && i < twin->n_blocks &&
                              twin->blocks[i].guard_before == v.block->guard_before &&
                              twin->blocks[i].guard_after == v.block->guard_after;
        v.wanted_guards = has_twin ? guards_of(twin, i, &unused, arena)
                                   : tc_record_intact_guards(tensor, v.block, arena);
        if (v.guards && v.wanted_guards)
            n_views += put_view(json, &v, is_forced);
    }
    return n_views;
}

static const tc_record_tensor *find_twin(const tc_record *rival, const tc_record_tensor *tensor)
{
    const tc_record_tensor *twin = rival ? tc_record_find_tensor(rival, tensor->name) : NULL;
    return twin && twin->type == tensor->type && twin->n_elems == tensor->n_elems &&
                   twin->piece_start == tensor->piece_start
               ? twin
               : NULL;
}

void tc_html_bytes(tc_json *json, const tc_record *record, const tc_record *rival, tc_arena *arena)
{
    const tc_record_tensor *end = record->tensors + record->n_tensors;
    size_t n_views = 0;
    tc_json_open_array(json, "bytes");
    for (const tc_record_tensor *it = record->tensors; it < end; it++)
        if (rival ? find_twin(rival, it) != NULL : record->status == TC_FAIL)
            n_views += put_tensor(json, record, it, find_twin(rival, it), false, arena);
    /* No byte is at fault, as in a pass: show how the results begin and end, and then the inputs.
     */
    const bool is_sound = !n_views && !rival;
    for (int results = 1; is_sound && results >= 0; results--)
        for (const tc_record_tensor *it = record->tensors;
             it < end && n_views < SOUND_TENSORS_SHOWN; it++)
            if (tc_role_has_result(it->role) == results)
                n_views += put_tensor(json, record, it, NULL, true, arena);
    tc_json_close(json);
}
