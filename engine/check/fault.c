/* The sentences of the checker's findings, and the list that turns repeats into counts. */
#include "engine/check/fault.h"

#include "engine/check/state.h"
#include "engine/check/whole.h"

#include <inttypes.h>

static const tc_window *window_for(const tc_context *context, int64_t address)
{
    const tc_window *nearest = tc_windows_near(context->checker->windows, address);
    return nearest && context->blamed ? context->blamed : nearest;
}

tc_phrase tc_fault_name_element(const tc_context *context, int64_t address)
{
    return tc_window_name_element(window_for(context, address), address);
}

tc_phrase tc_fault_name_overlap(size_t size_bytes, size_t distance)
{
    tc_phrase what = {""};
    tc_phrase_add(&what,
                  "copies %zu bytes, by memcpy or by assigning a struct, between ranges that "
                  "overlap by %zu; the result depends on the order of copying, so use memmove",
                  size_bytes, size_bytes - distance);
    return what;
}

const tc_tensor *tc_fault_tensor_near(const tc_context *context, int64_t address)
{
    const tc_window *window = window_for(context, address);
    return window ? window->span.tensor : NULL;
}

bool tc_fault_repeat(const tc_context *context, tc_kind kind, tc_site site, int64_t address)
{
    const tc_checker *checker = context->checker;
    const tc_tensor *tensor = tc_fault_tensor_near(context, address);
    for (size_t i = 0; i < checker->n_known; i++) {
        const tc_known_fault *known = &checker->known[i];
        if (known->kind == kind && known->site == site && known->tensor == tensor) {
            known->finding->count++;
            return true;
        }
    }
    return false;
}

/* A compiler may give one line several sites. */
static tc_finding *find_same_line(const tc_checker *checker, tc_kind kind, tc_source source,
                                  const tc_tensor *tensor)
{
    for (size_t i = 0; source.file && i < checker->n_known; i++) {
        const tc_known_fault *known = &checker->known[i];
        const tc_source other = known->finding->source;
        if (known->kind == kind && known->tensor == tensor && other.line == source.line &&
            other.file && strcmp(other.file, source.file) == 0)
            return known->finding;
    }
    return NULL;
}

static tc_source find_line(const tc_context *context, tc_site site)
{
    return tc_sites_find_line(&context->checker->sites, site, true);
}

static tc_phrase name_line(tc_source source)
{
    tc_phrase line = {""};
    if (source.file)
        tc_phrase_add(&line, " %s %s:%" PRIu32, source.is_approximate ? "near" : "at", source.file,
                      source.line);
    return line;
}

static tc_finding *add_finding(const tc_context *context, tc_kind kind, tc_site site,
                               tc_source source, int64_t address, const char *what)
{
    const tc_checker *checker = context->checker;
    tc_phrase tile = {""};
    if (checker->spans_tiles && !checker->program->has_users_steps)
        tc_phrase_add(&tile, "; this was on tile %" PRIu32, checker->tile);
    tc_finding *finding =
        tc_findings_add(checker->program->findings, kind, "%s%s %s%s%s",
                        tc_context_names[context->number], name_line(source).text, what,
                        tc_sites_describe(&checker->sites, site, context->cycle).text, tile.text);
    finding->tile = (int32_t)checker->tile;
    finding->worker = (int32_t)context->number;
    finding->source = source;
    finding->moment = tc_sites_moment(&checker->sites, site, context->cycle);
    const tc_window *window = window_for(context, address);
    if (window && window->span.tensor) {
        finding->tensor = window->span.tensor->name;
        finding->has_index = true;
        finding->index = tc_window_index(window, address);
    }
    return finding;
}

void tc_fault_report(const tc_context *context, tc_kind kind, tc_site site, int64_t address,
                     const char *what)
{
    tc_checker *checker = context->checker;
    const tc_source source = find_line(context, site);
    const tc_tensor *tensor = tc_fault_tensor_near(context, address);
    tc_finding *finding = find_same_line(checker, kind, source, tensor);
    if (finding)
        finding->count++;
    else
        finding = add_finding(context, kind, site, source, address, what);
    if (checker->n_known < TC_COUNT(checker->known))
        checker->known[checker->n_known++] = (tc_known_fault){kind, site, tensor, finding};
}

