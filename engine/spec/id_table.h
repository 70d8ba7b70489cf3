/* Where an axis's values hold variables, only expanding a case tells its id. This table finds such
 * a test's cases by id, and so also shows two that share one. */
#ifndef TC_SPEC_ID_TABLE_H
#define TC_SPEC_ID_TABLE_H

#include "engine/spec/test.h"

/* An empty table. It and what is added live in the arena, which fails if memory runs out. */
tc_id_table *tc_id_table_new(const tc_test *test, tc_arena *arena);
void tc_id_table_add(tc_id_table *table, const char *id, uint64_t number, tc_arena *arena);
bool tc_id_table_find(const tc_id_table *table, const char *id, tc_arena *scratch,
                      uint64_t *number);

#endif
