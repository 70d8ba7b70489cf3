/* Static variables and sections of data, which the vertices of a tile share. In a user's program,
 * what a vertex does to them is remembered until the tile's part of the step ends, so that another
 * vertex can race with it. `identity` is any address that stands for the data. */
#ifndef TC_CHECK_STATIC_DATA_H
#define TC_CHECK_STATIC_DATA_H

#include "engine/check/shared_area.h"

/* For data that an executor keeps outside the tile. NULL: out of memory. */
tc_shared_area *tc_static_data_area(tc_checker *checker, const void *identity, size_t size_bytes);
/* For one of the running vertex's areas. What has been done to it so far gives it its first values,
 * and races with nothing. */
void tc_static_data_enter(tc_checker *checker, const void *identity, tc_interval bounds);

/* The checker calls these when a vertex has ended, and when it opens a tile. */
void tc_static_data_leave(tc_checker *checker);
void tc_static_data_forget(tc_checker *checker);

#endif
