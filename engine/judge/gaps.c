/* Looks at a piece's inputs and results for gaps. Each search ends at the first sound element.
 *
 * A message names no value or count, so that a summary can give it once for many cases. */
#include "engine/judge/gaps.h"

#include "engine/codelet/spec_data.h"
#include "engine/ipu/guard.h"
#include "engine/judge/match.h"
#include "engine/numeric/element.h"

#include <math.h>

/* Fewer generated values than this may be alike, or all overflow, by chance. */
enum { TELLING_ELEMS = 8 };

typedef enum {
    PLAIN,
    SPOILS_GOLDEN,  /* a golden line of such results is worth as little */
    WITHOUT_GOLDEN, /* a golden line closes it */
} gap_kind;

typedef struct {
    const tc_case *c;
    const tc_piece *piece;
    tc_arena *arena;
    tc_gaps found;
} search;

TC_PRINTF(3, 4) static void add_gap(search *s, gap_kind kind, const char *fmt, ...)
{
    char message[512];
    va_list args;
    va_start(args, fmt);
    vsnprintf(message, sizeof message, fmt, args);
    va_end(args);
    const char *kept = tc_arena_printf(s->arena, "%s%s", message,
                                       kind == SPOILS_GOLDEN && s->c->wants_golden
                                           ? "; a golden line records no more than that"
                                           : "");
    if (kept && s->found.n_items < TC_COUNT(s->found.items))
        s->found.items[s->found.n_items++] = (tc_gap){kept, kind == WITHOUT_GOLDEN};
}

/* A test whose axis goes down to 0 means to try a case with nothing to do. */
static bool has_axis_at_zero(const tc_case *c)
{
    for (const char *at = c->id; (at = strstr(at, "=0")); at++)
        if (at[2] == ',' || at[2] == '\0')
            return true;
    return false;
}

static bool is_uniform(const tc_tensor *tensor, const uint8_t *values)
{
    const uint32_t size = tc_type_size(tensor->type);
    return memcmp(values, values + size, tc_tensor_bytes(tensor) - size) == 0;
}

/* Whether a result is as it was before the program ran. */
static bool is_unchanged(const tc_tensor *tensor, const tc_final *final)
{
    if (tensor->role == TC_ROLE_INOUT)
        return memcmp(final->values, tensor->initial, tc_tensor_bytes(tensor)) == 0;
    /* A right result of one or two bytes equals the poison now and then. */
    if (final->was_compared && final->authors[0] != TC_BY_NOBODY && tensor->n_elems < TELLING_ELEMS)
        return false;
    return tc_element_get(tensor->type, final->values, 0) == tc_poison_bits(tensor->type) &&
           is_uniform(tensor, final->values);
}

/* A wide tolerance may let a kernel pass that leaves its input as it was. */
static bool should_change(const tc_tensor *tensor)
{
    return tensor->role == TC_ROLE_INOUT && tensor->expected &&
           memcmp(tensor->expected, tensor->initial, tc_tensor_bytes(tensor)) != 0;
}

static bool has_finite_value(const tc_tensor *tensor, const tc_final *final)
{
    for (uint64_t i = 0; i < tensor->n_elems; i++)
        if (final->authors[i * tc_type_size(tensor->type)] != TC_BY_NOBODY &&
            isfinite(tc_element_to_double(tensor->type, tensor->metadata,
                                          tc_element_get(tensor->type, final->values, i))))
            return true;
    return false;
}

static bool may_be_partly_unwritten(const tc_tensor *tensor, const tc_final *final)
{
    const tc_match match = {.tensor = tensor, .values = final->values, .authors = final->authors};
    for (uint64_t i = 0; tensor->role == TC_ROLE_OUT && i < tensor->n_elems; i++)
        if (tc_match_may_be_unwritten(&match, i))
            return true;
    return false;
}

/* A codelet's own reference knows when it is right to write nothing, or to give a NaN. */
static bool is_vouched_for(const search *s, const tc_tensor *tensor)
{
    return !tc_program_has_users_reference(&s->piece->program) && tensor->expected;
}

static void look_at_values(search *s, const tc_tensor *tensor, const tc_final *final)
{
    const bool is_spelled_out = tc_spec_data_expectation(s->c, tensor) != NULL;
    if (is_unchanged(tensor, final)) {
        if (tensor->role == TC_ROLE_OUT && !is_spelled_out && !is_vouched_for(s, tensor) &&
            !has_axis_at_zero(s->c))
            add_gap(s, SPOILS_GOLDEN,
                    "the values of '%.80s' were not tested: it holds only the poison that an "
                    "output starts with",
                    tensor->name);
    } else if (!has_finite_value(tensor, final)) {
        /* One part of a sweep over every bit pattern may well hold nothing else. */
        const bool is_meant =
            is_spelled_out || tensor->n_elems < TELLING_ELEMS || tensor->whole_elems;
        if (!is_vouched_for(s, tensor) || !is_meant)
            add_gap(s, SPOILS_GOLDEN,
                    "the arithmetic behind '%.80s' was not tested: every value in it is a NaN or "
                    "an infinity, which a wrong kernel could give too",
                    tensor->name);
    } else if (!final->was_compared && may_be_partly_unwritten(tensor, final)) {
        add_gap(s, PLAIN,
                "it was not checked that all of '%.80s' was written: some of it equals the poison "
                "that an output starts with, and only a reference or 'expect' can tell",
                tensor->name);
    }
}

