/* Compares verdicts, parameters, hashes, cycles and placement, and decides which tensors and steps
 * can be compared at all. */
#include "engine/diff/compare.h"

#include "engine/diff/assembly.h"
#include "engine/diff/guards.h"
#include "engine/diff/steps.h"
#include "engine/diff/values.h"
#include "engine/trace/entry.h"

#include <math.h>

/* What made a case fail, or what it passed in spite of. */
static uint32_t verdict_kinds(const tc_entry_summary *entry)
{
    if (entry->status == TC_FAIL)
        return entry->kinds;
    return entry->note_kinds & ~(TC_KIND_BIT(TC_NOTE) | TC_GOLDEN_KINDS);
}

static void compare_verdicts(tc_changes *changes)
{
    if (changes->a->status == changes->b->status && !changes->a->n_findings &&
        !changes->b->n_findings)
        return;
    tc_entry_summary a = tc_entry_of(changes->a), b = tc_entry_of(changes->b);
    if (a.status == b.status && verdict_kinds(&a) == verdict_kinds(&b))
        return;
    tc_change change = tc_change_of(TC_CHANGE_VERDICT, TC_CHANGED_VERDICT);
    change.verdict.a = (tc_compared_verdict){a.status, verdict_kinds(&a)};
    change.verdict.b = (tc_compared_verdict){b.status, verdict_kinds(&b)};
    tc_changes_add(changes, &change);
}

/* Hashes cover every piece of a case, and bytes that the trace does not keep. */
typedef enum { HASHES_EQUAL, HASHES_DIFFER, HASHES_ABSENT } hash_evidence;

static hash_evidence weigh(const tc_changes *changes, tc_hash a, tc_hash b)
{
    if (!changes->a->has_hashes || !changes->b->has_hashes)
        return HASHES_ABSENT;
    return tc_hash_equal(a, b) ? HASHES_EQUAL : HASHES_DIFFER;
}

static void add_hash_change(tc_changes *changes, tc_change_kind kind, tc_hash a, tc_hash b)
{
    tc_change change = tc_change_of(kind, TC_CHANGED_HASH);
    change.hash.a = a;
    change.hash.b = b;
    tc_changes_add(changes, &change);
}

static bool compare_param(tc_changes *changes, const char *name, const char *a, const char *b)
{
    if (a && b && strcmp(a, b) == 0)
        return false;
    tc_change change = tc_change_of(TC_CHANGE_INPUTS, TC_CHANGED_PARAM);
    change.param.name = name;
    change.param.a = a;
    change.param.b = b;
    tc_changes_add(changes, &change);
    return true;
}

/* The device is what two runs are made to compare, not an input. */
static bool is_input(const tc_record_param *param)
{
    return !param->is_method && strcmp(param->name, "device") != 0;
}

static bool is_on_one_device(const tc_changes *changes)
{
    const char *a = tc_record_find_param(changes->a, "device"),
               *b = tc_record_find_param(changes->b, "device");
    return !a || !b || strcmp(a, b) == 0;
}

static bool compare_params(tc_changes *changes)
{
    const tc_record *a = changes->a, *b = changes->b;
    bool differs = compare_param(changes, "codelet", a->codelet, b->codelet);
    /* Two records of a case mostly list their parameters in the same order. */
    size_t n_paired = 0;
    for (; n_paired < TC_MIN(a->n_params, b->n_params); n_paired++) {
        const tc_record_param *was = &a->params[n_paired], *now = &b->params[n_paired];
        if (strcmp(was->name, now->name) != 0)
            break;
        if (strcmp(was->value, now->value) != 0 && is_input(was))
            differs |= compare_param(changes, was->name, was->value, now->value);
    }
    for (size_t i = n_paired; i < a->n_params; i++) {
        const tc_record_param *param = &a->params[i];
        if (is_input(param))
            differs |= compare_param(changes, param->name, param->value,
                                     tc_record_find_param(b, param->name));
    }
    for (size_t i = n_paired; i < b->n_params; i++) {
        const tc_record_param *param = &b->params[i];
        if (is_input(param) && !tc_record_find_param(a, param->name))
            differs |= compare_param(changes, param->name, NULL, param->value);
    }
    return differs;
}

