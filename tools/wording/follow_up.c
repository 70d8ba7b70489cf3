/* Which commands a case gets depends on the kinds of its findings. */
#include "tools/wording/follow_up.h"

const char *const tc_follow_up_names[TC_FOLLOW_UP_COUNT] = {"rerun", "values", "trace", "shrink",
                                                            "accept"};

static const char *first_result(const tc_record *record)
{
    for (size_t i = 0; i < record->n_tensors; i++)
        if (tc_role_has_result(record->tensors[i].role))
            return record->tensors[i].name;
    return NULL;
}

/* The model has found nothing if a negative test only lacks its finding. */
static bool lacks_expected_finding(const tc_record *record)
{
    for (size_t i = 0; i < record->n_findings; i++) {
        const tc_finding *it = &record->findings[i];
        if (it->kind == TC_MISMATCH && it->expected && !it->actual && !it->tensor)
            return true;
    }
    return false;
}

static bool is_of_use(const tc_followed_case *c, tc_follow_up which, uint32_t kinds)
{
    const tc_manifest *manifest = tc_run_manifest(c->run);
    const bool has_files = c->rerun_from == TC_RERUN_FROM_FILES,
               is_golden_only = kinds && !(kinds & ~TC_GOLDEN_KINDS);
    switch (which) {
    case TC_FOLLOW_RERUN:
        return c->rerun_from != TC_RERUN_FROM_NOWHERE;
    case TC_FOLLOW_VALUES:
        return kinds & TC_GOLDEN_KINDS & ~TC_KIND_BIT(TC_GOLDEN_MISSING) && first_result(c->record);
    case TC_FOLLOW_TRACE:
        return c->record->n_vertices > 0 && kinds && !is_golden_only;
    case TC_FOLLOW_SHRINK:
        return has_files && kinds && !is_golden_only && !lacks_expected_finding(c->record) &&
               !tc_manifest_get(manifest, TC_MANIFEST_KEY_EXTERNAL);
    default:
        return has_files && is_golden_only && !tc_manifest_get(manifest, TC_MANIFEST_KEY_SET);
    }
}

bool tc_follow_up_command(tc_text *out, const tc_followed_case *c, tc_follow_up which)
{
    const tc_manifest *manifest = tc_run_manifest(c->run);
    const char *folder = tc_run_folder(c->run), *id = c->record->id;
    const uint32_t kinds = tc_findings_kinds(c->record->findings, c->record->n_findings);
    if (!is_of_use(c, which, kinds))
        return false;
    switch (which) {
    case TC_FOLLOW_RERUN:
        tc_rerun_command(out, c->program, manifest, c->record);
        if (c->rerun_from == TC_RERUN_FROM_COMMIT)
            tc_rerun_add_revision(out, manifest);
        break;
    case TC_FOLLOW_VALUES:
        tc_rerun_show_command(out, c->program, folder, id, "--tensor", first_result(c->record));
        break;
    case TC_FOLLOW_TRACE:
        tc_rerun_show_command(
            out, c->program, folder, id,
            kinds == TC_KIND_BIT(TC_LIMIT_EXCEEDED) ? "--profile" : "--instructions", NULL);
        break;
    case TC_FOLLOW_SHRINK:
        tc_rerun_shrink_command(out, c->program, folder, id);
        break;
    default:
        tc_rerun_regen_command(out, c->program, manifest, id);
    }
    return true;
}
