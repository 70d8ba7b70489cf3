/* The constants of a tile, which are all in one header here. */
#include <poplar/TileConstants.hpp>
