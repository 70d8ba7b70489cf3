/* Each subject of change has one function, here or in assembly_change.c. Most sentences read
 * "PLACE: OLD -> NEW; EXTENT". */
#include "tools/wording/change.h"

#include "engine/numeric/element.h"
#include "engine/support/digits.h"
#include "tools/wording/assembly_change.h"
#include "tools/wording/record.h"

#include <inttypes.h>

/* Text that is only passed on, so it is empty rather than NULL when memory has run out. */
static TC_PRINTF(2, 3) const char *lead_in(const tc_changes *changes, const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    const char *text = tc_arena_vprintf(changes->arena, fmt, args);
    va_end(args);
    return text ? text : "";
}

static const char *keep(const tc_changes *changes, const char *text)
{
    return tc_arena_string(changes->arena, text, strlen(text));
}

/* The usual sentence: `before`, the two values with an arrow between them, and `after`. */
static tc_change_words old_and_new(const tc_changes *changes, const char *before, const char *a,
                                   const char *b, const char *after)
{
    return (tc_change_words){tc_arena_printf(changes->arena, "%s%s -> %s%s", before, a, b, after),
                             keep(changes, a), keep(changes, b)};
}

static tc_phrase phrase_where(const tc_changes *changes, const tc_change *change)
{
    return tc_phrase_origin(change->origin_is_in_a ? changes->a : changes->b, change->origin);
}

/* "; 2 ranges differ" */
static tc_phrase phrase_count(uint64_t count, const char *noun)
{
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "; %" PRIu64 " %s%s", count, noun, count == 1 ? " differs" : "s differ");
    return phrase;
}

static tc_change_words word_verdict(const tc_changes *changes, const tc_change *change)
{
    const tc_compared_verdict a = change->verdict.a, b = change->verdict.b;
    return old_and_new(changes, "", tc_phrase_verdict(a.status, a.kinds).text,
                       tc_phrase_verdict(b.status, b.kinds).text, "");
}

static tc_change_words word_hash(const tc_changes *changes, const tc_change *change)
{
    char a[TC_HASH_DIGITS + 1], b[TC_HASH_DIGITS + 1];
    tc_hash_format(change->hash.a, a);
    tc_hash_format(change->hash.b, b);
    const char *message = tc_arena_printf(
        changes->arena, "the hash differs (%.8s -> %.8s), in a part that the traces do not keep%s",
        a, b, changes->b->n_pieces > 1 ? "; the case runs in pieces" : "");
    return (tc_change_words){message, keep(changes, a), keep(changes, b)};
}

enum { SHORT_LENGTH = 80 };

/* Long values, such as `fields`, are shown from the item in which they first differ. */
static size_t shared_items_length(const char *a, const char *b)
{
    size_t length = 0;
    if (!a || !b || strlen(a) <= SHORT_LENGTH)
        return 0;
    const char opener = strchr(a, '{') ? '{' : ',';
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        length = a[i] == opener ? i : length;
    return length > 1 ? length : 0;
}

static tc_change_words word_param(const tc_changes *changes, const tc_change *change)
{
    const char *a = change->param.a, *b = change->param.b;
    if (a && b && strlen(a) <= SHORT_LENGTH && strlen(b) <= SHORT_LENGTH) {
        const char *name = change->param.name;
        char *message = tc_arena_bytes(changes->arena,
                                       strlen(name) + 2 * (size_t)SHORT_LENGTH + sizeof ":  -> ");
        if (message)
            stpcpy(stpcpy(stpcpy(stpcpy(stpcpy(message, name), ": "), a), " -> "), b);
        return (tc_change_words){message, a, b};
    }
    const size_t skipped = shared_items_length(a, b);
    const char *cut = skipped ? "..." : "";
    const char *message =
        tc_arena_printf(changes->arena, "%s: %s%.200s -> %s%.200s", change->param.name, cut,
                        a ? a + skipped : "not set", cut, b ? b + skipped : "not set");
    return (tc_change_words){message, a, b};
}

