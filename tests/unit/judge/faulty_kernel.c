/* Kernels that should copy `n` shorts from x to y. Most have the fault that their name says. */
#include <string.h>
#include <tilecheck/kernel.h>

struct copy {
    uint16_t *x, *y;
    unsigned n;
};

static void copy_from(const struct copy *v, unsigned first)
{
    for (unsigned i = first; i < v->n; i++)
        v->y[i] = v->x[i];
}

/* A kernel that copies correctly and then does `fault`. */
#define COPY_THEN(name, fault)   \
    TC_KERNEL(name, struct copy) \
    {                            \
        copy_from(v, 0);         \
        fault;                   \
    }

COPY_THEN(tc_test_copies, (void)0)
COPY_THEN(tc_test_reads_past_the_end, (void)*(volatile uint16_t *)&v->x[v->n])
COPY_THEN(tc_test_writes_past_the_end, v->y[v->n] = 0)
COPY_THEN(tc_test_writes_before_the_start, v->y[-1] = 0)
COPY_THEN(tc_test_sets_too_much, memset(v->y + v->n - 1, 0, 5))
COPY_THEN(tc_test_modifies_its_input, v->x[2] ^= 1)
COPY_THEN(tc_test_loads_misaligned, (void)*(volatile uint32_t *)(v->x + 1))
COPY_THEN(tc_test_gets_one_wrong, v->y[3] += 1)
/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
COPY_THEN(tc_test_stores_to_null, *(volatile uint16_t *)(v->n ? NULL : v->y) = 1)
COPY_THEN(tc_test_changes_its_state, *(volatile unsigned *)(uintptr_t)&v->n = 0) /* NOLINT */
COPY_THEN(tc_test_gives_up, tc_kernel_fail("n is odd"))
COPY_THEN(tc_test_traps, __builtin_trap())
COPY_THEN(tc_test_overflows,
          tc_convert_value(70000, (tc_conversion){.from = TC_UINT, .to = TC_HALF}))
COPY_THEN(tc_test_divides_by_zero, v->y[0] = (uint16_t)(v->x[0] * (1.0f / (float)(v->n - 7) > 0)))

TC_KERNEL(tc_test_skips_one, struct copy)
{
    copy_from(v, 1);
}

TC_KERNEL(tc_test_accumulates, struct copy)
{
    for (unsigned i = 0; i < v->n; i++)
        v->y[i] += v->x[i];
}

TC_KERNEL(tc_test_runs_away, struct copy)
{
    for (volatile uint16_t *at = v->y;; at++)
        *at = 0;
}

TC_KERNEL(tc_test_splits_by_element, struct copy)
{
    for (unsigned i = worker; i < v->n; i += workers)
        v->y[i] = v->x[i];
}

TC_KERNEL(tc_test_splits_by_word, struct copy)
{
    for (unsigned i = 0; i < v->n; i++)
        if (i / 2 % workers == worker)
            v->y[i] = v->x[i];
}

TC_KERNEL(tc_test_reads_a_neighbours_result, struct copy)
{
    if (worker == 0)
        copy_from(v, 0);
    else
        (void)*(volatile uint16_t *)v->y;
}

static void merge_each(const struct copy *v, unsigned n_elems, uint32_t spill)
{
    volatile uint32_t *words = (uint32_t *)v->y;
    for (unsigned i = 0; i < n_elems; i++) {
        const unsigned shift = 16 * (i % 2);
        words[i / 2] = (words[i / 2] & ~(0xffffu << shift)) | (v->x[i] | spill) << shift;
    }
}

TC_KERNEL(tc_test_merges, struct copy)
{
    merge_each(v, v->n, 0);
}

TC_KERNEL(tc_test_merges_and_spills, struct copy)
{
    merge_each(v, v->n, 0xffff0000);
}

TC_KERNEL(tc_test_merges_too_few, struct copy)
{
    merge_each(v, v->n - 2, 0);
    v->y[v->n - 1] = v->x[v->n - 1];
}

COPY_THEN(tc_test_loads_the_edge_word, (void)*(volatile uint32_t *)&v->y[v->n - 1])
COPY_THEN(tc_test_stores_the_edge_word, *(uint32_t *)&v->y[v->n - 1] = v->x[v->n - 1])
