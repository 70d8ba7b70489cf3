// What a field holds on the portable path, where all layouts have one form.
#pragma once

#include <tilecheck/class.h>
#include <tilecheck/inline.h>

namespace tilecheck::fields
{

struct bound_view {
    tc_view tc_bound;

    TC_ALWAYS_INLINE void *tc_address() const
    {
        return tc_bound.data;
    }
    TC_ALWAYS_INLINE unsigned tc_count() const
    {
        return tc_bound.size;
    }
    TC_ALWAYS_INLINE uint8_t *tc_metadata() const
    {
        return tc_bound.metadata;
    }
};

template <int Layout, unsigned MinAlign, class Element> using storage = bound_view;

} // namespace tilecheck::fields
