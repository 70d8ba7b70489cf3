/* Cuts each copy into runs that are consecutive at both ends, and looks for runs that overlap. */
#include "codelets/custom/program_copies.h"

#include "codelets/custom/region.h"
#include "engine/numeric/real.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FROM, TO, FOR };

const tc_param tc_copy_keys[TC_COPY_KEY_COUNT] = {
    [FROM] = {.name = "from",
              .kind = TC_PARAM_NODE,
              .flags = TC_PARAM_REQUIRED,
              .help = "a tensor, or any slice of one"},
    [TO] = {.name = "to",
            .kind = TC_PARAM_NODE,
            .flags = TC_PARAM_REQUIRED,
            .help = "another, of the same type and size"},
    [FOR] = TC_FOR_KEY,
};

typedef struct {
    const tc_node *node;
    tc_step *step;
} copy_item;

static void refuse(tc_program *program, tc_step *step, tc_span at, tc_finding *finding)
{
    step->is_refused = true;
    step->n_copies = 0;
    finding->tile = (int32_t)tc_span_tile(at);
    finding->tensor = at.tensor->name;
    tc_program_place_finding(program, program->n_steps - 1, NULL, "this was in", finding);
}

static tc_span first_span(const tc_region *region)
{
    return region->n_elems ? tc_region_span(region, 0) : tc_span_block(region->tensor, 0);
}

static tc_phrase describe_end(const tc_value *key, const tc_region *region)
{
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "%.120s has %" PRIu64 " element%s of type %s, from tile %" PRIu32 " on",
                  key->text, region->n_elems, tc_plural(region->n_elems),
                  tc_types[region->tensor->type].name, tc_span_tile(first_span(region)));
    if (region->tensor->type == TC_QUARTER)
        tc_phrase_add(&phrase, ", in %s with the scale %d",
                      region->tensor->metadata & TC_F143 ? "F143" : "F152",
                      tc_metadata_scale(region->tensor->metadata));
    return phrase;
}

static void check_ends(const tc_walk *walk, const tc_value *keys, const tc_region *from,
                       const tc_region *to, tc_step *step)
{
    const char *what = from->tensor->type != to->tensor->type           ? "type"
                       : from->tensor->metadata != to->tensor->metadata ? "format or scale"
                       : from->n_elems != to->n_elems                   ? "size"
                                                                        : NULL;
    if (!what)
        return;
    const tc_phrase turn = tc_walk_name_turn(walk, walk->n_axes);
    refuse(walk->program, step, first_span(to),
           tc_findings_add(walk->program->findings, TC_BAD_COPY,
                           "the ends of a copy%s%s differ in %s: %s, and %s",
                           turn.text[0] ? " with " : "", turn.text, what,
                           describe_end(&keys[FROM], from).text, describe_end(&keys[TO], to).text));
}

/* No fewer runs than this can cover the region. */
static uint64_t count_least_runs(const tc_region *region)
{
    uint64_t run = 1;
    if (region->n_elems)
        tc_strided_locate(&region->view, 0, &run);
    return region->n_elems / run;
}

static bool add_runs(tc_walk *walk, const copy_item *item, const tc_region *from,
                     const tc_region *to)
{
    const uint64_t least = TC_MAX(count_least_runs(from), count_least_runs(to));
    if (!tc_walk_count(walk, &walk->n_copied_runs, least, item->node->at))
        return false;
    for (uint64_t done = 0, n_runs = 0; done < from->n_elems; n_runs++) {
        tc_span source = tc_region_span(from, done), target = tc_region_span(to, done);
        source.n_elems = target.n_elems = TC_MIN(source.n_elems, target.n_elems);
        if (n_runs >= least && !tc_walk_count(walk, &walk->n_copied_runs, 1, item->node->at))
            return false;
        tc_program_add_copy(walk->program, item->step, source, target);
        done += source.n_elems;
    }
    return !walk->program->arena->failed || tc_fail_memory(walk->err);
}

