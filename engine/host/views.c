/* Maps the views, chooses one for each span, and copies the spans into them. */
#include "engine/host/views.h"

#include "engine/host/redzones.h"

#include <sys/mman.h>

enum { N_VIEWS = 32, VIEW_BYTES = 1 << 20 };
_Static_assert(TC_ADDRESS_END <= (int)VIEW_BYTES, "a view holds a whole tile");

static uint8_t *mapping;
/* For each grain of the open spans; 0 for every other. */
static uint8_t view_of_grain[VIEW_BYTES / TC_GRAIN_BYTES];

static size_t offset_of(uint32_t address)
{
    return (size_t)view_of_grain[address / TC_GRAIN_BYTES] * VIEW_BYTES + address;
}

uint8_t *tc_span_pointer(tc_span span, uint8_t *origin)
{
    return span.tensor ? origin + offset_of(tc_span_address(span)) : NULL;
}

uint8_t *tc_views_byte(uint32_t address)
{
    return mapping + offset_of(address);
}

/* The index of one of the vertex's fields, or of an earlier one on the same tensor. */
static size_t first_field_like(const tc_vertex *vertex, const tc_field *field)
{
    size_t first = 0;
    while (tc_field_tensor(&vertex->fields[first]) != tc_field_tensor(field))
        first++;
    return first;
}

/* Fields of one block must share a view. With many tensors or rows, others share one too, but no
 * row does so with its neighbours. */
static uint32_t choose_view(size_t first_field, tc_span span)
{
    return (uint32_t)(1 + (first_field + 7 * span.block) % (N_VIEWS - 1));
}

/* An empty span has a grain too, by which its pointer finds its view. */
static tc_interval range_of(tc_span span, uint32_t overread_bytes)
{
    const uint32_t start = tc_span_address(span);
    const uint64_t end = start + TC_MAX((uint64_t)tc_span_bytes(span) + overread_bytes, 1);
    return (tc_interval){start - start % TC_GRAIN_BYTES,
                         (uint32_t)TC_MIN(tc_round_up(end, TC_GRAIN_BYTES), TC_ADDRESS_END)};
}

tc_views tc_views_save(const tc_vertex *vertex, const uint8_t *tile, tc_arena *arena)
{
    tc_views views = {0};
    for (const tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++) {
        size_t n_spans;
        const tc_span *spans = tc_field_spans(f, &n_spans);
        const size_t first_field = first_field_like(vertex, f);
        for (size_t i = 0; i < n_spans; i++) {
            const tc_interval range = range_of(spans[i], f->overread_bytes);
            const uint8_t *initial =
                tc_arena_copy(arena, tile + range.start, range.end - range.start);
            views.spans = tc_arena_grow(arena, views.spans, views.n_spans, sizeof *views.spans);
            if (arena->failed)
                return (tc_views){0};
            views.spans[views.n_spans++] = (tc_viewed_span){
                spans[i], range, initial,
                choose_view(vertex->label ? spans[i].tensor->number : first_field, spans[i]),
                tc_role_has_result(vertex->label ? f->role : spans[i].tensor->role)};
        }
    }
    return views;
}

static tc_extent extent_of(tc_interval range)
{
    const uintptr_t start = (uintptr_t)tc_views_byte(range.start);
    return (tc_extent){start, start + range.end - range.start};
}

static bool map_views(void)
{
    void *made = mmap(NULL, (size_t)N_VIEWS * VIEW_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    mapping = made == MAP_FAILED ? NULL : made;
    return mapping != NULL;
}

/* A view is one red zone, but for the open spans. */
static bool prepare_view(uint32_t view)
{
    static bool is_prepared[N_VIEWS];
    const uintptr_t start = (uintptr_t)mapping + (size_t)view * VIEW_BYTES;
    const tc_extent whole = {start, start + VIEW_BYTES};
    if (!is_prepared[view] && tc_redzones_cover(whole)) {
        tc_redzones_mark(whole, TC_ZONE_OF_OURS);
        is_prepared[view] = true;
    }
    return is_prepared[view];
}

static void set_view(tc_interval range, uint32_t view)
{
    memset(view_of_grain + range.start / TC_GRAIN_BYTES, (int)view,
           (range.end - range.start) / TC_GRAIN_BYTES);
}

uint8_t *tc_views_open(tc_views views, bool are_apart)
{
    if (!mapping && !map_views())
        return NULL;
    for (size_t i = 0; i < views.n_spans; i++)
        if (!prepare_view(are_apart ? views.spans[i].own_view : 0))
            return NULL;
    for (size_t i = 0; i < views.n_spans; i++) {
        const tc_viewed_span *it = &views.spans[i];
        set_view(it->range, are_apart ? it->own_view : 0);
        tc_redzones_mark(extent_of(it->range), 0);
        tc_extent_restore(extent_of(it->range), it->initial);
    }
    return mapping;
}

void tc_views_close(tc_views views)
{
    for (size_t i = 0; i < views.n_spans; i++)
        tc_redzones_mark(extent_of(views.spans[i].range), TC_ZONE_OF_OURS);
    for (size_t i = 0; i < views.n_spans; i++)
        set_view(views.spans[i].range, 0);
}

bool tc_views_locate(uintptr_t pointer, uint32_t *address)
{
    const uintptr_t offset = pointer - (uintptr_t)mapping;
    *address = offset % VIEW_BYTES;
    return offset / VIEW_BYTES < N_VIEWS;
}

const tc_viewed_span *tc_views_nearest(tc_views views, uintptr_t pointer)
{
    const uintptr_t offset = pointer - (uintptr_t)mapping;
    const int64_t address = (int64_t)(offset % VIEW_BYTES);
    const tc_viewed_span *nearest = NULL;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < views.n_spans; i++) {
        const tc_interval range = views.spans[i].range;
        const int64_t distance = TC_MAX(range.start - address, address - range.end);
        if (views.spans[i].own_view == offset / VIEW_BYTES && distance < least) {
            nearest = &views.spans[i];
            least = distance;
        }
    }
    return nearest;
}
