/* Expands each combination once, to find errors, unused values and ids that collide. */
#include "engine/spec/validate.h"

#include "engine/codelet/case.h"
#include "engine/codelet/vet.h"
#include "engine/spec/expand.h"
#include "engine/support/hash.h"

#include <stdlib.h>

enum { REPORTED_MAX = 8, FAILURES_MAX = 10000 };

typedef struct {
    const tc_test *test;
    tc_reporter *reporter;
    tc_arena lasting, scratch;
    bool *is_used[TC_SPEC_AXES_MAX]; /* by axis and choice; NULL for a long range */
    uint64_t *id_hashes;             /* only where variables on an axis could make ids collide */
    uint64_t n_cases, n_failures;
    bool lacks_kernel; /* for some case */
    size_t longest_id;
    tc_loc reported[REPORTED_MAX];
    size_t n_reported;
} validator;

/* One place in the spec gives one error, however many combinations it spoils. */
static void report_once(validator *v, tc_error *err, const char *id)
{
    v->n_failures += err->is_system ? FAILURES_MAX : 1;
    for (size_t i = 0; i < v->n_reported; i++)
        if (v->reported[i].line == err->line && v->reported[i].col == err->col)
            return;
    if (v->n_reported == REPORTED_MAX)
        return;
    v->reported[v->n_reported++] = (tc_loc){NULL, err->line, err->col};
    const size_t used = strlen(err->msg);
    if (id && v->test->n_keys && !err->is_system)
        snprintf(err->msg + used, sizeof err->msg - used, " (in %.200s)", id);
    tc_reporter_add(v->reporter, err);
}

static bool has_variables_on_axis(const tc_test *test)
{
    for (const tc_axis *axis = test->axes; axis && axis < test->axes + test->n_axes; axis++)
        for (uint64_t i = 0; axis->choices && i < axis->n_choices; i++)
            for (size_t j = 0; j < axis->choices[i].n_bindings; j++)
                if (axis->choices[i].bindings[j].has_variables)
                    return true;
    return false;
}

static void check_combination(validator *v, uint64_t number)
{
    tc_combination combination;
    tc_case c;
    tc_error err;
    tc_expansion expansion = tc_expand_case(v->test, number, &v->scratch, &combination, &c, NULL);
    if (expansion == TC_EXPAND_ERROR) {
        c.common = NULL;
        tc_fail_memory(&err); /* the cause, if a second try succeeds */
        tc_expand_case(v->test, number, &v->scratch, &combination, &c, &err);
        report_once(v, &err, c.common ? tc_expand_id(v->test, &combination, &v->scratch) : NULL);
    }
    v->lacks_kernel |= expansion == TC_EXPAND_NO_KERNEL;
    if (expansion != TC_EXPANDED && expansion != TC_EXPAND_NO_KERNEL)
        return;
    for (size_t i = 0; i < v->test->n_axes; i++)
        if (v->is_used[i])
            v->is_used[i][combination.choices[i]] = true;
    if (expansion == TC_EXPAND_NO_KERNEL)
        return;
    v->longest_id = TC_MAX(v->longest_id, tc_expand_id_length(v->test, &combination));
    const char *id = v->id_hashes ? tc_expand_id(v->test, &combination, &v->scratch) : NULL;
    if (id)
        v->id_hashes[v->n_cases] = tc_hash_text(id, 0);
    v->n_cases++;
}

/* Why the first combination that has this choice (any, if `axis` is n_axes) is no case. The lack of
 * a kernel is the better reason, since nothing else is wrong with such a combination. */
