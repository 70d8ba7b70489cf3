/* Groups the cases as they stream past. It keeps only where each group's examples are stored, and
 * compares those again to print them. */
#include "tools/diff/summary.h"

#include "engine/batch/path.h"
#include "engine/diff/compare.h"
#include "engine/diff/manifests.h"
#include "engine/support/escape.h"
#include "tools/report/summary.h"
#include "tools/wording/assembly_change.h"
#include "tools/wording/change.h"

#include <inttypes.h>

enum { MANIFEST_CHANGES_SHOWN = 24, LINES_SHOWN = 24 };

/* False if the case belongs to no group. */
static bool find_cause(const tc_case_diff *diff, tc_cause *cause)
{
    const tc_record *record = diff->b ? diff->b : diff->a;
    const tc_changes *changes = diff->changes;
    *cause = (tc_cause){.section = diff->status, .kinds = changes->kinds};
    if (diff->status == TC_DIFF_SAME)
        *cause =
            (tc_cause){.section = TC_DIFF_MINOR,
                       .kinds = changes->minor_kinds | (diff->old_id ? TC_DIFF_RENAMED_BIT : 0)};
    if (!record || (diff->status == TC_DIFF_SAME && !cause->kinds))
        return false;
    if (diff->status == TC_DIFF_CHANGED) {
        const char *tensor = "";
        for (size_t i = changes->n_items; i-- > 0;)
            tensor = changes->items[i].tensor ? changes->items[i].tensor->name : tensor;
        cause->detail = tc_hash_text(tensor, tc_groups_fault_site(record));
    }
    return true;
}

/* Among the notes, each is followed by its id. */
typedef struct {
    tc_diff_status status;
    uint32_t changed_kinds;
    bool has_group;
    tc_cause cause;
    tc_grouped_case example;
} noted_case;

void tc_diff_summary_note(tc_text *notes, const tc_case_diff *diff)
{
    noted_case noted = {
        diff->status, .changed_kinds = diff->status == TC_DIFF_CHANGED ? diff->changes->kinds : 0};
    noted.has_group = find_cause(diff, &noted.cause);
    if (noted.has_group)
        noted.example =
            (tc_grouped_case){.size_bytes = tc_entry_of(diff->b ? diff->b : diff->a).size_bytes,
                              .positions = {diff->position_a, diff->position_b}};
    tc_text_append(notes, &noted, sizeof noted);
    tc_text_append(notes, diff->id, strlen(diff->id) + 1);
}

bool tc_diff_summary_add(tc_diff_summary *summary, tc_text *notes, tc_error *err)
{
    if (notes->failed)
        return tc_fail_memory(err);
    for (size_t at = 0; at < notes->length;) {
        noted_case noted;
        memcpy(&noted, notes->bytes + at, sizeof noted);
        noted.example.id = notes->bytes + at + sizeof noted;
        at += sizeof noted + strlen(noted.example.id) + 1;
        if (summary->is_ignored[noted.status]) {
            summary->n_ignored[noted.status]++;
            continue;
        }
        summary->n_by_status[noted.status]++;
        summary->changed_kinds |= noted.changed_kinds;
        if (noted.has_group && !tc_groups_add(&summary->groups, noted.cause, noted.example, err))
            return false;
    }
    tc_text_truncate(notes, 0);
    return true;
}

const tc_group *tc_diff_summary_group_of(const tc_diff_summary *summary, const tc_case_diff *diff)
{
    tc_cause cause;
    return find_cause(diff, &cause) ? tc_groups_find(&summary->groups, cause) : NULL;
}

bool tc_diff_summary_finish(tc_diff_summary *summary, tc_error *err)
{
    tc_groups_sort(&summary->groups);
    return tc_groups_meet_peers(&summary->groups, summary->b, err) &&
           (!summary->n_by_status[TC_DIFF_REMOVED] ||
            tc_groups_meet_peers(&summary->groups, summary->a, err));
}

