/* These phrases are shared by `show`, `diff` and the reports, so that a thing reads alike in all.
 */
#include "tools/wording/record.h"

#include "engine/ipu/machine.h"
#include "engine/numeric/real.h"
#include "engine/support/digits.h"

#include <inttypes.h>
#include <stdio.h>

const char *const tc_status_names[] = {[TC_PASS] = "pass", [TC_FAIL] = "fail", [TC_SKIP] = "skip"};
const char *const tc_step_kind_names[] = {
    [TC_STEP_SYNC] = "sync", [TC_STEP_EXCHANGE] = "exchange", [TC_STEP_COMPUTE] = "compute"};

tc_phrase tc_phrase_verdict(tc_status status, uint32_t kinds)
{
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "%s", tc_status_names[status]);
    const char *separator = status == TC_FAIL ? " (" : " (tolerating ";
    for (unsigned kind = 0; kind < TC_KIND_COUNT; kind++) {
        if (kinds & TC_KIND_BIT(kind)) {
            tc_phrase_add(&phrase, "%s%s", separator, tc_kinds[kind].name);
            separator = ", ";
        }
    }
    if (kinds)
        tc_phrase_add(&phrase, ")");
    return phrase;
}

tc_phrase tc_phrase_layout(const tc_record_tensor *tensor)
{
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "%s", tc_types[tensor->type].name);
    if (tensor->type == TC_QUARTER)
        tc_phrase_add(&phrase, "(%s, scale %d)", tensor->metadata & TC_F143 ? "F143" : "F152",
                      tc_metadata_scale(tensor->metadata));
    if (tensor->has_rows)
        tc_phrase_add(&phrase, "[%" PRIu64 "] in %zu row%s", tensor->n_elems, tensor->n_blocks,
                      tc_plural(tensor->n_blocks));
    for (uint32_t dim = 0; dim < tensor->rank; dim++)
        tc_phrase_add(&phrase, "[%" PRIu64 "]", tensor->shape[dim]);
    return phrase;
}

char *tc_put_element(char *end, const tc_record_tensor *tensor, uint64_t index)
{
    enum { NAME_BYTES_SHOWN = 200 };
    const tc_block *row = tensor->has_rows ? tc_record_block_of(tensor, index) : NULL;
    if (row && tensor->piece_start == 0) {
        end = mempcpy(end, tensor->name, strnlen(tensor->name, NAME_BYTES_SHOWN));
        end = tc_digits_put(stpcpy(end, " row "), (uint64_t)(row - tensor->blocks));
        return tc_digits_put(stpcpy(end, ", index "), index - row->first);
    }
    tc_tensor shaped = {.name = tensor->name,
                        .n_elems = tensor->n_elems,
                        .piece_start = tensor->piece_start,
                        .rank = tensor->piece_start ? 1 : tensor->rank};
    for (uint32_t dim = 0; dim < tensor->rank; dim++)
        shaped.shape[dim] = TC_MAX(tensor->shape[dim], 1);
    return stpcpy(end, tc_tensor_name_element(&shaped, index).text);
}

tc_phrase tc_phrase_element(const tc_record_tensor *tensor, uint64_t index)
{
    tc_phrase phrase;
    *tc_put_element(phrase.text, tensor, index) = '\0';
    return phrase;
}

tc_phrase tc_phrase_range(const tc_record_tensor *tensor, const tc_range *range)
{
    tc_phrase phrase = {""};
    int64_t size = tc_type_size(tensor->type);
    bool is_in_elements = tensor->is_in_order && range->start % size == 0 &&
                          range->length % size == 0 &&
                          (range->count < 2 || range->stride % size == 0);
    int64_t unit = is_in_elements ? size : 1;
    int64_t first = range->start / unit + (int64_t)tensor->piece_start * (size / unit);
    tc_phrase_add(&phrase, "%s[%s%" PRId64, tensor->name, is_in_elements ? "" : "bytes ", first);
    if (range->length > unit)
        tc_phrase_add(&phrase, "..%" PRId64, first + range->length / unit - 1);
    tc_phrase_add(&phrase, "]");
    if (range->count > 1)
        tc_phrase_add(&phrase, " x %" PRIu32 ", every %" PRId64, range->count,
                      range->stride / unit);
    return phrase;
}

