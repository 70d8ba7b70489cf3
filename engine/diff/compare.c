#include "engine/diff/compare.h"

#include "engine/trace/entry.h"

#include <inttypes.h>
#include <math.h>

/* What made a case fail, or what it passed in spite of. */
static uint32_t verdict_kinds(const tc_entry_summary *entry)
{
    if (entry->status == TC_FAIL)
        return entry->kinds;
    return entry->note_kinds & ~(TC_KIND_BIT(TC_NOTE) | TC_GOLDEN_KINDS);
}

static void compare_verdicts(const tc_comparison *c)
{
    tc_entry_summary a = tc_entry_of(c->a), b = tc_entry_of(c->b);
    if (a.status == b.status && verdict_kinds(&a) == verdict_kinds(&b))
        return;
    tc_phrase was = tc_phrase_verdict(a.status, verdict_kinds(&a));
    tc_phrase now = tc_phrase_verdict(b.status, verdict_kinds(&b));
    tc_change change = tc_change_of(TC_CHANGE_VERDICT);
    change.a = was.text;
    change.b = now.text;
    tc_changes_add(c->changes, change, "%s -> %s", was.text, now.text);
}

/* Hashes cover every piece of a case, and bytes that the trace does not keep. */
typedef enum { HASHES_EQUAL, HASHES_DIFFER, HASHES_ABSENT } hash_evidence;

static hash_evidence weigh(const tc_comparison *c, tc_hash a, tc_hash b)
{
    if (!c->a->has_hashes || !c->b->has_hashes)
        return HASHES_ABSENT;
    return tc_hash_equal(a, b) ? HASHES_EQUAL : HASHES_DIFFER;
}

static void add_hash_change(const tc_comparison *c, tc_change_kind kind, tc_hash a, tc_hash b)
{
    char was[TC_HASH_DIGITS + 1], now[TC_HASH_DIGITS + 1];
    tc_hash_format(a, was);
    tc_hash_format(b, now);
    tc_change change = tc_change_of(kind);
    change.a = was;
    change.b = now;
    tc_changes_add(c->changes, change,
                   "the hash differs (%.8s -> %.8s), in a part that the traces do not keep%s", was,
                   now, c->b->n_pieces > 1 ? "; the case runs in pieces" : "");
}

/* Long values, such as `fields`, are shown from the item in which they first differ. */
static size_t shared_items_length(const char *a, const char *b)
{
    enum { SHORT_LENGTH = 80 };
    size_t length = 0;
    if (!a || !b || strlen(a) <= SHORT_LENGTH)
        return 0;
    const char opener = strchr(a, '{') ? '{' : ',';
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        length = a[i] == opener ? i : length;
    return length > 1 ? length : 0;
}

static bool compare_param(const tc_comparison *c, const char *name, const char *a, const char *b)
{
    if (a && b && strcmp(a, b) == 0)
        return false;
    tc_change change = tc_change_of(TC_CHANGE_INPUTS);
    change.a = a;
    change.b = b;
    const size_t skipped = shared_items_length(a, b);
    const char *cut = skipped ? "..." : "";
    tc_changes_add(c->changes, change, "%s: %s%.200s -> %s%.200s", name, cut,
                   a ? a + skipped : "not set", cut, b ? b + skipped : "not set");
    return true;
}

/* The device is what two runs are made to compare, not an input. */
static bool is_input(const tc_record_param *param)
{
    return !param->is_method && strcmp(param->name, "device") != 0;
}

static bool is_on_one_device(const tc_comparison *c)
{
    const char *a = tc_record_find_param(c->a, "device"), *b = tc_record_find_param(c->b, "device");
    return !a || !b || strcmp(a, b) == 0;
}

/* Two records of a case mostly list their parameters in the same order. */
static const char *find_param(const tc_record *record, const char *name, size_t likely)
{
    if (likely < record->n_params && strcmp(record->params[likely].name, name) == 0)
        return record->params[likely].value;
    return tc_record_find_param(record, name);
}