static bool compare_presence(tc_changes *changes, const tc_record *having, const tc_record *lacking)
{
    bool differs = false;
    for (size_t i = 0; i < having->n_tensors; i++) {
        const tc_record_tensor *tensor = &having->tensors[i];
        if (tc_record_find_tensor(lacking, tensor->name))
            continue;
        bool is_scratch = tensor->role == TC_ROLE_SCRATCH;
        tc_change change =
            tc_change_of(is_scratch ? TC_CHANGE_MEMORY : TC_CHANGE_INPUTS, TC_CHANGED_LAYOUT);
        change.tensor = tensor;
        *(having == changes->a ? &change.layout.a : &change.layout.b) = tensor;
        tc_changes_add(changes, &change);
        differs |= !is_scratch;
    }
    return differs;
}

static bool compare_tensors(tc_changes *changes, tc_change_kind kind)
{
    bool differs = false;
    for (size_t i = 0; i < changes->b->n_tensors; i++) {
        const tc_record_tensor *b = &changes->b->tensors[i],
                               *a = tc_record_find_tensor(changes->a, b->name);
        if (!a || a->piece_start != b->piece_start)
            continue;
        if (kind == TC_CHANGE_GUARDS) {
            bool was_modified =
                a->role == TC_ROLE_IN && b->role == TC_ROLE_IN &&
                (tc_record_has_values(&a->final) || tc_record_has_values(&b->final));
            differs |= tc_compare_guards(changes, a, b);
            differs |= was_modified && tc_compare_values(changes, kind, a, b);
        } else if (kind == TC_CHANGE_INPUTS ? b->role != TC_ROLE_SCRATCH
                                            : tc_role_has_result(b->role)) {
            differs |= tc_compare_values(changes, kind, a, b);
        }
    }
    return differs;
}

static void compare_data(tc_changes *changes)
{
    const tc_case_hashes *a = &changes->a->hashes, *b = &changes->b->hashes;
    bool has_new_inputs = compare_presence(changes, changes->a, changes->b);
    has_new_inputs |= compare_presence(changes, changes->b, changes->a);

    hash_evidence inputs = weigh(changes, a->inputs, b->inputs);
    if (inputs != HASHES_EQUAL) {
        has_new_inputs |= compare_params(changes);
        has_new_inputs |= compare_tensors(changes, TC_CHANGE_INPUTS);
        if (!has_new_inputs && inputs == HASHES_DIFFER && is_on_one_device(changes))
            add_hash_change(changes, TC_CHANGE_INPUTS, a->inputs, b->inputs);
    }
    hash_evidence results = weigh(changes, a->results, b->results);
    if (results != HASHES_EQUAL && !compare_tensors(changes, TC_CHANGE_RESULTS) &&
        results == HASHES_DIFFER)
        add_hash_change(changes, TC_CHANGE_RESULTS, a->results, b->results);

    /* Other tensors or another device have other guards, intact as they may be. */
    bool has_same_guards = !has_new_inputs && is_on_one_device(changes);
    if (!compare_tensors(changes, TC_CHANGE_GUARDS) && has_same_guards &&
        weigh(changes, a->guards, b->guards) == HASHES_DIFFER)
        add_hash_change(changes, TC_CHANGE_GUARDS, a->guards, b->guards);
}

static void compare_numbers(tc_changes *changes, tc_change_kind kind, tc_change_subject subject,
                            bool is_minor, uint64_t a, uint64_t b)
{
    if (a == b)
        return;
    tc_change change = tc_change_of(kind, subject);
    change.is_minor = is_minor;
    change.number.a = a;
    change.number.b = b;
    tc_changes_add(changes, &change);
}

/* Returns whether any change is minor. One between an estimate and a simulation always is, as it
 * may only show how far off the estimate was. */
static bool compare_cycles(tc_changes *changes, double threshold)
{
    const tc_outcome *a = &changes->a->outcome, *b = &changes->b->outcome;
    if (!a->has_cycles || !b->has_cycles || a->cycles == b->cycles)
        return true;
    const bool is_minor =
        a->cycles_origin != b->cycles_origin ||
        100 * fabs((double)b->cycles - (double)a->cycles) < threshold * (double)a->cycles;
    compare_numbers(changes, TC_CHANGE_CYCLES, TC_CHANGED_CYCLES, is_minor, a->cycles, b->cycles);
    return is_minor;
}

