// Sources also include this without its folder.
#include <poplar/StackSizeDefs.hpp>
