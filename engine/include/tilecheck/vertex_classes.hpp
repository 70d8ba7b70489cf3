// The base classes and field types that <poplar/Vertex.hpp> provides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <poplar/TileConstants.hpp>
#include <tilecheck/fields.hpp>

namespace poplar
{

class Vertex
{
};
class SupervisorVertex
{
};

class MultiVertex
{
  public:
    static constexpr unsigned numWorkers()
    {
        return TC_WORKERS;
    }
};

template <bool IsSupervisor>
using SupervisorVertexIf = std::conditional_t<IsSupervisor, SupervisorVertex, Vertex>;

// All layouts have one form on the host. tc_member_layout has the same order.
enum class VectorLayout {
    SPAN,
    SHORT_SPAN,
    ONE_PTR,
    SCALED_PTR32,
    SCALED_PTR64,
    SCALED_PTR128,
    COMPACT_PTR
};
enum class VectorListLayout { DELTAN, DELTANELEMENTS, COMPACT_DELTAN };

constexpr bool tc_has_size(VectorLayout layout)
{
    return layout == VectorLayout::SPAN || layout == VectorLayout::SHORT_SPAN;
}

#define TC_VECTOR_ROOM(layout, align, T_) \
    TC_DEVICE_ROOM(int(layout), (align > alignof(T_) ? align : alignof(T_)), T_)

// On its own it is vertex state, or a list of Inputs, Outputs or InOuts.
template <class T_, VectorLayout Layout = VectorLayout::SPAN, unsigned MinAlign = 1,
          bool Interleaved = false>
class Vector : public tilecheck::fields::run<T_, tc_has_size(Layout)>
{
    TC_VECTOR_ROOM(Layout, MinAlign, T_)
};

template <class T_, VectorListLayout Layout = VectorListLayout::DELTANELEMENTS,
          unsigned MinAlign = 1, bool Interleaved = false>
class VectorList
{
};

template <class T_> class Input : public tilecheck::fields::element<const T_>
{
};

template <class T_> class Output : public tilecheck::fields::writable_element<T_>
{
  public:
    using tilecheck::fields::writable_element<T_>::operator=;
};

template <class T_> class InOut : public tilecheck::fields::writable_element<T_>
{
  public:
    using tilecheck::fields::writable_element<T_>::operator=;
};

#define TC_VECTOR_FIELDS(Direction, Element)                                               \
    template <class T_, VectorLayout L_, unsigned A_, bool I_>                             \
    class Direction<Vector<T_, L_, A_, I_>>                                                \
        : public tilecheck::fields::run<Element, tc_has_size(L_)>                          \
    {                                                                                      \
        TC_VECTOR_ROOM(L_, A_, T_)                                                         \
    };                                                                                     \
    template <class T_, VectorListLayout L_, unsigned A_, bool I_>                         \
    class Direction<VectorList<T_, L_, A_, I_>>                                            \
        : public tilecheck::fields::run<Direction<Vector<T_, VectorLayout::SPAN, A_, I_>>> \
    {                                                                                      \
        TC_DEVICE_ROOM(TC_MEMBER_DELTAN + int(L_), 1, T_)                                  \
    };

TC_VECTOR_FIELDS(Input, const T_)
TC_VECTOR_FIELDS(Output, T_)
TC_VECTOR_FIELDS(InOut, T_)
#undef TC_VECTOR_FIELDS
#undef TC_VECTOR_ROOM

} // namespace poplar
