/* Compares each changed case with its old record. A cause is the hashes that moved, the kernel,
 * and the first parameter or tensor that differs. */
#include "tools/regen/review.h"

#include "engine/diff/compare.h"
#include "engine/diff/diff.h"
#include "engine/diff/manifests.h"
#include "engine/support/escape.h"
#include "engine/support/map.h"
#include "tools/regen/line_counts.h"
#include "tools/report/groups.h"
#include "tools/wording/change.h"
#include "tools/wording/run_state.h"

#include <inttypes.h>

enum { FILES_NAMED = 5, EXAMPLE_CHANGES_SHOWN = 3 };
#define FROM_OR_TO_NAN UINT64_MAX

typedef struct {
    uint64_t n_elements;
    uint64_t max_ulps, max_steps; /* of floating-point and of integer elements */
    bool has_nan_change, may_be_more;
} extent_of_change;

typedef struct {
    extent_of_change extent;
    uint64_t example_distance, example_bytes;
    tc_text example;
} cause_totals;

typedef struct {
    tc_run *run;
    tc_groups groups;
    tc_map totals; /* by group */
    tc_arena arena, scratch;
    tc_changes changes;
} reviewer;

static extent_of_change measure(const tc_changes *changes)
{
    extent_of_change extent = {.may_be_more = changes->n_left_out > 0};
    for (const tc_change *it = changes->items; it < changes->items + changes->n_items; it++) {
        if (it->kind != TC_CHANGE_RESULTS)
            continue;
        extent.may_be_more |= it->subject == TC_CHANGED_CHUNKS || it->subject == TC_CHANGED_HASH;
        if (it->subject != TC_CHANGED_ELEMENT)
            continue;
        extent.n_elements += it->count;
        extent.may_be_more |= it->element.may_be_more;
        const bool is_real = tc_types[it->tensor->type].type_class == TC_FLOATING;
        uint64_t *most = is_real ? &extent.max_ulps : &extent.max_steps;
        if (is_real && it->element.max_distance == FROM_OR_TO_NAN)
            extent.has_nan_change = true;
        else
            *most = TC_MAX(*most, it->element.max_distance);
    }
    return extent;
}

static uint64_t detail_of(const tc_changes *changes)
{
    const tc_record *record = changes->b;
    uint64_t detail = tc_hash_text(record->codelet, 0);
    detail = tc_hash_text(tc_record_find_param(record, "entry"), detail);
    const char *class_name = tc_record_find_param(record, "class");
    if (class_name) /* without its template arguments */
        detail = tc_hash_short(class_name, strcspn(class_name, "<"), detail);
    const tc_change *first = changes->n_items ? changes->items : NULL;
    if (first && first->subject == TC_CHANGED_PARAM)
        return tc_hash_text(first->param.name, detail);
    return first && first->tensor ? tc_hash_text(first->tensor->name, detail) : detail;
}

static void describe_example(tc_text *out, const tc_changes *changes)
{
    tc_text_truncate(out, 0);
    tc_text_printf(out, "    %s\n", changes->b->id);
    for (size_t i = 0, n_of_kind = 0; i < changes->n_items; i++) {
        const tc_change *it = &changes->items[i];
        n_of_kind = i && it->kind == it[-1].kind ? n_of_kind + 1 : 0;
        const char *message = tc_change_in_words(changes, it).message;
        if (message && n_of_kind < EXAMPLE_CHANGES_SHOWN)
            tc_text_printf(out, "      %s: %s\n", tc_change_names[it->kind], message);
    }
}

static cause_totals *totals_of(reviewer *r, const tc_group *group)
{
    void **place = tc_map_place(&r->totals, tc_map_text(group, ""), &r->arena);
    if (place && !*place)
        *place = TC_NEW(&r->arena, cause_totals, 1);
    return place ? *place : NULL;
}

