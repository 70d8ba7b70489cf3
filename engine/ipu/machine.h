/* The modelled IPU. One machine runs many programs: place, load, run, look, and load again.
 * Only touched pages take host memory, and a load resets only what the last program touched. */
#ifndef TC_IPU_MACHINE_H
#define TC_IPU_MACHINE_H

#include "engine/ipu/outcome.h"

/* Who last wrote a byte of tile memory. */
enum {
    TC_BY_NOBODY = 0,
    TC_BY_HOST = 1,
    TC_BY_EXCHANGE = 2,
    TC_BY_WORKER = 8, /* plus the worker */
    TC_BY_MERGE = 16, /* plus the worker: stored with a word that was loaded unwritten */
};

tc_machine *tc_machine_new(void); /* NULL: out of memory */
void tc_machine_free(tc_machine *machine);

/* Writes a placed program's inputs, poison and guards. False: out of host memory. */
bool tc_machine_load(tc_machine *machine, const tc_program *program);
/* Runs the loaded program. Findings go to its list; the outcome lives in its arena. */
void tc_machine_run(tc_machine *machine, tc_outcome *outcome);

/* The rest is for exchange steps and for judges. */
const tc_program *tc_machine_program(const tc_machine *machine);
/* A tile's bytes and their TC_BY_ marks, valid until the next load. NULL if the range is not
 * inside the tile's memory. */
const uint8_t *tc_machine_bytes(tc_machine *machine, uint32_t tile, uint32_t address, size_t size);
const uint8_t *tc_machine_authors(tc_machine *machine, uint32_t tile, uint32_t address,
                                  size_t size);
/* Stores as `author`. False, storing nothing, if the range is not inside the tile's memory. */
bool tc_machine_store(tc_machine *machine, uint32_t tile, uint32_t address, const void *bytes,
                      size_t size, uint8_t author);
void tc_machine_add_event(tc_machine *machine, tc_event event);
/* Ends the program after this step; its results are then not judged. */
void tc_machine_stop(tc_machine *machine);
bool tc_machine_was_stopped(const tc_machine *machine);

/* Gathers a tensor into packed arrays of tc_tensor_bytes each; `authors` may be NULL. */
void tc_machine_read_tensor(tc_machine *machine, const tc_tensor *tensor, uint8_t *values,
                            uint8_t *authors);
/* The kernel line of the last store to a word, and its worker (else -1), as far as is known. */
tc_source tc_machine_last_store(tc_machine *machine, uint32_t tile, uint32_t address,
                                int32_t *worker);

#endif