static void print_making(FILE *out, const tc_diff_summary *summary, tc_arena *arena)
{
    tc_print(out, "A: %s\nB: %s\n", tc_run_folder(summary->a), tc_run_folder(summary->b));
    size_t n_changes;
    const tc_manifest_change *changes = tc_diff_manifests(
        tc_run_manifest(summary->a), tc_run_manifest(summary->b), arena, &n_changes);
    fputs(n_changes ? "How the runs were made differs:\n" : "The runs were made in the same way.\n",
          out);
    for (size_t i = 0; i < TC_MIN(n_changes, MANIFEST_CHANGES_SHOWN); i++) {
        const tc_manifest_change *it = &changes[i];
        if (it->path)
            tc_print(out, "  %s: %s\n", it->path,
                     !it->a   ? "only in B"
                     : !it->b ? "only in A"
                              : "edited");
        else
            tc_print(out, "  %s: %s -> %s\n", it->key, it->a ? it->a : "(none)",
                     it->b ? it->b : "(none)");
    }
    if (n_changes > MANIFEST_CHANGES_SHOWN)
        fprintf(out, "  and %zu more\n", n_changes - MANIFEST_CHANGES_SHOWN);
    fputc('\n', out);
}

static void print_lines(FILE *out, const tc_changes *changes, const tc_change *change)
{
    size_t n_rows, width = strlen("line");
    int digits = 8;
    const tc_line_words *rows = tc_changed_lines_in_words(changes, change, LINES_SHOWN, &n_rows);
    for (const tc_line_words *it = rows; it < rows + n_rows; it++) {
        width = TC_MAX(width, strlen(it->source.text));
        digits = TC_MAX(digits, (int)TC_MAX(strlen(it->a.text), strlen(it->b.text)) + 1);
    }
    fprintf(out, "      %*s  %*s  %*s  %-*s  instruction\n", digits, "A", digits, "B", digits,
            "change", (int)width, "line");
    for (size_t i = 0; i < n_rows; i++)
        tc_print(out, "      %*s  %*s  %*s  %-*s  %s\n", digits, rows[i].a.text, digits,
                 rows[i].b.text, digits, rows[i].change.text, (int)width, rows[i].source.text,
                 rows[i].text.text);
    if (change->count > n_rows)
        fprintf(out, "      and %" PRIu64 " more, none with a larger change; --json has them all\n",
                change->count - n_rows);
}

static bool print_changes(FILE *out, const tc_diff_summary *summary, const tc_grouped_case *example,
                          tc_arena *arena, tc_error *err)
{
    tc_record a, b;
    tc_changes changes;
    if (!tc_run_read(summary->a, example->positions[0], arena, &a, err) ||
        !tc_run_read(summary->b, example->positions[1], arena, &b, err))
        return false;
    tc_changes_start(&changes, summary->request->ignored, arena);
    tc_compare_records(&a, &b, summary->request->cycle_threshold, &changes);
    if (arena->failed)
        return tc_fail_memory(err);
    if (strcmp(a.id, b.id) != 0)
        tc_print(out, "    renamed from %s\n", a.id);
    for (const tc_change *it = changes.items; it < changes.items + changes.n_items; it++) {
        const char *message = tc_change_in_words(&changes, it).message;
        if (arena->failed)
            return tc_fail_memory(err);
        tc_print(out, "    %s%s: %s\n", it->is_minor ? "note: " : "", tc_change_names[it->kind],
                 message);
        if (it->subject == TC_CHANGED_LINES)
            print_lines(out, &changes, it);
    }
    if (changes.n_left_out)
        fprintf(out, "    and %zu more\n", changes.n_left_out);
    return !arena->failed || tc_fail_memory(err);
}

void tc_diff_kinds_text(tc_text *text, uint32_t kinds)
{
    for (unsigned kind = 0; kind <= TC_CHANGE_KIND_COUNT; kind++)
        if (kinds & TC_CHANGE_BIT(kind))
            tc_text_printf(text, "%s%s", kinds & (TC_CHANGE_BIT(kind) - 1) ? ", " : "",
                           kind < TC_CHANGE_KIND_COUNT ? tc_change_names[kind] : "renamed");
}