static tc_change_words word_layout(const tc_changes *changes, const tc_change *change)
{
    const tc_record_tensor *a = change->layout.a, *b = change->layout.b;
    const char *name = change->tensor->name;
    if (!a || !b)
        return (tc_change_words){
            .message = tc_arena_printf(changes->arena, "only %s has the tensor %s, %s",
                                       a ? "A" : "B", name, tc_phrase_layout(change->tensor).text)};
    return old_and_new(changes, lead_in(changes, "%s: ", name), tc_phrase_layout(a).text,
                       tc_phrase_layout(b).text, "");
}

/* A diff may word millions of changed elements, so these write without printf, and return the end.
 */
static char *put_distance(char *end, tc_type type, uint64_t distance)
{
    if (tc_types[type].type_class != TC_FLOATING)
        return tc_digits_put(end, distance);
    if (distance == UINT64_MAX)
        return stpcpy(end, "NaN against a number");
    return stpcpy(tc_digits_put(end, distance), distance == 1 ? " ULP" : " ULPs");
}

static char *put_extent(char *end, const tc_change *change)
{
    const tc_record_tensor *tensor = change->tensor;
    end = put_distance(stpcpy(end, ", distance "), tensor->type, change->element.distance);
    end = stpcpy(end, "; ");
    if (change->element.may_be_more)
        end = stpcpy(end, "at least ");
    end = tc_digits_put(stpcpy(tc_digits_put(end, change->count), " of "), tensor->n_elems);
    end = stpcpy(end, " elements") - (tensor->n_elems == 1);
    end = stpcpy(end, " differs") - (change->count != 1);
    if (change->count > 1)
        end = put_distance(stpcpy(end, ", largest distance "), tensor->type,
                           change->element.max_distance);
    return end;
}

static char *put_place(char *end, const tc_changes *changes, const tc_change *change)
{
    if (change->kind == TC_CHANGE_STEPS)
        end = stpcpy(end, "first after ");
    char *const after =
        tc_put_origin(end, change->origin_is_in_a ? changes->a : changes->b, change->origin);
    return after == end ? end : stpcpy(after, ": ");
}

static tc_change_words word_element(const tc_changes *changes, const tc_change *change)
{
    const tc_record_tensor *tensor = change->tensor;
    struct {
        tc_element_text a, b;
        char message[4 * sizeof(tc_phrase)]; /* the place, the element, the values, the extent */
    } *words = tc_arena_bytes(changes->arena, sizeof *words);
    if (!words)
        return (tc_change_words){0};
    words->a = tc_element_describe(tensor->type, tensor->metadata, change->element.a);
    words->b = tc_element_describe(tensor->type, tensor->metadata, change->element.b);
    char *end = put_place(words->message, changes, change);
    if (change->kind == TC_CHANGE_GUARDS)
        end = stpcpy(end, "the input ");
    end = tc_put_element(end, tensor, (uint64_t)change->index - tensor->piece_start);
    end = stpcpy(stpcpy(stpcpy(stpcpy(end, ": "), words->a.text), " -> "), words->b.text);
    *put_extent(end, change) = '\0';
    return (tc_change_words){words->message, words->a.text, words->b.text};
}

static tc_change_words word_chunks(const tc_changes *changes, const tc_change *change)
{
    const char *name = change->tensor->name;
    tc_phrase place;
    *put_place(place.text, changes, change) = '\0';
    const char *message = tc_arena_printf(
        changes->arena,
        "%s%s differs in %" PRIu64 " chunk%s kept only as hashes, first within %s[%" PRIu64
        "..%" PRIu64 "]; for the values, make both runs with --trace-level full",
        place.text, name, change->chunks.n_chunks, tc_plural(change->chunks.n_chunks), name,
        change->chunks.first_index, change->chunks.last_index);
    return (tc_change_words){.message = message};
}

static tc_phrase phrase_guard_byte(int byte)
{
    if (byte == TC_GUARD_BYTE_INTACT)
        return (tc_phrase){"intact"};
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "overwritten with 0x%02x", (unsigned)byte);
    return phrase;
}

