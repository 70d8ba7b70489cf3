// The base classes and field types that <poplar/Vertex.hpp> provides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <poplar/TileConstants.hpp>
#include <tilecheck/fields.hpp>
#ifdef __IPU__
#include <tilecheck/device_rows.hpp>
#endif

// Older SDKs let a vertex have a pointer or a reference to an input that is not const.
#ifdef TC_NON_CONST_INPUTS
#define TC_INPUT_ELEMENT T_
#else
#define TC_INPUT_ELEMENT const T_
#endif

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

// tc_member_layout has the same order.
enum class VectorLayout {
    SPAN,
    SHORT_SPAN,
    ONE_PTR,
    SCALED_PTR32,
    SCALED_PTR64,
    SCALED_PTR128,
    COMPACT_PTR,
    TWO_PTR = SPAN // its name in older SDKs
};
enum class VectorListLayout { DELTAN, DELTANELEMENTS, COMPACT_DELTAN };

constexpr bool tc_has_size(VectorLayout layout)
{
    return layout == VectorLayout::SPAN || layout == VectorLayout::SHORT_SPAN;
}

// On its own it is vertex state, or a list of Inputs, Outputs or InOuts.
template <class T_, VectorLayout Layout = VectorLayout::SPAN, unsigned MinAlign = 1,
          bool Interleaved = false>
class Vector
    : public tilecheck::fields::vector<T_, tilecheck::fields::storage<int(Layout), MinAlign, T_>,
                                       tc_has_size(Layout)>
{
};

template <class T_, VectorListLayout Layout = VectorListLayout::DELTANELEMENTS,
          unsigned MinAlign = 1, bool Interleaved = false>
class VectorList
{
};

template <class T_> class Input : public tilecheck::fields::element<TC_INPUT_ELEMENT>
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

#define TC_VECTOR_FIELDS(Direction, Element)                                                  \
    template <class T_, VectorLayout L_, unsigned A_, bool I_>                                \
    class Direction<Vector<T_, L_, A_, I_>>                                                   \
        : public tilecheck::fields::run<Element, tilecheck::fields::storage<int(L_), A_, T_>, \
                                        tc_has_size(L_)>                                      \
    {                                                                                         \
    };                                                                                        \
    template <class T_, VectorListLayout L_, unsigned A_, bool I_>                            \
    class Direction<VectorList<T_, L_, A_, I_>>                                               \
        : public tilecheck::fields::list<                                                     \
              Direction<Vector<T_, VectorLayout::SPAN, A_, I_>>,                              \
              tilecheck::fields::storage<TC_MEMBER_DELTAN + int(L_), 1, T_>, A_, T_>          \
    {                                                                                         \
    };

TC_VECTOR_FIELDS(Input, TC_INPUT_ELEMENT)
TC_VECTOR_FIELDS(Output, T_)
TC_VECTOR_FIELDS(InOut, T_)
#undef TC_VECTOR_FIELDS
#undef TC_INPUT_ELEMENT

} // namespace poplar
