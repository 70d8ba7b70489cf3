/* A library's constructors and static initialisers are the user's code, so they run within a case,
 * where a crash or a hang is a finding. They run once in a process, unless they fail. Their
 * accesses are not checked, and destructors never run. */
#ifndef TC_HOST_CONSTRUCTORS_H
#define TC_HOST_CONSTRUCTORS_H

#include "engine/host/kernel.h"
#include "engine/model/executor.h"

/* Tags of a dynamic section, from the range that is left to operating systems. The first stands in
 * for DT_INIT_ARRAY. */
enum { TC_TAG_CONSTRUCTORS = 0x6ee00001, TC_TAG_UNUSED };

struct link_map;
/* Where a library that has been opened keeps its table of them. */
tc_extent tc_constructors_find(const struct link_map *library);

/* Runs those of each of the kernel's builds that has not been constructed. If it returns false the
 * vertex is stopped, with a finding or with its arena failed. */
bool tc_constructors_run(const tc_turn *turn, tc_turn_result *result);
/* After a kernel of any executor has had its turn: whether its constructors failed. */
bool tc_constructors_are_pending(const tc_kernel *kernel);

#endif
