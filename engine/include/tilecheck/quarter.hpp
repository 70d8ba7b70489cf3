// quarter, whose value also depends on its tensor's metadata.
#pragma once

// Assembly calls C++ by mangled name, so on the IPU path these are global, as on the card.
#ifndef TC_IPU_PATH
namespace poplar
{
#endif

struct quarter {
    union {
        unsigned char value, bits;
    };
};

struct quarter_metadata {
    enum format { f152, f143 };
    format fmt = f152;
    signed char scale = 0;
};

#ifdef TC_IPU_PATH
namespace poplar
{
using ::quarter, ::quarter_metadata;
}
#else
} // namespace poplar

using poplar::quarter, poplar::quarter_metadata;
#endif
