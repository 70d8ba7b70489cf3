// Poplar's fields, which are all in one header here.
#include <tilecheck/vertex_classes.hpp>