static void withdraw(tc_checker *checker, tc_finding *finding)
{
    size_t n_kept = 0;
    for (size_t i = 0; i < checker->n_known; i++) {
        tc_known_fault known = checker->known[i];
        if (known.finding == finding)
            continue;
        known.finding -= known.finding > finding;
        checker->known[n_kept++] = known;
    }
    checker->n_known = n_kept;
    tc_findings_remove(checker->program->findings, finding);
}

void tc_fault_withdraw(const tc_context *context, const tc_access *access)
{
    static const tc_kind kinds[][2] = {{TC_OUT_OF_BOUNDS_READ, TC_UNINITIALISED_READ},
                                       {TC_OUT_OF_BOUNDS_WRITE, TC_INPUT_MODIFIED}};
    const tc_source source = find_line(context, access->site);
    const tc_tensor *tensor = tc_fault_tensor_near(context, access->address);
    for (size_t i = 0; i < TC_COUNT(kinds[0]); i++) {
        tc_finding *finding =
            find_same_line(context->checker, kinds[access->is_store][i], source, tensor);
        if (finding && finding != &context->checker->program->findings->overflow)
            withdraw(context->checker, finding);
    }
}

void tc_fault_at_last_store(const tc_context *context, tc_kind kind, uint32_t address,
                            const char *what)
{
    tc_whole_mark(context->checker);
    const tc_shadow *shadow = context->shadow;
    const tc_stamp stamp = shadow->last_stores[address / 4];
    const bool is_known = shadow->writers[address] & TC_MARK_CONTEXTS;
    tc_context storer = *context;
    storer.number = is_known ? tc_stamp_context(stamp) : context->number;
    storer.cycle = is_known ? shadow->store_cycles[address / 4] : context->cycle;
    tc_fault_report(&storer, kind, is_known ? tc_stamp_site(stamp) : TC_NO_SITE, address, what);
}

static tc_phrase name_access(const tc_access *access)
{
    tc_phrase name = {""};
    tc_phrase_add(&name, "%s %zu byte%s", access->is_store ? "stores" : "loads", access->size_bytes,
                  tc_plural(access->size_bytes));
    return name;
}

/* For a load that looks like a pipelined loop's. */
static void advise_on_overread(const tc_window *window, const tc_access *load, uint32_t culprit,
                               tc_phrase *why)
{
    const uint32_t declared = window->field->overread_bytes;
    if (!window->span.tensor || culprit - window->bounds.end >= declared + TC_GUARD_BYTES)
        return;
    tc_phrase_add(
        why, "; if it reads ahead on purpose, the field needs an `overread` of at least %" PRId64,
        load->address + (int64_t)load->size_bytes - window->bounds.end);
    if (declared)
        tc_phrase_add(why, ", and not %" PRIu32, declared);
}

void tc_fault_forbidden(const tc_context *context, tc_kind kind, const tc_access *access,
                        uint32_t culprit)
{
    if (tc_fault_repeat(context, kind, access->site, culprit))
        return;
    tc_phrase why = {"which is an input"};
    if (!tc_fault_tensor_near(context, culprit))
        why = (tc_phrase){"which is constant"};
    if (kind == TC_UNINITIALISED_READ)
        why = context->checker->program->has_users_steps
                  ? (tc_phrase){"which no earlier step has written"}
                  : (tc_phrase){"which nothing has written"};
    else if (kind != TC_INPUT_MODIFIED)
        why = tc_window_name_distance(window_for(context, culprit), culprit);
    if (kind == TC_OUT_OF_BOUNDS_READ && context->follows_unwritten)
        advise_on_overread(window_for(context, culprit), access, culprit, &why);
    char what[1200];
    snprintf(what, sizeof what, "%s %s %s, %s", name_access(access).text,
             culprit != access->address ? "that reach"
             : access->is_store         ? "to"
                                        : "from",
             tc_fault_name_element(context, culprit).text, why.text);
    tc_fault_report(context, kind, access->site, culprit, what);
}