static tc_change_words word_guard(const tc_changes *changes, const tc_change *change)
{
    const tc_record_tensor *tensor = change->tensor;
    const int64_t offset = change->guard.offset;
    tc_phrase place = {""};
    tc_phrase_add(&place, "byte %" PRId64 " %s %s", offset,
                  offset < 0 ? "from the start of" : "past the end of", tensor->name);
    if (tensor->n_blocks > 1)
        tc_phrase_add(&place, " %s %zu", tensor->has_rows ? "row" : "region", change->guard.block);
    else if (change->has_index)
        tc_phrase_add(&place, " (%s[%" PRId64 "])", tensor->name, change->index);
    return old_and_new(
        changes, lead_in(changes, "%s: %s: ", phrase_where(changes, change).text, place.text),
        phrase_guard_byte(change->guard.a).text, phrase_guard_byte(change->guard.b).text,
        phrase_count(change->count, "byte").text);
}

static tc_phrase phrase_block(const tc_record_tensor *tensor, size_t i)
{
    if (i >= tensor->n_blocks)
        return (tc_phrase){"absent"};
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "%" PRIu64 " bytes on tile %" PRIu32,
                  tensor->blocks[i].n_elems * tc_type_size(tensor->type), tensor->blocks[i].tile);
    return phrase;
}

static tc_change_words word_region(const tc_changes *changes, const tc_change *change)
{
    const size_t block = change->region.block;
    return old_and_new(changes, lead_in(changes, "region %zu of %s: ", block, change->tensor->name),
                       phrase_block(change->region.a, block).text,
                       phrase_block(change->region.b, block).text, "");
}

static tc_change_words word_step(const tc_changes *changes, const tc_change *change)
{
    const tc_step_outcome *a = change->step.a, *step = a ? a : change->step.b;
    const char *message = tc_arena_printf(changes->arena, "%s: only %s has this %s step",
                                          phrase_where(changes, change).text, a ? "A" : "B",
                                          tc_step_kind_names[step->kind]);
    return (tc_change_words){message, a ? step->name : NULL, a ? NULL : step->name};
}

static tc_phrase phrase_ranges(const tc_record *record, const tc_unshared_ranges *ranges)
{
    if (ranges->n_items == 0)
        return (tc_phrase){"(none)"};
    tc_phrase phrase = {""};
    for (size_t i = 0; i < ranges->n_items; i++) {
        const tc_range *range = ranges->items[i];
        tc_phrase_add(&phrase, "%s%s", i ? " and " : "",
                      tc_phrase_range(&record->tensors[range->tensor], range).text);
    }
    if (ranges->has_more)
        tc_phrase_add(&phrase, " and more");
    return phrase;
}

static tc_change_words word_ranges(const tc_changes *changes, const tc_change *change)
{
    const char *before = lead_in(changes, "%s: %s ", phrase_where(changes, change).text,
                                 change->ranges.are_writes ? "writes" : "reads");
    return old_and_new(changes, before, phrase_ranges(changes->a, &change->ranges.a).text,
                       phrase_ranges(changes->b, &change->ranges.b).text,
                       phrase_count(change->count, "range").text);
}

static tc_phrase phrase_timed_event(const tc_event *event)
{
    if (!event)
        return (tc_phrase){"(no such event)"};
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "in cycle %" PRId64 " %s", event->cycle, tc_phrase_event(event).text);
    return phrase;
}

static tc_change_words word_event(const tc_changes *changes, const tc_change *change)
{
    const tc_origin step = {change->origin.step, -1, -1}; /* the events name their own tile */
    return old_and_new(changes, lead_in(changes, "%s: ", tc_phrase_origin(changes->b, step).text),
                       phrase_timed_event(change->event.a).text,
                       phrase_timed_event(change->event.b).text,
                       phrase_count(change->count, "event").text);
}

static tc_change_words word_dropped(const tc_changes *changes, const tc_change *change)
{
    const char *message = tc_arena_printf(
        changes->arena, "%s: a difference among the %" PRIu64 " %s past those that a trace keeps",
        phrase_where(changes, change).text, TC_MAX(change->number.a, change->number.b),
        change->kind == TC_CHANGE_ACCESSES ? "ranges" : "events");
    return (tc_change_words){.message = message};
}