/* The example is the case with the largest difference, and of those the smallest. */
static void add_to_totals(cause_totals *totals, const tc_changes *changes, uint64_t size_bytes)
{
    const extent_of_change its = measure(changes);
    extent_of_change *all = &totals->extent;
    all->n_elements += its.n_elements;
    all->max_ulps = TC_MAX(all->max_ulps, its.max_ulps);
    all->max_steps = TC_MAX(all->max_steps, its.max_steps);
    all->has_nan_change |= its.has_nan_change;
    all->may_be_more |= its.may_be_more;
    const uint64_t distance =
        its.has_nan_change ? FROM_OR_TO_NAN : TC_MAX(its.max_ulps, its.max_steps);
    if (totals->example.length &&
        (distance != totals->example_distance ? distance < totals->example_distance
                                              : size_bytes >= totals->example_bytes))
        return;
    totals->example_distance = distance;
    totals->example_bytes = size_bytes;
    describe_example(&totals->example, changes);
}

static bool compare(reviewer *r, tc_run *old_run, const tc_moved_line *line, tc_error *err)
{
    const uint32_t in_a_line = TC_CHANGE_BIT(TC_CHANGE_INPUTS) | TC_CHANGE_BIT(TC_CHANGE_RESULTS) |
                               TC_CHANGE_BIT(TC_CHANGE_GUARDS);
    tc_record old, new;
    tc_arena_reset(&r->scratch);
    if (!tc_run_read(old_run, line->old_position, &r->scratch, &old, err) ||
        !tc_run_read(r->run, line->position, &r->scratch, &new, err))
        return false;
    tc_changes_start(&r->changes, ~in_a_line, &r->scratch);
    tc_compare_records(&old, &new, TC_CYCLE_THRESHOLD, &r->changes);
    /* A change in results alone is the one that nobody asked for, so it comes first. */
    const tc_cause cause = {line->change & TC_LINE_INPUTS, line->change, detail_of(&r->changes)};
    const tc_grouped_case example = {
        .id = new.id, .size_bytes = tc_entry_of(&new).size_bytes, .positions = {line->position}};
    if (!tc_groups_add(&r->groups, cause, example, err))
        return false;
    cause_totals *totals = totals_of(r, tc_groups_find(&r->groups, cause));
    if (totals)
        add_to_totals(totals, &r->changes, example.size_bytes);
    return (totals && !r->scratch.failed && !totals->example.failed) || tc_fail_memory(err);
}

static void put_source(reviewer *r, const tc_run *old_run, tc_text *report)
{
    tc_text_printf(report, "Old values are from %s, which started at ", tc_run_folder(old_run));
    tc_start_text(report, old_run, false);
    size_t n_changes, n_edited = 0;
    const tc_manifest_change *changes =
        tc_diff_manifests(tc_run_manifest(old_run), tc_run_manifest(r->run), &r->arena, &n_changes);
    for (const tc_manifest_change *it = changes; it && it < changes + n_changes; it++) {
        const bool is_file = strcmp(it->key, TC_MANIFEST_KEY_FILE) == 0 && it->path;
        const bool is_tool = strcmp(it->key, TC_MANIFEST_KEY_TOOL_HASH) == 0;
        const bool is_compiler = strcmp(it->key, TC_MANIFEST_KEY_COMPILER) == 0;
        if (it->a && it->b && (is_file || is_tool || is_compiler) && n_edited++ < FILES_NAMED)
            tc_text_printf(report, "%s%s", n_edited > 1 ? ", " : "\n  Changed since then: ",
                           is_file   ? it->path
                           : is_tool ? "tilecheck itself"
                                     : "the compiler");
    }
    if (n_edited > FILES_NAMED)
        tc_text_printf(report, " and %zu more", n_edited - FILES_NAMED);
    tc_text_puts(report, "\n");
}