/* This change is minor, as a kernel may be rewritten. It is left out if another tells of it: one in
 * the data, or in the instructions that ran. */
static void compare_tile_totals(tc_changes *changes)
{
    const tc_tile_total a = changes->a->tile_total, b = changes->b->tile_total;
    if (!(changes->minor_kinds & TC_CHANGE_BIT(TC_CHANGE_INSTRUCTIONS)) && a.is_known &&
        b.is_known && a.state_bytes + a.code_bytes != b.state_bytes + b.code_bytes)
        compare_numbers(changes, TC_CHANGE_MEMORY, TC_CHANGED_TILE_TOTAL, true,
                        tc_tile_total_bytes(a), tc_tile_total_bytes(b));
}

static void compare_fp_flags(tc_changes *changes)
{
    const bool is_minor = true; /* with `traps: true` they change the verdict */
    compare_numbers(changes, TC_CHANGE_RESULTS, TC_CHANGED_FP_FLAGS, is_minor,
                    changes->a->outcome.fp_flags, changes->b->outcome.fp_flags);
}

static void compare_mapping(tc_changes *changes, const tc_record_tensor *a,
                            const tc_record_tensor *b)
{
    size_t i = 0;
    while (i < a->n_blocks && i < b->n_blocks && a->blocks[i].tile == b->blocks[i].tile &&
           a->blocks[i].n_elems == b->blocks[i].n_elems)
        i++;
    if (i == a->n_blocks && i == b->n_blocks)
        return;
    tc_change change = tc_change_of(TC_CHANGE_MEMORY, TC_CHANGED_REGION);
    change.tensor = b;
    change.region.block = i;
    change.region.a = a;
    change.region.b = b;
    tc_changes_add(changes, &change);
}

/* A long case traces its first failing piece, which may be another one in each run. */
static bool traces_same_piece(const tc_changes *changes)
{
    if (changes->a->n_pieces <= 1 && changes->b->n_pieces <= 1)
        return true;
    for (size_t i = 0; i < changes->a->n_tensors && i < changes->b->n_tensors; i++)
        if (changes->a->tensors[i].piece_start != changes->b->tensors[i].piece_start)
            return false;
    uint32_t a = tc_findings_kinds(changes->a->findings, changes->a->n_findings);
    uint32_t b = tc_findings_kinds(changes->b->findings, changes->b->n_findings);
    return ((a ^ b) & ~TC_GOLDEN_KINDS) == 0;
}

static void compare_unknown_sections(tc_changes *changes)
{
    const tc_unknown_section *section = tc_record_unmatched_section(changes->a, changes->b);
    if (!section && !(section = tc_record_unmatched_section(changes->b, changes->a)))
        return;
    tc_change change = tc_change_of(TC_CHANGE_UNKNOWN, TC_CHANGED_SECTION);
    change.section = section;
    tc_changes_add(changes, &change);
}

void tc_compare_records(const tc_record *a, const tc_record *b, double cycle_threshold,
                        tc_changes *changes)
{
    changes->a = a;
    changes->b = b;
    compare_verdicts(changes);
    compare_unknown_sections(changes);
    /* A case that was skipped, lost or never placed has a verdict and parameters, and no more. */
    if ((a->n_tensors == 0 && !a->has_hashes) || (b->n_tensors == 0 && !b->has_hashes)) {
        compare_params(changes);
        return;
    }
    compare_data(changes);
    const bool are_cycles_minor = compare_cycles(changes, cycle_threshold);
    compare_numbers(changes, TC_CHANGE_MEMORY, TC_CHANGED_FULLEST_TILE, false, a->max_tile_bytes,
                    b->max_tile_bytes);
    if (!traces_same_piece(changes))
        return;
    for (size_t i = 0; i < b->n_tensors; i++) {
        const tc_record_tensor *twin = tc_record_find_tensor(a, b->tensors[i].name);
        if (twin)
            compare_mapping(changes, twin, &b->tensors[i]);
    }
    /* Results from elsewhere come without steps. */
    if (a->outcome.n_steps > 0 && b->outcome.n_steps > 0) {
        tc_compare_steps(changes);
        compare_fp_flags(changes);
        tc_compare_assembly(changes, are_cycles_minor);
    }
    compare_tile_totals(changes);
}