static bool print_heading(FILE *out, const tc_group *group, tc_error *err)
{
    const uint32_t section = group->cause.section, kinds = group->cause.kinds;
    tc_text text = {0};
    tc_text_printf(&text, "%" PRIu64 " %s", group->n_cases,
                   section == TC_DIFF_MINOR ? "with no more than a note"
                                            : tc_diff_status_names[section]);
    tc_group_describe(group, &text);
    tc_text_puts(&text, kinds ? ": " : "");
    tc_diff_kinds_text(&text, kinds);
    tc_print(out, "%s\n", tc_text_string(&text));
    const bool ok = !text.failed || tc_fail_memory(err);
    tc_text_free(&text);
    return ok;
}

static bool print_group(FILE *out, const tc_diff_summary *summary, const tc_group *group,
                        tc_arena *arena, tc_error *err)
{
    const bool has_both =
        group->cause.section == TC_DIFF_CHANGED || group->cause.section == TC_DIFF_MINOR;
    const size_t n_shown =
        has_both && group->n_cases > TC_GROUP_EXAMPLES / 2 ? 1 : group->n_examples;
    if (!print_heading(out, group, err))
        return false;
    for (size_t i = 0; i < n_shown; i++) {
        tc_print(out, "  %s%s\n", group->examples[i].id,
                 n_shown == 1 && group->n_cases > 1 ? " (the smallest)" : "");
        tc_arena_reset(arena);
        if (has_both && !print_changes(out, summary, &group->examples[i], arena, err))
            return false;
    }
    if (!has_both && group->n_cases > n_shown)
        fprintf(out, "  and %" PRIu64 " more\n", group->n_cases - n_shown);
    fputc('\n', out);
    return true;
}

/* Whether cases changed, and all of them only in how they came to their results. */
static bool keeps_outcomes(const tc_diff_summary *summary)
{
    const uint32_t outcomes = TC_CHANGE_BIT(TC_CHANGE_VERDICT) | TC_CHANGE_BIT(TC_CHANGE_RESULTS) |
                              TC_CHANGE_BIT(TC_CHANGE_GUARDS) | TC_CHANGE_BIT(TC_CHANGE_INPUTS);
    return summary->n_by_status[TC_DIFF_CHANGED] &&
           !((summary->changed_kinds | summary->request->ignored) & outcomes);
}

/* Why "same" may mean less than it seems to. */
static void print_blind_spots(FILE *out, const tc_diff_summary *summary)
{
    tc_text kinds = {0};
    tc_diff_kinds_text(&kinds, summary->request->ignored);
    if (kinds.length)
        fprintf(out, "Not compared, because of --ignore: %s\n", tc_text_string(&kinds));
    tc_text_free(&kinds);
    for (size_t status = 0; status < TC_DIFF_STATUS_COUNT; status++)
        if (summary->is_ignored[status])
            fprintf(out, "Left out, because of --ignore: %" PRIu64 " %s\n",
                    summary->n_ignored[status], tc_diff_status_names[status]);
    if (tc_path_is_same(tc_run_folder(summary->a), tc_run_folder(summary->b)))
        fputs("A and B are one run, so nothing can differ.\n", out);
}

bool tc_diff_summary_print(FILE *out, const tc_diff_summary *summary, tc_error *err)
{
    const tc_groups *groups = &summary->groups;
    tc_arena arena = {0};
    print_making(out, summary, &arena);
    bool ok = !arena.failed || tc_fail_memory(err);
    for (size_t i = 0; ok && i < TC_MIN(groups->n_items, TC_GROUPS_SHOWN); i++)
        ok = print_group(out, summary, groups->items[i], &arena, err);
    tc_arena_free(&arena);
    if (!ok)
        return false;
    if (groups->n_items > TC_GROUPS_SHOWN)
        fprintf(out, "%zu more groups are not shown; --json has every case.\n\n",
                groups->n_items - TC_GROUPS_SHOWN);
    if (keeps_outcomes(summary))
        fputs("No verdict, result or guard differs in the cases that were compared.\n", out);
    print_blind_spots(out, summary);
    tc_summary_print_unfinished(out, summary->a);
    tc_summary_print_unfinished(out, summary->b);
    for (size_t status = 0; status < TC_DIFF_STATUS_COUNT; status++)
        if (status != TC_DIFF_NOT_RUN || summary->n_by_status[status])
            fprintf(out, "%s%" PRIu64 " %s", status ? ", " : "", summary->n_by_status[status],
                    tc_diff_status_names[status]);
    fputc('\n', out);
    return true;
}
