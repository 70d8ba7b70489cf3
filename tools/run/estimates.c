/* Sorts cases by how far the simulator is from the estimate, in either direction. */
#include "tools/run/estimates.h"

#include "engine/support/escape.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct tc_estimate {
    const char *id;
    size_t number;
    uint64_t simulated, estimated;
    double ratio;
    bool is_mixed, has_failed;
};

void tc_estimates_add(tc_estimates *table, const tc_record *simulated, const tc_record *estimated)
{
    tc_estimate *rows = tc_arena_grow(&table->arena, table->rows, table->n_rows, sizeof *rows);
    if (!rows)
        return;
    const uint64_t ours = simulated->outcome.cycles, theirs = estimated->outcome.cycles;
    table->rows = rows;
    rows[table->n_rows] = (tc_estimate){
        .id = tc_arena_printf(&table->arena, "%s", simulated->id),
        .number = table->n_rows,
        .simulated = ours,
        .estimated = theirs,
        .ratio = ours == theirs ? 1
                 : theirs       ? (double)ours / (double)theirs
                                : (double)INFINITY,
        .is_mixed = simulated->outcome.cycles_origin != TC_CYCLES_SIMULATED,
        .has_failed = simulated->status == TC_FAIL,
    };
    table->n_rows++;
}

/* Half the estimate is as bad as twice the estimate. */
static double badness(const tc_estimate *row)
{
    return row->ratio >= 1 ? row->ratio : row->ratio > 0 ? 1 / row->ratio : (double)INFINITY;
}

static int by_badness(const void *left, const void *right)
{
    const tc_estimate *a = left, *b = right;
    if (badness(a) != badness(b))
        return badness(a) < badness(b) ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

size_t tc_estimates_print(tc_estimates *table, double threshold_percent)
{
    size_t n_over = 0;
    bool has_mixed = false;
    qsort(table->rows, table->n_rows, sizeof *table->rows, by_badness);
    printf("%12s %12s %7s  %s\n", "simulated", "estimated", "ratio", "case");
    for (const tc_estimate *row = table->rows; row < table->rows + table->n_rows; row++) {
        tc_print(stdout, "%12" PRIu64 " %12" PRIu64 " %7.2f  %s%s\n", row->simulated,
                 row->estimated, row->ratio, row->id, row->has_failed ? " (failed)" : "");
        n_over += 100 * fabs(row->ratio - 1) > threshold_percent;
        has_mixed |= row->is_mixed;
    }
    printf("The simulator is more than %g%% from the estimate in %zu of %zu case%s.\n",
           threshold_percent, n_over, table->n_rows, tc_plural(table->n_rows));
    if (has_mixed)
        puts("note: only vertices are simulated; the cycles of exchanges are estimates on both "
             "sides");
    return n_over;
}
