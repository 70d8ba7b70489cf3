/* On a card each tile has its own static variables. A library has one set, so the values of the
 * other tiles are parked while one runs. */
#ifndef TC_HOST_STATICS_H
#define TC_HOST_STATICS_H

#include "engine/host/image.h"
#include "engine/ipu/program.h"

/* Records the present values as those that each tile starts with. False: out of memory. */
bool tc_statics_adopt(tc_image *image, tc_arena *lasting);
/* Records them again, when the library's constructors have run. */
void tc_statics_keep_as_constructed(const tc_image *image);
bool tc_statics_are_constructed(const tc_image *image);
/* Before each program, so that one case's static variables never change another's result. */
void tc_statics_reset(const tc_image *image);
/* Gives the variables their values on a tile. No kernel may be running. Running out of memory shows
 * in the arena. */
void tc_statics_move_to(const tc_image *image, const tc_program *program, uint32_t tile);

#endif