static void report_unused(validator *v, size_t axis, uint64_t choice)
{
    const tc_test *test = v->test;
    tc_error why = {.msg = "'exclude' drops every combination of it"}, err;
    for (uint64_t number = 0; number < test->n_combinations; number++) {
        tc_combination combination;
        tc_case c;
        tc_arena_reset(&v->scratch);
        const tc_expansion expansion =
            tc_expand_case(test, number, &v->scratch, &combination, &c, NULL);
        const bool is_left_out =
            expansion == TC_EXPAND_NO_KERNEL || (expansion == TC_EXPAND_UNDEFINED && !why.file[0]);
        if (is_left_out && (axis == test->n_axes || combination.choices[axis] == choice)) {
            tc_expand_case(test, number, &v->scratch, &combination, &c, &why);
            if (!v->lacks_kernel || expansion == TC_EXPAND_NO_KERNEL)
                break;
        }
    }
    if (axis == test->n_axes) {
        tc_fail(&err, why.file[0] ? (tc_loc){why.file, why.line, why.col} : test->base.at,
                "the test has no case: %s", why.msg);
    } else {
        const tc_choice *unused = &test->axes[axis].choices[choice];
        tc_fail(
            &err, unused->at,
            "'%.80s' on the axis '%s' ends up in no case: %s; remove it or change the other axes",
            unused->n_bindings == 1 ? unused->bindings->id_text : "{...}", test->axes[axis].name,
            why.msg);
    }
    report_once(v, &err, NULL);
}

static void check_use(validator *v)
{
    if (v->n_cases == 0) {
        report_unused(v, v->test->n_axes, 0);
        return;
    }
    for (size_t axis = 0; axis < v->test->n_axes; axis++)
        for (uint64_t i = 0; v->is_used[axis] && i < v->test->axes[axis].n_choices; i++)
            if (!v->is_used[axis][i] && v->test->axes[axis].choices[i].is_written &&
                v->n_reported < REPORTED_MAX)
                report_unused(v, axis, i);
}

static int by_value(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool check_ids(const validator *v, tc_error *err)
{
    if (v->lasting.failed)
        return tc_fail_memory(err);
    if (v->longest_id > TC_SPEC_ID_BYTES_MAX)
        return tc_fail(
            err, v->test->base.at,
            "a case's id would pass the limit of %d characters; put shorter values on the axes",
            TC_SPEC_ID_BYTES_MAX);
    if (v->id_hashes)
        qsort(v->id_hashes, v->n_cases, sizeof *v->id_hashes, by_value);
    for (uint64_t i = 1; v->id_hashes && i < v->n_cases; i++)
        if (v->id_hashes[i] == v->id_hashes[i - 1])
            return tc_fail(err, v->test->base.at,
                           "two cases have one id, as an axis's variables give it the same value "
                           "twice; remove one");
    return true;
}

bool tc_validate_test(const tc_test *test, bool must_use_values, tc_reporter *reporter)
{
    validator v = {.test = test, .reporter = reporter};
    for (size_t i = 0; i < test->n_axes; i++)
        if (test->axes[i].choices)
            v.is_used[i] = TC_NEW(&v.lasting, bool, test->axes[i].n_choices);
    if (has_variables_on_axis(test))
        v.id_hashes = TC_NEW(&v.lasting, uint64_t, test->n_combinations);
    for (uint64_t number = 0; number < test->n_combinations && v.n_failures < FAILURES_MAX;
         number++) {
        check_combination(&v, number);
        v.lasting.failed |= v.scratch.failed;
        tc_arena_reset(&v.scratch);
    }
    tc_error err;
    if (!check_ids(&v, &err))
        tc_reporter_add(reporter, &err);
    else if (must_use_values && !v.n_failures)
        check_use(&v);
    tc_arena_free(&v.lasting);
    tc_arena_free(&v.scratch);
    return v.n_cases > 0 || v.lacks_kernel;
}

void tc_validate_data(const tc_test *test, tc_reporter *reporter)
{
    tc_arena arena = {0};
    tc_combination combination;
    tc_case c;
    tc_error err;
    if (tc_expand_case(test, 0, &arena, &combination, &c, NULL) == TC_EXPANDED &&
        !c.common[TC_COMMON_SOURCE].is_set && (c.id = tc_expand_id(test, &combination, &arena)) &&
        tc_case_vet(&c, &arena, &err) == TC_CASE_ERROR)
        tc_reporter_add(reporter, &err);
    tc_arena_free(&arena);
}