static bool make_copy(tc_walk *walk, const copy_item *item)
{
    tc_value keys[TC_COPY_KEY_COUNT];
    tc_region ends[2];
    if (!tc_walk_parse(walk, item->node, tc_copy_keys, TC_COPY_KEY_COUNT, "a copy", keys))
        return false;
    for (size_t i = FROM; i <= TO; i++)
        if (!tc_region_parse(keys[i].node, tc_copy_keys[i].name, walk->program, &walk->scratch,
                             &ends[i], walk->err))
            return false;
    if (ends[TO].tensor->role == TC_ROLE_IN)
        return tc_fail(walk->err, keys[TO].at,
                       "this copy writes to '%.80s', whose role is in; make that tensor inout",
                       ends[TO].tensor->name);
    tc_step *step = item->step;
    if (!step->name)
        step->name = tc_arena_printf(walk->program->arena, "copy to %s", ends[TO].tensor->name);
    if (!step->name)
        return tc_fail_memory(walk->err);
    if (!step->is_refused)
        check_ends(walk, keys, &ends[FROM], &ends[TO], step);
    return step->is_refused || add_runs(walk, item, &ends[FROM], &ends[TO]);
}

static bool add_copy(tc_walk *walk, void *context)
{
    const copy_item *item = context;
    return walk->is_counting ? tc_walk_count(walk, &walk->n_copied_runs, 1, item->node->at)
                             : make_copy(walk, item) || tc_walk_fail_in_turn(walk);
}

bool tc_program_copies_add(tc_walk *walk, const tc_node *item, tc_step *step)
{
    return tc_params_check_keys(tc_copy_keys, TC_COPY_KEY_COUNT, item, "a copy", walk->err) &&
           tc_walk_each(walk, item, add_copy, &(copy_item){item, step});
}

/* One end of a run. */
typedef struct {
    const tc_copy *copy;
    bool is_target;
} copy_end;

static tc_span span_of(copy_end end)
{
    return end.is_target ? end.copy->to : end.copy->from;
}

static int by_place(const void *left, const void *right)
{
    const copy_end *a = left, *b = right;
    const uint64_t keys[][2] = {{span_of(*a).tensor->number, span_of(*b).tensor->number},
                                {tc_span_first(span_of(*a)), tc_span_first(span_of(*b))},
                                {(uintptr_t)a->copy, (uintptr_t)b->copy},
                                {a->is_target, b->is_target}};
    for (size_t i = 0; i < TC_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static bool reaches(copy_end end, const tc_tensor *tensor, uint64_t index)
{
    return end.copy && span_of(end).tensor == tensor &&
           tc_span_first(span_of(end)) + span_of(end).n_elems > index;
}

static tc_phrase describe_use(copy_end end, uint64_t index)
{
    const tc_span other = end.is_target ? end.copy->from : end.copy->to;
    const uint64_t offset = index - tc_span_first(span_of(end));
    tc_phrase use = {""};
    tc_phrase_add(&use, "%s %s", end.is_target ? "written from" : "read for",
                  tc_tensor_name_element(other.tensor, tc_span_first(other) + offset).text);
    return use;
}

static void report_overlap(tc_program *program, tc_step *step, copy_end earlier, copy_end later)
{
    const tc_span span = span_of(later);
    const uint64_t index = tc_span_first(span);
    tc_finding *finding =
        tc_findings_add(program->findings, TC_BAD_COPY,
                        "the copies of a step happen at once, so their ends must not overlap, but "
                        "%s on tile %" PRIu32 " is both %s and %s",
                        tc_tensor_name_element(span.tensor, index).text, tc_span_tile(span),
                        describe_use(earlier, index).text, describe_use(later, index).text);
    finding->has_index = true;
    finding->index = (int64_t)index;
    refuse(program, step, span, finding);
}

bool tc_program_copies_finish(tc_walk *walk, tc_step *step)
{
    tc_arena_reset(&walk->scratch);
    const size_t n_ends = 2 * step->n_copies;
    copy_end *ends = TC_NEW(&walk->scratch, copy_end, n_ends);
    if (!ends)
        return tc_fail_memory(walk->err);
    for (size_t i = 0; i < n_ends; i++)
        ends[i] = (copy_end){&step->copies[i / 2], i % 2};
    qsort(ends, n_ends, sizeof *ends, by_place);
    copy_end furthest[2] = {{0}}; /* of the sources so far, and of the targets */
    for (size_t i = 0; i < n_ends && !step->is_refused; i++) {
        const tc_span span = span_of(ends[i]);
        const uint64_t first = tc_span_first(span);
        if (reaches(furthest[true], span.tensor, first))
            report_overlap(walk->program, step, furthest[true], ends[i]);
        else if (ends[i].is_target && reaches(furthest[false], span.tensor, first))
            report_overlap(walk->program, step, furthest[false], ends[i]);
        else if (!reaches(furthest[ends[i].is_target], span.tensor, first + span.n_elems))
            furthest[ends[i].is_target] = ends[i];
    }
    return true;
}