static void put_extent(tc_text *report, extent_of_change extent)
{
    if (extent.n_elements)
        tc_text_printf(report, "; %s%" PRIu64 " element%s", extent.may_be_more ? "at least " : "",
                       extent.n_elements, extent.n_elements == 1 ? " differs" : "s differ");
    if (extent.max_ulps || (extent.n_elements && !extent.max_steps && !extent.has_nan_change))
        tc_text_printf(report, ", by at most %" PRIu64 " ULP", extent.max_ulps);
    if (extent.max_steps)
        tc_text_printf(report, ", by at most %" PRIu64 " in integers", extent.max_steps);
    if (extent.has_nan_change)
        tc_text_puts(report, ", and a number has become a NaN or a NaN a number");
}

static void put_groups(reviewer *r, tc_text *report)
{
    uint64_t n_unshown = 0;
    for (size_t i = 0; i < r->groups.n_items; i++) {
        const tc_group *group = r->groups.items[i];
        const cause_totals *totals = totals_of(r, group);
        n_unshown += i >= TC_GROUPS_SHOWN ? group->n_cases : 0;
        if (i >= TC_GROUPS_SHOWN || !totals)
            continue;
        tc_text_printf(report, "  %" PRIu64 " case%s", group->n_cases, tc_plural(group->n_cases));
        tc_group_describe(group, report);
        tc_text_printf(report, ": other %s", tc_line_name_hashes(group->cause.kinds));
        put_extent(report, totals->extent);
        tc_text_printf(report, "\n%s", tc_text_string(&totals->example));
    }
    if (n_unshown)
        tc_text_printf(report, "  and %" PRIu64 " more, with %zu other causes\n", n_unshown,
                       r->groups.n_items - TC_GROUPS_SHOWN);
}

static void put_advice(tc_text *report, size_t n_lines, const tc_run *run, const char *program)
{
    const bool has_git = tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_REVISION) != NULL;
    tc_text_printf(report,
                   "No stored run has the old values of %zu changed line%s. To see them, compare "
                   "this run with %s:\n  ",
                   n_lines, tc_plural(n_lines),
                   has_git ? "a commit whose kernels gave the old lines, which may be HEAD"
                           : "a run of the kernels and specs as they were");
    tc_escape_shell(report, program);
    tc_text_printf(report, " diff %s ", has_git ? "git:HEAD" : "OLD_RUN");
    tc_escape_shell(report, tc_run_folder(run));
    tc_text_puts(report, "\n");
}

static bool compare_all(reviewer *r, const tc_old_values *values, const tc_moved_line *line,
                        const tc_moved_line *end, tc_text *report, tc_error *err)
{
    bool ok = true;
    for (size_t source = 1; ok && source <= values->n_sources; source++) {
        tc_run *old_run = tc_run_open(values->sources[source - 1], err);
        ok = old_run != NULL;
        if (ok)
            put_source(r, old_run, report);
        for (; ok && line < end && line->source == source; line++)
            ok = compare(r, old_run, line, err);
        tc_run_close(old_run);
    }
    tc_groups_sort(&r->groups);
    return ok && tc_groups_meet_peers(&r->groups, r->run, err);
}

bool tc_review(const tc_old_values *values, tc_run *run, const char *program, tc_text *report,
               tc_error *err)
{
    size_t n_lines, n_unknown = 0;
    const tc_moved_line *lines = tc_old_values_lines(values, &n_lines);
    if (!n_lines)
        return true;
    while (n_unknown < n_lines && !lines[n_unknown].source)
        n_unknown++;
    reviewer r = {.run = run};
    bool ok = compare_all(&r, values, lines + n_unknown, lines + n_lines, report, err);
    if (ok)
        put_groups(&r, report);
    if (n_unknown)
        put_advice(report, n_unknown, run, program);
    ok = ok && (!r.arena.failed || tc_fail_memory(err));
    for (size_t i = 0; i < r.groups.n_items; i++) {
        cause_totals *totals = tc_map_get(&r.totals, tc_map_text(r.groups.items[i], ""));
        if (totals)
            tc_text_free(&totals->example);
    }
    tc_groups_free(&r.groups);
    tc_arena_free(&r.arena);
    tc_arena_free(&r.scratch);
    return ok;
}
