/* A kernel's sections of data. Each tile has its own copy, which starts as it was assembled and
 * lasts from one vertex to the next until the program ends. */
#ifndef TC_ISA_SIMULATOR_STATICS_H
#define TC_ISA_SIMULATOR_STATICS_H

#include "engine/isa/code/linked.h"
#include "engine/model/executor.h"

/* Before each program, since the copies live in the program's arena. */
void tc_statics_forget(void);
/* Puts the sections into the tile's memory. */
void tc_statics_load(const tc_turn *turn, const tc_linked *linked);
/* Once they have their first values: from then on, the step's other vertices can race on them. */
void tc_statics_share(const tc_turn *turn, const tc_linked *linked);
/* After a vertex, since another kernel may use the same addresses. Running out of memory shows in
 * the arena. */
void tc_statics_keep(const tc_turn *turn, const tc_linked *linked);

#endif
