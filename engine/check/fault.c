#include "engine/check/fault.h"

#include "engine/check/access.h"
#include "engine/check/shadow.h"
#include "engine/host/launch.h"
#include "engine/host/source_line.h"

#include <execinfo.h>
#include <inttypes.h>

/* Further from the tile than this, an address was not computed from a field. */
enum { NEAR_TILE_BYTES = 16 * 1024 * 1024 };

static const tc_window *window_near(int64_t address)
{
    const bool is_near = address != -1 && address > -NEAR_TILE_BYTES && address < NEAR_TILE_BYTES;
    return is_near ? tc_access_nearest_window(address) : NULL;
}

/* Of the element at an address, counted from its block's start; negative before it. */
static int64_t offset_in_block(const tc_window *window, int64_t address)
{
    const int64_t size = tc_type_size(window->span.tensor->type);
    const int64_t distance = address - window->span.tensor->blocks[window->span.block].address;
    return (distance - (distance < 0 ? size - 1 : 0)) / size;
}

static int64_t index_in_piece(const tc_window *window, int64_t address)
{
    const tc_tensor *tensor = window->span.tensor;
    const tc_block *block = &tensor->blocks[window->span.block];
    const int64_t offset = offset_in_block(window, address);
    uint64_t run;
    if (offset < 0 || (uint64_t)offset >= block->n_elems)
        return (int64_t)block->first + offset;
    return (int64_t)tc_tensor_locate(tensor, block, (uint64_t)offset, &run);
}

tc_phrase tc_fault_name_element(int64_t address)
{
    tc_phrase name;
    const tc_window *window = window_near(address);
    if (!window) {
        snprintf(name.text, sizeof name.text, "no tensor");
        return name;
    }
    const tc_tensor *tensor = window->span.tensor;
    const int64_t offset = offset_in_block(window, address),
                  index = index_in_piece(window, address);
    if (offset >= 0 && (uint64_t)offset < tensor->blocks[window->span.block].n_elems)
        snprintf(name.text, sizeof name.text, "%s",
                 tc_tensor_name_element(tensor, (uint64_t)index).text);
    else if (tensor->has_rows && !tensor->whole_elems)
        snprintf(name.text, sizeof name.text, "%s row %zu, index %" PRId64, tensor->name,
                 window->span.block, offset);
    else
        snprintf(name.text, sizeof name.text, "%s[%" PRId64 "]", tensor->name,
                 index + (int64_t)tensor->piece_start);
    return name;
}

static const tc_tensor *tensor_near(int64_t address)
{
    const tc_window *window = window_near(address);
    return window ? window->span.tensor : NULL;
}

bool tc_fault_repeat(tc_kind kind, const void *site, int64_t address)
{
    const tc_tensor *tensor = tensor_near(address);
    for (size_t i = 0; i < tc_running.n_known; i++) {
        const tc_known_fault *known = &tc_running.known[i];
        if (known->kind == kind && known->site == site && known->tensor == tensor) {
            known->finding->count++;
            return true;
        }
    }
    return false;
}

/* A compiler may give one line several sites. */
static tc_finding *find_same_line(tc_kind kind, tc_source source, const tc_tensor *tensor)
{
    for (size_t i = 0; source.file && i < tc_running.n_known; i++) {
        const tc_known_fault *known = &tc_running.known[i];
        const tc_source other = known->finding->source;
        if (known->kind == kind && known->tensor == tensor && other.line == source.line &&
            other.file && strcmp(other.file, source.file) == 0)
            return known->finding;
    }
    return NULL;
}

static tc_phrase name_line(tc_source source)
{
    tc_phrase line = {""};
    if (source.file)
        snprintf(line.text, sizeof line.text, " %s %s:%" PRIu32,
                 source.is_approximate ? "near" : "at", source.file, source.line);
    return line;
}

static tc_source find_source(const void *site)
{
    /* A timeout must not jump out of the look-up's bookkeeping. */
    tc_launch_hold_alarm(true);
    tc_source source = site ? tc_source_find(site) : (tc_source){0};
    /* A site in a library's function, such as std::copy, is the fault of the line that called it.
     */
    void *callers[32];
    const int n_callers = site && !source.file ? backtrace(callers, TC_COUNT(callers)) : 0;
    for (int i = 0, is_outside = false; i < n_callers && !source.file;
         is_outside |= callers[i++] == site)
        if (is_outside && tc_launch_is_users_code(callers[i]))
            source = tc_source_find(callers[i]);
    if (site && !source.file)
        source = tc_source_find_near(site);
    tc_launch_hold_alarm(false);
    return source;
}

static tc_finding *add_finding(tc_kind kind, tc_source source, int64_t address, const char *what)
{
    tc_finding *finding =
        tc_findings_add(tc_running.program->findings, kind, "worker %" PRIu32 "%s %s",
                        tc_running.worker, name_line(source).text, what);
    finding->tile = (int32_t)tc_running.vertex->tile;
    finding->worker = (int32_t)tc_running.worker;
    finding->source = source;
    const tc_window *window = window_near(address);
    if (window) {
        finding->tensor = window->span.tensor->name;
        finding->has_index = true;
        finding->index =
            index_in_piece(window, address) + (int64_t)window->span.tensor->piece_start;
    }
    return finding;
}

void tc_fault_other(tc_kind kind, const void *site, int64_t address, const char *what)
{
    const tc_source source = find_source(site);
    const tc_tensor *tensor = tensor_near(address);
    tc_finding *finding = find_same_line(kind, source, tensor);
    if (finding)
        finding->count++;
    else
        finding = add_finding(kind, source, address, what);
    if (tc_running.n_known < TC_COUNT(tc_running.known))
        tc_running.known[tc_running.n_known++] = (tc_known_fault){kind, site, tensor, finding};
}

