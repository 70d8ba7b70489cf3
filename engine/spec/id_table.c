/* Keeps only hashes and numbers, and expands a case again to compare its id. */
#include "engine/spec/id_table.h"

#include "engine/spec/expand.h"
#include "engine/support/hash.h"

/* Clearing one index for millions of cases would take too long for a stop to wait. So the table has
 * parts, and each is cleared when it gets its first id. */
enum { PART_ITEMS = 1 << 20, PART_SPARE_ITEMS = 1 << 13 };

struct tc_id_table {
    const tc_test *test;
    size_t n_parts;
    tc_index parts[];
};

tc_id_table *tc_id_table_new(const tc_test *test, tc_arena *arena)
{
    const size_t n_parts = test->n_combinations / PART_ITEMS + 1;
    tc_id_table *table = tc_arena_array(arena, 1, sizeof *table + n_parts * sizeof(tc_index));
    if (table)
        *table = (tc_id_table){test, n_parts};
    return table;
}

void tc_id_table_add(tc_id_table *table, const char *id, uint64_t number, tc_arena *arena)
{
    const uint64_t hash = tc_hash_text(id, 0);
    tc_index *part = &table->parts[hash % table->n_parts];
    const size_t n_spare = table->n_parts > 1 ? PART_SPARE_ITEMS : 0;
    if (tc_index_reserve(part, table->test->n_combinations / table->n_parts + n_spare, arena))
        tc_index_add(part, hash, (uint32_t)number, arena);
}

bool tc_id_table_find(const tc_id_table *table, const char *id, tc_arena *scratch, uint64_t *number)
{
    const uint64_t hash = tc_hash_text(id, 0);
    const tc_index *part = &table->parts[hash % table->n_parts];
    uint32_t item;
    for (size_t n_probes = 0; tc_index_next(part, hash, &n_probes, &item);) {
        const char *its_id;
        tc_expand_for_id(table->test, item, scratch, &its_id);
        *number = item;
        if (its_id && strcmp(its_id, id) == 0)
            return true;
    }
    return false;
}