/* An exchange's buffers are all inout, but one that it only sends from holds no result. */
static bool is_only_source(const search *s, const tc_tensor *tensor, const tc_final *final)
{
    return tensor->role == TC_ROLE_INOUT && is_unchanged(tensor, final) &&
           !tc_program_find_users_vertex(&s->piece->program);
}

static void look_at_result(search *s, const tc_tensor *tensor)
{
    const tc_final *final = &s->piece->finals[tensor->number];
    look_at_values(s, tensor, final);
    if (final->impostor)
        add_gap(s, PLAIN,
                "the 'tolerance' of '%.80s' is so wide that %s would pass, so its values were "
                "not verified; narrow it",
                tensor->name, final->impostor);
    if (!final->was_compared && s->piece->has_checked_values && !is_only_source(s, tensor, final))
        add_gap(s, WITHOUT_GOLDEN,
                "nothing checked the values of '%.80s': it has no expected values, and no golden "
                "line is in force",
                tensor->name);
}

static void look_at_input(search *s, const tc_tensor *tensor)
{
    if (tensor->fill.has_range && tensor->n_elems >= TELLING_ELEMS &&
        !tc_spec_data_input(s->c, tensor) && is_uniform(tensor, tensor->initial))
        add_gap(s, PLAIN,
                "the order of the elements of '%.80s' was not tested: its 'range' gives them all "
                "one value",
                tensor->name);
}

static void look_at_piece(search *s)
{
    const tc_program *program = &s->piece->program;
    bool has_result = false, has_elements = false, has_worked = false;
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        has_result |= tc_role_has_result(tensor->role);
        if (!tc_role_has_result(tensor->role) || !tensor->n_elems)
            continue;
        has_elements = true;
        has_worked |= is_vouched_for(s, tensor) || !is_unchanged(tensor, &s->piece->finals[i]) ||
                      should_change(tensor);
    }
    s->found.has_no_values = !has_elements;
    if (!has_result)
        add_gap(s, PLAIN,
                "nothing checked the values: the case has no tensor whose role is out or inout");
    else if (!has_elements && !has_axis_at_zero(s->c))
        add_gap(s, PLAIN, "nothing checked the values: every output has size 0");
    else if (!has_worked && !has_axis_at_zero(s->c))
        add_gap(s, SPOILS_GOLDEN,
                "the kernel was not tested: %s, so every output holds only the poison or the input "
                "that it started with",
                tc_program_has_users_reference(program) && !s->piece->reference_has_failed
                    ? "neither it nor the reference wrote anything new"
                    : "it wrote nothing new");
    for (size_t i = 0; has_worked && i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        if (tc_role_has_result(tensor->role) && tensor->n_elems)
            look_at_result(s, tensor);
        if (tc_role_has_input(tensor->role))
            look_at_input(s, tensor);
    }
}

static bool has_gap(const tc_gaps *gaps, const char *message)
{
    for (size_t i = 0; i < gaps->n_items; i++)
        if (strcmp(gaps->items[i].message, message) == 0)
            return true;
    return false;
}

void tc_gaps_add_piece(tc_gaps *gaps, const tc_case *c, const tc_piece *piece, tc_arena *arena)
{
    if (gaps->has_seen_piece && !gaps->n_items && !gaps->has_no_values)
        return;
    search s = {c, piece, arena, {.has_seen_piece = true}};
    look_at_piece(&s);
    if (!gaps->has_seen_piece)
        *gaps = s.found;
    size_t n_kept = 0;
    for (size_t i = 0; i < gaps->n_items; i++)
        if (has_gap(&s.found, gaps->items[i].message))
            gaps->items[n_kept++] = gaps->items[i];
    gaps->n_items = n_kept;
    gaps->has_no_values &= s.found.has_no_values;
}

void tc_gaps_note(const tc_gaps *gaps, bool has_golden_line, tc_findings *findings)
{
    for (const tc_gap *it = gaps->items; it < gaps->items + gaps->n_items; it++)
        if (!it->is_closed_by_golden_line || !has_golden_line)
            tc_findings_add(findings, TC_NOTE, "%s", it->message);
}