static tc_phrase name_access(const tc_access *access)
{
    tc_phrase name;
    snprintf(name.text, sizeof name.text, "%s %zu byte%s", access->is_store ? "stores" : "loads",
             access->size_bytes, tc_plural(access->size_bytes));
    return name;
}

static tc_phrase explain_bounds(const tc_window *window, uint32_t culprit)
{
    tc_phrase why;
    const tc_span span = window->span;
    const bool is_before = culprit < window->bounds.start;
    const uint32_t distance =
        is_before ? window->bounds.start - culprit : culprit - window->bounds.end;
    char how_far[32] = "just";
    if (distance)
        snprintf(how_far, sizeof how_far, "%" PRIu32 " byte%s", distance, tc_plural(distance));
    snprintf(why.text, sizeof why.text, "%s %s of %s %" PRIu64 " element%s", how_far,
             is_before ? "before the start" : "past the end",
             span.n_elems == span.tensor->n_elems ? "its"
             : span.tensor->has_rows              ? "the row's"
                                                  : "this vertex's",
             span.n_elems, tc_plural(span.n_elems));
    return why;
}

void tc_fault_access(tc_kind kind, const tc_access *access, uint32_t culprit)
{
    if (tc_fault_repeat(kind, access->site, culprit))
        return;
    tc_phrase why = {"which is an input"};
    if (kind == TC_UNINITIALISED_READ)
        why = (tc_phrase){"which nothing has written"};
    else if (kind != TC_INPUT_MODIFIED)
        why = explain_bounds(window_near(culprit), culprit);
    char what[1200];
    snprintf(what, sizeof what, "%s %s %s, %s", name_access(access).text,
             culprit != access->address ? "that reach"
             : access->is_store         ? "to"
                                        : "from",
             tc_fault_name_element(culprit).text, why.text);
    tc_fault_other(kind, access->site, culprit, what);
}

void tc_fault_misaligned(const tc_access *access, uint32_t align)
{
    if (tc_fault_repeat(TC_MISALIGNED, access->site, access->address))
        return;
    char what[1024];
    snprintf(what, sizeof what,
             "%s %s %s, whose address 0x%" PRIx64 " is not a multiple of %" PRIu32
             "; a tensor gets only the alignment that it declares",
             name_access(access).text, access->is_store ? "to" : "from",
             tc_fault_name_element(access->address).text, (uint64_t)access->address, align);
    tc_fault_other(TC_MISALIGNED, access->site, access->address, what);
}

void tc_fault_race(const tc_access *access, uint32_t culprit, bool with_store)
{
    /* A narrow store races with its neighbours, and then the element to name is its own. */
    const int64_t own = TC_MIN(TC_MAX((int64_t)culprit, access->address),
                               access->address + (int64_t)access->size_bytes - 1);
    if (tc_fault_repeat(TC_WORKER_RACE, access->site, own))
        return;
    const uint8_t marks = (with_store ? tc_shadow.writers : tc_shadow.readers)[culprit];
    const uint32_t rivals = marks & (uint32_t)tc_running.others & TC_MARK_WORKERS;
    const uint32_t low_half =
        (with_store ? tc_shadow.store_sites : tc_shadow.load_sites)[culprit / 4];
    const tc_source rival_source = find_source(tc_shadow_site(low_half, (uintptr_t)access->site));
    /* The site is that of the last worker to store, but of the first to load. */
    const int rival = !rivals      ? (int)tc_running.worker
                      : with_store ? 31 - __builtin_clz(rivals)
                                   : __builtin_ctz(rivals);
    char what[1600];
    snprintf(what, sizeof what, "%s %s, and worker %d%s%s %s %s%s",
             access->is_store ? "stores to" : "loads", tc_fault_name_element(own).text, rival,
             marks & TC_MARK_EARLIER_VERTEX ? " of another vertex" : "",
             name_line(rival_source).text, with_store ? "stores to" : "loads",
             own == culprit ? "it" : tc_fault_name_element(culprit).text,
             own == culprit ? " in the same compute set"
                            : " in the same 32-bit word; a narrow store rewrites its whole word, "
                              "so one of them can be lost");
    tc_fault_other(TC_WORKER_RACE, access->site, own, what);
}

void tc_fault_race_outside(const char *what, bool is_store, const void *site, uint32_t rival,
                           const void *rival_site)
{
    if (tc_fault_repeat(TC_WORKER_RACE, site, -1))
        return;
    char message[1024];
    snprintf(message, sizeof message,
             "%s %s, and worker %" PRIu32
             "%s stores to it; all workers share it, so use a local variable",
             is_store ? "stores to" : "loads", what, rival,
             name_line(find_source(rival_site)).text);
    tc_fault_other(TC_WORKER_RACE, site, -1, message);
}

void tc_fault_wild(const tc_access *access)
{
    const uintptr_t host = (uintptr_t)access->address + tc_running.origin;
    char where[512] = "through a pointer that is not into tile memory";
    if (host < 4096)
        snprintf(where, sizeof where, "through a null pointer");
    else if (host >= tc_running.state.start && host <= tc_running.state.end + 64)
        snprintf(where, sizeof where, "%s",
                 host < tc_running.state.end && access->is_store
                     ? "to its own state struct, which is read-only"
                     : "past its state struct, which must match the spec's fields");
    else if (window_near(access->address))
        snprintf(where, sizeof where, "from %s on, which leaves the tile's memory",
                 tc_fault_name_element(access->address).text);
    char what[1024];
    snprintf(what, sizeof what, "%s %s; the kernel was stopped", name_access(access).text, where);
    tc_fault_other(access->is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ, access->site,
                   access->address, what);
}