static tc_change_words word_number(const tc_changes *changes, const tc_change *change,
                                   const char *before, const char *after)
{
    const uint64_t a = change->number.a, b = change->number.b;
    tc_phrase was = {""}, now = {""}, share = {""};
    tc_phrase_add(&was, "%" PRIu64, a);
    tc_phrase_add(&now, "%" PRIu64, b);
    if (a > 0)
        tc_phrase_add(&share, " (%+.1f%%)", 100 * ((double)b - (double)a) / (double)a);
    return old_and_new(changes, before, was.text, now.text,
                       lead_in(changes, "%s%s", share.text, after));
}

static tc_change_words word_cycles(const tc_changes *changes, const tc_change *change)
{
    const char *a = tc_cycles_origins[changes->a->outcome.cycles_origin].adjective,
               *b = tc_cycles_origins[changes->b->outcome.cycles_origin].adjective;
    if (a == b)
        return word_number(changes, change, lead_in(changes, "%s ", a), "");
    return word_number(changes, change, "", lead_in(changes, "; A's are %s, and B's are %s", a, b));
}

static tc_change_words word_fp_flags(const tc_changes *changes, const tc_change *change)
{
    return old_and_new(changes, "FP flags: ", tc_phrase_fp_flags((uint32_t)change->number.a).text,
                       tc_phrase_fp_flags((uint32_t)change->number.b).text, "");
}

static tc_change_words word_section(const tc_changes *changes, const tc_change *change)
{
    const char *message = tc_arena_printf(changes->arena,
                                          "section %" PRIu64
                                          " of the trace differs; use a newer tilecheck to see how",
                                          change->section->tag);
    return (tc_change_words){.message = message};
}

tc_change_words tc_change_in_words(const tc_changes *changes, const tc_change *change)
{
    switch (change->subject) {
    case TC_CHANGED_VERDICT:
        return word_verdict(changes, change);
    case TC_CHANGED_HASH:
        return word_hash(changes, change);
    case TC_CHANGED_PARAM:
        return word_param(changes, change);
    case TC_CHANGED_LAYOUT:
        return word_layout(changes, change);
    case TC_CHANGED_ELEMENT:
        return word_element(changes, change);
    case TC_CHANGED_CHUNKS:
        return word_chunks(changes, change);
    case TC_CHANGED_GUARD:
        return word_guard(changes, change);
    case TC_CHANGED_REGION:
        return word_region(changes, change);
    case TC_CHANGED_STEP:
        return word_step(changes, change);
    case TC_CHANGED_RANGES:
        return word_ranges(changes, change);
    case TC_CHANGED_EVENT:
        return word_event(changes, change);
    case TC_CHANGED_DROPPED:
        return word_dropped(changes, change);
    case TC_CHANGED_KERNEL:
        return tc_word_lone_kernel(changes, change);
    case TC_CHANGED_INSTRUCTION:
        return tc_word_instruction(changes, change);
    case TC_CHANGED_REGISTERS:
        return tc_word_registers(changes, change);
    case TC_CHANGED_FIRST_RUNS:
        return tc_word_first_runs(changes, change);
    case TC_CHANGED_RUN_COUNT:
        return tc_word_run_count(changes, change);
    case TC_CHANGED_CYCLES:
        return word_cycles(changes, change);
    case TC_CHANGED_LINES:
        return tc_word_lines(changes, change);
    case TC_CHANGED_FULLEST_TILE:
        return word_number(changes, change, "bytes on the fullest tile: ", "");
    case TC_CHANGED_TILE_TOTAL:
        return word_number(changes, change, "bytes of data, vertex state and code on a tile: ", "");
    case TC_CHANGED_FP_FLAGS:
        return word_fp_flags(changes, change);
    case TC_CHANGED_SECTION:
        return word_section(changes, change);
    }
    return (tc_change_words){0};
}