/* Otherwise the tensor starts aligned, and the offset is at fault. */
static bool blames_declaration(const tc_context *context, const tc_access *access)
{
    const tc_window *window = window_for(context, access->address);
    return window && window->span.tensor && window->bounds.start % access->align;
}

void tc_fault_misaligned(const tc_context *context, const tc_access *access)
{
    if (tc_fault_repeat(context, TC_MISALIGNED, access->site, access->address))
        return;
    char what[1024];
    snprintf(what, sizeof what,
             "%s %s %s, whose address 0x%" PRIx64 " is not a multiple of %" PRIu32 "%s",
             name_access(access).text, access->is_store ? "to" : "from",
             tc_fault_name_element(context, access->address).text, (uint64_t)access->address,
             access->align,
             blames_declaration(context, access)
                 ? "; a tensor gets only the alignment that it declares"
                 : "");
    tc_fault_report(context, TC_MISALIGNED, access->site, access->address, what);
}

static tc_phrase name_rivals_vertex(tc_rival rival)
{
    tc_phrase name = {""};
    if (rival.is_of_other_vertex && rival.vertex && rival.vertex->label)
        tc_phrase_add(&name, " of the vertex %s", rival.vertex->label);
    else if (rival.is_of_other_vertex)
        tc_phrase_add(&name, " of another vertex");
    return name;
}

void tc_fault_race(const tc_context *context, const tc_access *access, tc_rival rival)
{
    /* A narrow store races with its neighbours, and then the element to name is its own. */
    const int64_t own = TC_MIN(TC_MAX((int64_t)rival.address, access->address),
                               access->address + (int64_t)access->size_bytes - 1);
    if (tc_fault_repeat(context, TC_WORKER_RACE, access->site, own))
        return;
    const bool is_same_byte = own == rival.address;
    char what[1800];
    snprintf(what, sizeof what, "%s %s, and %s%s%s %s %s%s",
             access->is_store ? "stores to" : "loads", tc_fault_name_element(context, own).text,
             tc_context_names[rival.context], name_rivals_vertex(rival).text,
             name_line(find_line(context, rival.site)).text,
             rival.has_stored ? "stores to" : "loads",
             is_same_byte ? "it" : tc_fault_name_element(context, rival.address).text,
             is_same_byte ? " in the same compute set"
                          : " in the same 32-bit word; a narrow store rewrites its whole word, "
                            "so one of them can be lost");
    tc_fault_report(context, TC_WORKER_RACE, access->site, own, what);
}

void tc_fault_race_outside(const tc_context *context, const tc_access *access, const char *what,
                           tc_rival rival)
{
    if (tc_fault_repeat(context, TC_WORKER_RACE, access->site, TC_NO_ADDRESS))
        return;
    char message[1024];
    const bool is_same_byte = (uint64_t)(rival.address - access->address) < access->size_bytes;
    snprintf(message, sizeof message, "%s %s, and %s%s%s %s %s",
             access->is_store ? "stores to" : "loads", what, tc_context_names[rival.context],
             name_rivals_vertex(rival).text, name_line(find_line(context, rival.site)).text,
             rival.has_stored ? "stores to" : "loads",
             is_same_byte ? "it; all workers share it, so use a local variable"
                          : "another byte of the same 32-bit word; a narrow store rewrites its "
                            "whole word, so one of them can be lost");
    tc_fault_report(context, TC_WORKER_RACE, access->site, TC_NO_ADDRESS, message);
}

void tc_fault_wild(const tc_context *running, const tc_access *access, const char *where)
{
    tc_context blaming = *running;
    blaming.blamed = access->meant;
    const tc_context *const context = &blaming;
    char guess[512] = "through a pointer that is not into tile memory";
    if (window_for(context, access->address))
        snprintf(guess, sizeof guess, "from %s on, which leaves the tile's memory",
                 tc_fault_name_element(context, access->address).text);
    char what[1024];
    snprintf(what, sizeof what, "%s %s; the kernel was stopped", name_access(access).text,
             where ? where : guess);
    tc_fault_report(context, access->is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ,
                    access->site, access->address, what);
}
