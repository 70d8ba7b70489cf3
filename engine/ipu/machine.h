/* The tiles' memory, with a program loaded into it. One machine holds many programs in turn.
 * Only touched pages take host memory, and a load resets only what the last program touched. */
#ifndef TC_IPU_MACHINE_H
#define TC_IPU_MACHINE_H

#include "engine/ipu/memory.h"
#include "engine/ipu/outcome.h"

tc_machine *tc_machine_new(void); /* NULL: out of memory */
void tc_machine_free(tc_machine *machine);

/* Writes a placed program's inputs, poison and guards. False: out of host memory. */
bool tc_machine_load(tc_machine *machine, const tc_program *program);
/* Takes the tensors' nonces out of all that has been written to them and to their guards, or puts
 * them back. A load puts them in, and judges see memory without them. */
void tc_machine_flip_nonces(tc_machine *machine);
void tc_machine_flip_block(tc_machine *machine, const tc_tensor *tensor, size_t number);

/* The rest is for exchange steps and for judges. */
const tc_program *tc_machine_program(const tc_machine *machine);
/* A tile's bytes and their TC_BY_ marks. They may move when the tile runs a vertex, and when a
 * range of it outside the tensors and guards is first asked for or stored to. NULL if the range is
 * not inside the tile's memory. Running out of host memory gives NULL too, and fails the arena. */
const uint8_t *tc_machine_bytes(tc_machine *machine, uint32_t tile, uint32_t address, size_t size);
const uint8_t *tc_machine_authors(tc_machine *machine, uint32_t tile, uint32_t address,
                                  size_t size);
/* Stores as `author`. False, storing nothing, if the range is not inside the tile's memory. */
bool tc_machine_store(tc_machine *machine, uint32_t tile, uint32_t address, const void *bytes,
                      size_t size, uint8_t author);
tc_moment tc_machine_exchange_moment(const tc_machine *machine, int64_t cycle); /* in this step */
void tc_machine_add_event(tc_machine *machine, tc_event event);
/* Ends the program after this step; its results are then not judged. */
void tc_machine_stop(tc_machine *machine);
bool tc_machine_was_stopped(const tc_machine *machine);

/* Gathers a tensor into packed arrays of tc_tensor_bytes each; `authors` may be NULL. */
void tc_machine_read_tensor(tc_machine *machine, const tc_tensor *tensor, uint8_t *values,
                            uint8_t *authors);

#endif
