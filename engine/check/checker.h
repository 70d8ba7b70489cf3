/* The checker judges every load and store of a program. It is told the tile, the context, the tile
 * address, the size and a site, and never learns who runs the code. The calls nest like this:
 *
 *     start_program
 *         start_step, then
 *         open_tile .. close_tile             for each tile of each compute set
 *             start_vertex                    for each vertex on the tile, one after another
 *                 start_context .. end_context    any number at once, with accesses (access.h)
 *                                                 in any order
 *
 * Hardware runs a compute set in no fixed order, so any two accesses whose order could matter are a
 * race, whichever came first here. Findings go to the program's list, and running out of memory
 * shows in its arena. */
#ifndef TC_CHECK_CHECKER_H
#define TC_CHECK_CHECKER_H

#include "engine/check/context.h"
#include "engine/check/store_log.h"
#include "engine/ipu/outcome.h"

/* Tile memory that is no tensor's, such as a stack. All of it counts as written. */
typedef struct {
    const char *name; /* "the vertex state" */
    tc_interval bounds;
    bool may_store;
} tc_area;

tc_checker *tc_checker_new(void); /* NULL: out of memory */
void tc_checker_free(tc_checker *checker);

/* Forgets the last program, and its sites. */
void tc_checker_start_program(tc_checker *checker, const tc_program *program);
/* Whether the program's tensors lie on several tiles, so that a message should name its tile. */
bool tc_checker_spans_tiles(const tc_checker *checker);
/* Numbers the places of some code, as tc_sites_add does, until the next program starts. */
tc_site tc_checker_add_code(tc_checker *checker, tc_line_map map);

void tc_checker_start_step(tc_checker *checker, size_t number);
/* The tile must stay open (tc_memory_open) until the checker has closed it. */
void tc_checker_open_tile(tc_checker *checker, tc_memory *memory, uint32_t tile);
/* Adds each context's ranges to the step, and sets the authors of the bytes that were stored. */
void tc_checker_close_tile(tc_checker *checker, tc_step_outcome *step);

/* Ends the vertex before it, whose contexts must all have ended. `vertex` outlasts the step. */
void tc_checker_start_vertex(tc_checker *checker, const tc_vertex *vertex);
/* Lets the vertex use its areas, which are forgotten when it ends. */
void tc_checker_add_areas(tc_checker *checker, const tc_area *areas, size_t n_areas);
/* The running vertex's window of a tensor that holds an address, or ends at it; or NULL. It lasts
 * until the vertex ends or is given areas. */
const tc_window *tc_checker_window_at(const tc_context *context, uint32_t address);
tc_context tc_checker_start_context(tc_checker *checker, uint32_t number);
void tc_checker_end_context(const tc_context *context);
/* Says that all that these contexts (a bit for each) have done so far comes before every later
 * access of the vertex: the supervisor's when it starts workers, and theirs when it has waited. */
void tc_checker_order(tc_checker *checker, uint8_t contexts);

/* After a program: the line of the last store to a word that a kernel has written, if it is known.
 * `clause`, which may be NULL, gets what else its code says of that store. */
tc_source tc_checker_last_store(const tc_checker *checker, uint32_t tile, uint32_t address,
                                tc_phrase *clause);
tc_moment tc_checker_last_store_moment(const tc_checker *checker, uint32_t tile, uint32_t address);
/* In a user's program, that store with its step and its vertex. */
tc_store tc_checker_find_store(const tc_checker *checker, uint32_t tile, uint32_t address);

#endif