static bool compare_params(const tc_comparison *c)
{
    bool differs = compare_param(c, "codelet", c->a->codelet, c->b->codelet);
    for (size_t i = 0; i < c->a->n_params; i++) {
        const tc_record_param *param = &c->a->params[i];
        if (is_input(param))
            differs |=
                compare_param(c, param->name, param->value, find_param(c->b, param->name, i));
    }
    for (size_t i = 0; i < c->b->n_params; i++) {
        const tc_record_param *param = &c->b->params[i];
        if (is_input(param) && !find_param(c->a, param->name, i))
            differs |= compare_param(c, param->name, NULL, param->value);
    }
    return differs;
}

static bool compare_presence(const tc_comparison *c, const tc_record *having,
                             const tc_record *lacking)
{
    bool differs = false;
    for (size_t i = 0; i < having->n_tensors; i++) {
        const tc_record_tensor *tensor = &having->tensors[i];
        if (tc_record_find_tensor(lacking, tensor->name))
            continue;
        bool is_scratch = tensor->role == TC_ROLE_SCRATCH;
        tc_change change = tc_change_of(is_scratch ? TC_CHANGE_MEMORY : TC_CHANGE_INPUTS);
        change.tensor = tensor->name;
        tc_changes_add(c->changes, change, "only %s has the tensor %s, %s",
                       having == c->a ? "A" : "B", tensor->name, tc_phrase_layout(tensor).text);
        differs |= !is_scratch;
    }
    return differs;
}

static bool compare_tensors(const tc_comparison *c, tc_change_kind kind)
{
    bool differs = false;
    for (size_t i = 0; i < c->b->n_tensors; i++) {
        const tc_record_tensor *b = &c->b->tensors[i], *a = tc_record_find_tensor(c->a, b->name);
        if (!a || a->piece_start != b->piece_start)
            continue;
        if (kind == TC_CHANGE_GUARDS) {
            bool was_modified =
                a->role == TC_ROLE_IN && b->role == TC_ROLE_IN &&
                (tc_record_has_values(&a->final) || tc_record_has_values(&b->final));
            differs |= tc_compare_guards(c, a, b);
            differs |= was_modified && tc_compare_values(c, kind, a, b);
        } else if (kind == TC_CHANGE_INPUTS ? b->role != TC_ROLE_SCRATCH
                                            : tc_role_has_result(b->role)) {
            differs |= tc_compare_values(c, kind, a, b);
        }
    }
    return differs;
}

static void compare_data(const tc_comparison *c)
{
    const tc_case_hashes *a = &c->a->hashes, *b = &c->b->hashes;
    bool has_new_inputs = compare_presence(c, c->a, c->b);
    has_new_inputs |= compare_presence(c, c->b, c->a);

    hash_evidence inputs = weigh(c, a->inputs, b->inputs);
    if (inputs != HASHES_EQUAL) {
        has_new_inputs |= compare_params(c);
        has_new_inputs |= compare_tensors(c, TC_CHANGE_INPUTS);
        if (!has_new_inputs && inputs == HASHES_DIFFER && is_on_one_device(c))
            add_hash_change(c, TC_CHANGE_INPUTS, a->inputs, b->inputs);
    }
    hash_evidence results = weigh(c, a->results, b->results);
    if (results != HASHES_EQUAL && !compare_tensors(c, TC_CHANGE_RESULTS) &&
        results == HASHES_DIFFER)
        add_hash_change(c, TC_CHANGE_RESULTS, a->results, b->results);

    /* Other tensors or another device have other guards, intact as they may be. */
    bool has_same_guards = !has_new_inputs && is_on_one_device(c);
    if (!compare_tensors(c, TC_CHANGE_GUARDS) && has_same_guards &&
        weigh(c, a->guards, b->guards) == HASHES_DIFFER)
        add_hash_change(c, TC_CHANGE_GUARDS, a->guards, b->guards);
}

static void add_number_change(const tc_comparison *c, tc_change change, const char *what,
                              uint64_t a, uint64_t b)
{
    char was[24], now[24];
    snprintf(was, sizeof was, "%" PRIu64, a);
    snprintf(now, sizeof now, "%" PRIu64, b);
    change.a = was;
    change.b = now;
    tc_phrase share = {""};
    if (a > 0)
        tc_phrase_add(&share, " (%+.1f%%)", 100 * ((double)b - (double)a) / (double)a);
    tc_changes_add(c->changes, change, "%s%s -> %s%s", what, was, now, share.text);
}

