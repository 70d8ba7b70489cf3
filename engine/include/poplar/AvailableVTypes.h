/* Sources test macros such as VECTOR_AVAIL_SHORT_SPAN to learn which layouts a device has. The
 * engine defines the device's own on the command line, for assembly and for a class's layout on the
 * device. Elsewhere none is defined, so sources fall back to the plain layouts. */
#include "TileConstants.hpp"
