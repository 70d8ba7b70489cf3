/* Pairs the steps at the common start and end directly, and those between them by a weighted
 * longest common subsequence. */
#include "engine/diff/align.h"

/* Past this, what lies between the common start and end is paired by position. */
enum { TABLE_CELLS_MAX = 1 << 22 };

enum { SAME_KIND = 1, SAME_NAME = 1, SAME_CONTENT = 2, IDENTICAL = 4 };

static uint32_t likeness(const tc_step_key *a, const tc_step_key *b)
{
    if (a->kind != b->kind)
        return 0;
    return SAME_KIND + (a->name_hash == b->name_hash ? SAME_NAME : 0U) +
           (a->content_hash == b->content_hash ? SAME_CONTENT : 0U);
}

/* The steps that are left to pair: a[start .. start + n_a) and b[start .. start + n_b). */
typedef struct {
    const tc_step_key *a, *b;
    size_t start, n_a, n_b;
} unpaired_steps;

/* A weighted longest common subsequence: best[i][j] scores what follows i and j. */
static bool pair_by_likeness(unpaired_steps m, size_t *partners, tc_arena *arena)
{
    const tc_step_key *a = m.a + m.start, *b = m.b + m.start;
    const size_t width = m.n_b + 1;
    uint32_t *best = TC_NEW(arena, uint32_t, (m.n_a + 1) * width);
    if (!best)
        return false;
    for (size_t i = m.n_a; i-- > 0;) {
        for (size_t j = m.n_b; j-- > 0;) {
            uint32_t *cell = &best[i * width + j];
            uint32_t paired = likeness(&a[i], &b[j]) + cell[width + 1];
            uint32_t unpaired = TC_MAX(cell[1], cell[width]);
            *cell = TC_MAX(paired, unpaired);
        }
    }
    for (size_t i = 0, j = 0; i < m.n_a && j < m.n_b;) {
        const uint32_t *cell = &best[i * width + j];
        uint32_t gain = likeness(&a[i], &b[j]);
        if (gain > 0 && *cell == gain + cell[width + 1])
            partners[m.start + i++] = m.start + j++;
        else if (*cell == cell[width])
            i++;
        else
            j++;
    }
    return true;
}

size_t *tc_align_steps(const tc_step_key *a, size_t n_a, const tc_step_key *b, size_t n_b,
                       tc_arena *arena)
{
    size_t *partners = TC_NEW(arena, size_t, n_a);
    if (!partners)
        return NULL;
    for (size_t i = 0; i < n_a; i++)
        partners[i] = TC_UNPAIRED;

    size_t start = 0;
    for (; start < n_a && start < n_b && likeness(&a[start], &b[start]) == IDENTICAL; start++)
        partners[start] = start;
    while (n_a > start && n_b > start && likeness(&a[n_a - 1], &b[n_b - 1]) == IDENTICAL)
        partners[--n_a] = --n_b;

    unpaired_steps m = {a, b, start, n_a - start, n_b - start};
    if (m.n_a == 0 || m.n_b == 0)
        return partners;
    if (m.n_a <= TABLE_CELLS_MAX / m.n_b)
        return pair_by_likeness(m, partners, arena) ? partners : NULL;
    for (size_t i = start; i < n_a && i < n_b; i++)
        if (likeness(&a[i], &b[i]) > 0)
            partners[i] = i;
    return partners;
}