static void compare_cycles(const tc_comparison *c, double threshold)
{
    const tc_outcome *a = &c->a->outcome, *b = &c->b->outcome;
    if (!a->has_cycles || !b->has_cycles || a->cycles == b->cycles)
        return;
    tc_change change = tc_change_of(TC_CHANGE_CYCLES);
    change.is_minor =
        100 * fabs((double)b->cycles - (double)a->cycles) < threshold * (double)a->cycles;
    add_number_change(c, change, "estimated ", a->cycles, b->cycles);
}

static void compare_fp_flags(const tc_comparison *c)
{
    if (c->a->outcome.fp_flags == c->b->outcome.fp_flags)
        return;
    tc_phrase was = tc_phrase_fp_flags(c->a->outcome.fp_flags);
    tc_phrase now = tc_phrase_fp_flags(c->b->outcome.fp_flags);
    tc_change change = tc_change_of(TC_CHANGE_RESULTS);
    change.is_minor = true; /* with `traps: true` they change the verdict */
    change.a = was.text;
    change.b = now.text;
    tc_changes_add(c->changes, change, "FP flags: %s -> %s", was.text, now.text);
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

static void compare_mapping(const tc_comparison *c, const tc_record_tensor *a,
                            const tc_record_tensor *b)
{
    size_t i = 0;
    while (i < a->n_blocks && i < b->n_blocks && a->blocks[i].tile == b->blocks[i].tile &&
           a->blocks[i].n_elems == b->blocks[i].n_elems)
        i++;
    if (i == a->n_blocks && i == b->n_blocks)
        return;
    tc_phrase was = phrase_block(a, i), now = phrase_block(b, i);
    tc_change change = tc_change_of(TC_CHANGE_MEMORY);
    change.tensor = b->name;
    change.a = was.text;
    change.b = now.text;
    tc_changes_add(c->changes, change, "region %zu of %s: %s -> %s", i, b->name, was.text,
                   now.text);
}

/* A long case traces its first failing piece, which may be another one in each run. */
static bool traces_same_piece(const tc_comparison *c)
{
    if (c->a->n_pieces <= 1 && c->b->n_pieces <= 1)
        return true;
    for (size_t i = 0; i < c->a->n_tensors && i < c->b->n_tensors; i++)
        if (c->a->tensors[i].piece_start != c->b->tensors[i].piece_start)
            return false;
    uint32_t a = tc_findings_kinds(c->a->findings, c->a->n_findings);
    uint32_t b = tc_findings_kinds(c->b->findings, c->b->n_findings);
    return ((a ^ b) & ~TC_GOLDEN_KINDS) == 0;
}

void tc_compare_records(const tc_record *a, const tc_record *b, double cycle_threshold,
                        tc_changes *changes)
{
    const tc_comparison c = {a, b, changes};
    compare_verdicts(&c);
    /* A case that was skipped, lost or never placed has a verdict and parameters, and no more. */
    if ((a->n_tensors == 0 && !a->has_hashes) || (b->n_tensors == 0 && !b->has_hashes)) {
        compare_params(&c);
        return;
    }
    compare_data(&c);
    compare_cycles(&c, cycle_threshold);
    if (a->max_tile_bytes != b->max_tile_bytes)
        add_number_change(&c, tc_change_of(TC_CHANGE_MEMORY),
                          "bytes on the fullest tile: ", a->max_tile_bytes, b->max_tile_bytes);
    if (!traces_same_piece(&c))
        return;
    for (size_t i = 0; i < b->n_tensors; i++) {
        const tc_record_tensor *twin = tc_record_find_tensor(a, b->tensors[i].name);
        if (twin)
            compare_mapping(&c, twin, &b->tensors[i]);
    }
    /* Results from elsewhere come without steps. */
    if (a->outcome.n_steps > 0 && b->outcome.n_steps > 0) {
        tc_compare_steps(&c);
        compare_fp_flags(&c);
    }
}
