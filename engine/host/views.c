/* Maps the views, and moves words between them and the tile. */
#include "engine/host/views.h"

#include <string.h>
#include <sys/mman.h>

enum { N_VIEWS = 16, VIEW_BYTES = 1 << TC_VIEW_SHIFT };
_Static_assert(TC_ADDRESS_END <= (int)TC_VIEW_ADDRESS_MASK, "a view holds a whole tile");

uint8_t tc_view_of_word[TC_VIEW_ADDRESS_MASK / 4 + 1];
static uint8_t *mapping;

static uint8_t *bytes_of_view(uint8_t *origin, uint32_t view)
{
    return origin + ((size_t)view << TC_VIEW_SHIFT);
}

uint8_t *tc_span_pointer(tc_span span, uint8_t *origin)
{
    if (!span.tensor)
        return NULL;
    const uint32_t address = tc_span_address(span);
    return bytes_of_view(origin, tc_view_of_word[address / 4]) + address;
}

tc_view_place tc_view_locate(const void *pointer, uintptr_t origin)
{
    const uintptr_t offset = (uintptr_t)pointer - origin;
    const uintptr_t nearest = (offset + VIEW_BYTES / 2) >> TC_VIEW_SHIFT;
    const uint32_t view = origin == (uintptr_t)mapping && nearest < N_VIEWS ? (uint32_t)nearest : 0;
    return (tc_view_place){view, (int64_t)(offset - ((uintptr_t)view << TC_VIEW_SHIFT))};
}

static bool map_views(void)
{
    const size_t size_bytes = (size_t)N_VIEWS * VIEW_BYTES;
    uint8_t *origin =
        mmap(NULL, size_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (origin == MAP_FAILED)
        return false;
    for (uint32_t view = 0; view < N_VIEWS; view++) {
        if (mprotect(bytes_of_view(origin, view), TC_VIEW_ADDRESS_MASK + 1,
                     PROT_READ | PROT_WRITE) != 0) {
            munmap(origin, size_bytes);
            return false;
        }
    }
    mapping = origin;
    return true;
}

/* Fields of one block must share a view. With many tensors or rows, others share one too, but no
 * row does so with its neighbours. */
static uint32_t choose_view(const tc_vertex *vertex, tc_span span)
{
    size_t first_field = 0;
    for (;; first_field++) {
        size_t n_spans;
        const tc_span *spans = tc_field_spans(&vertex->fields[first_field], &n_spans);
        if (n_spans && spans->tensor == span.tensor)
            break;
    }
    return (uint32_t)(1 + (first_field + 7 * span.block) % (N_VIEWS - 1));
}

static bool add_span(tc_views *views, tc_viewed_span added, tc_arena *arena)
{
    const uint32_t start = tc_span_address(added.span);
    /* An empty span has a word too, by which its pointer finds its view. */
    const uint64_t size_bytes = (uint64_t)tc_span_bytes(added.span) + added.field->overread_bytes;
    const uint64_t end = TC_MIN(start + TC_MAX(size_bytes, 1), TC_ADDRESS_END);
    added.words = (tc_interval){start & ~3u, (uint32_t)tc_round_up(end, 4)};
    added.bytes = bytes_of_view(views->origin, added.view);
    added.initial =
        tc_arena_copy(arena, views->tile + added.words.start, added.words.end - added.words.start);
    tc_viewed_span *spans = tc_arena_grow(arena, views->spans, views->n_spans, sizeof added);
    if (arena->failed)
        return false;
    spans[views->n_spans++] = added;
    views->spans = spans;
    return true;
}

static void mark_words(const tc_views *views, bool are_open)
{
    for (const tc_viewed_span *it = views->spans; it && it < views->spans + views->n_spans; it++)
        memset(tc_view_of_word + it->words.start / 4, are_open ? (int)it->view : 0,
               (it->words.end - it->words.start) / 4);
}

bool tc_views_open(tc_views *views, const tc_vertex *vertex, uint8_t *tile, tc_arena *arena)
{
    if (!mapping && !map_views())
        return false;
    *views = (tc_views){.origin = mapping, .tile = tile};
    for (const tc_field *field = vertex->fields; field < vertex->fields + vertex->n_fields;
         field++) {
        size_t n_spans;
        const tc_span *spans = tc_field_spans(field, &n_spans);
        for (size_t i = 0; i < n_spans; i++)
            if (!add_span(views,
                          (tc_viewed_span){.field = field,
                                           .span = spans[i],
                                           .view = choose_view(vertex, spans[i])},
                          arena))
                return false;
    }
    mark_words(views, true);
    tc_views_rewind(views);
    return true;
}

const tc_viewed_span *tc_views_left_behind(const tc_views *views, tc_view_place place)
{
    if (place.address >= 0 && place.address < TC_ADDRESS_END &&
        tc_view_of_word[place.address / 4] == place.view)
        return NULL;
    const tc_viewed_span *nearest = NULL;
    int64_t least = INT64_MAX;
    for (size_t i = 0; place.view && i < views->n_spans; i++) {
        const tc_interval words = views->spans[i].words;
        const int64_t distance = TC_MAX(words.start - place.address, place.address - words.end);
        if (views->spans[i].view == place.view && distance < least) {
            nearest = &views->spans[i];
            least = distance;
        }
    }
    return nearest;
}

/* Returns whether any of the words was another's than the view's own. */
static bool exchange_words(const tc_views *views, uint32_t view, tc_interval words, bool is_outward)
{
    bool has_any = false;
    for (uint32_t at = words.start; at < words.end; at += 4) {
        const uint32_t owner = tc_view_of_word[at / 4];
        if (owner && owner == view)
            continue;
        uint8_t *home = (owner ? bytes_of_view(views->origin, owner) : views->tile) + at;
        uint8_t *away = bytes_of_view(views->origin, view) + at;
        memcpy(is_outward ? home : away, is_outward ? away : home, 4);
        has_any = true;
    }
    return has_any;
}

void tc_views_follow(tc_views *views, tc_view_place place, size_t size_bytes, bool is_store)
{
    /* A hook runs before its access, and gcc reports a struct copy's store before its load. So a
     * stray store is passed on at every access up to the next store. */
    exchange_words(views, views->stray_view, views->stray_store, true);
    const uint32_t start = (uint32_t)place.address;
    const tc_interval words = {start & ~3u, (uint32_t)tc_round_up(start + size_bytes, 4)};
    views->has_strayed |= exchange_words(views, place.view, words, false);
    if (is_store && views->has_strayed) {
        views->stray_view = place.view;
        views->stray_store = words;
    }
}

void tc_views_store(tc_views *views)
{
    exchange_words(views, views->stray_view, views->stray_store, true);
    for (const tc_viewed_span *it = views->spans; it && it < views->spans + views->n_spans; it++)
        memcpy(views->tile + it->words.start, it->bytes + it->words.start,
               it->words.end - it->words.start);
}

void tc_views_rewind(const tc_views *views)
{
    for (const tc_viewed_span *it = views->spans; it && it < views->spans + views->n_spans; it++)
        memcpy(it->bytes + it->words.start, it->initial, it->words.end - it->words.start);
}

void tc_views_close(const tc_views *views)
{
    mark_words(views, false);
}