tc_phrase tc_phrase_event(const tc_event *event)
{
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "tile %" PRIu32 " ", event->tile);
    switch (event->kind) {
    case TC_EVENT_SEND:
        tc_phrase_add(&phrase, "sends %" PRIu32 " word%s from 0x%" PRIx32, event->n_words,
                      tc_plural(event->n_words), event->address);
        if (event->peer >= 0)
            tc_phrase_add(&phrase, " to tile %" PRId32, event->peer);
        break;
    case TC_EVENT_RECEIVE:
        tc_phrase_add(&phrase, "receives %" PRIu32 " word%s at 0x%" PRIx32, event->n_words,
                      tc_plural(event->n_words), event->address);
        if (event->peer >= 0)
            tc_phrase_add(&phrase, ", sent by tile %" PRId32 " in cycle %" PRId64, event->peer,
                          event->peer_cycle);
        break;
    case TC_EVENT_MUX:
        if (event->peer >= 0)
            tc_phrase_add(&phrase, "sets its mux to tile %" PRId32, event->peer);
        else
            tc_phrase_add(&phrase, "sets its mux to neutral");
        break;
    case TC_EVENT_POINTER:
        tc_phrase_add(&phrase, "moves its incoming pointer to 0x%" PRIx32, event->address);
        break;
    }
    return phrase;
}

tc_phrase tc_phrase_fp_flags(uint32_t flags)
{
    static const struct {
        uint32_t bit;
        const char *name;
    } known[] = {{TC_FP_INVALID, "invalid"},
                 {TC_FP_DIVIDE_BY_ZERO, "divide-by-zero"},
                 {TC_FP_OVERFLOW, "overflow"}};
    tc_phrase phrase = {""};
    for (size_t i = 0; i < TC_COUNT(known); i++)
        if (flags & known[i].bit)
            tc_phrase_add(&phrase, "%s%s", phrase.text[0] ? ", " : "", known[i].name);
    return phrase.text[0] ? phrase : (tc_phrase){"none"};
}

/* A damaged trace may hold any number. */
static const char *name_context(uint32_t number)
{
    return number < TC_CONTEXTS_MAX ? tc_context_names[number] : "an unknown context";
}

tc_phrase tc_phrase_author(uint8_t mark)
{
    if (mark < TC_BY_WORKER)
        return mark == TC_BY_EXCHANGE ? (tc_phrase){"the exchange"}
               : mark == TC_BY_HOST   ? (tc_phrase){"the host"}
                                      : (tc_phrase){"nothing"};
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "%s", name_context(mark % TC_BY_WORKER));
    return phrase;
}

char *tc_put_origin(char *end, const tc_record *record, tc_origin origin)
{
    enum { NAME_BYTES_SHOWN = 100 };
    if (origin.step >= 0) {
        const char *name = record->outcome.steps[origin.step].name;
        end = stpcpy(tc_digits_put(stpcpy(end, "step "), (uint64_t)origin.step), " (");
        end = stpcpy(mempcpy(end, name, strnlen(name, NAME_BYTES_SHOWN)), ")");
    }
    if (origin.step >= 0 && origin.tile >= 0)
        end = stpcpy(end, ", ");
    if (origin.tile >= 0)
        end = tc_digits_put(stpcpy(end, "tile "), (uint64_t)origin.tile);
    if (origin.worker >= 0)
        end = stpcpy(stpcpy(end, ", "), name_context((uint32_t)origin.worker));
    return end;
}

tc_phrase tc_phrase_origin(const tc_record *record, tc_origin origin)
{
    tc_phrase phrase;
    *tc_put_origin(phrase.text, record, origin) = '\0';
    return phrase;
}

void tc_worker_json(tc_json *json, int32_t worker)
{
    if (worker == TC_SUPERVISOR)
        tc_json_string(json, "worker", "supervisor");
    else
        tc_json_number_if_known(json, "worker", worker);
}

void tc_source_json(tc_json *json, tc_source source)
{
    if (!source.file)
        return;
    tc_json_format(json, "source", "%s:%" PRIu32, source.file, source.line);
    tc_json_string(json, "file", source.file);
    tc_json_unsigned(json, "line", source.line);
}
