// What the generated glue calls to describe a vertex class.
#pragma once

#include <array>
#include <utility>

#include <tilecheck/run.hpp>

namespace tilecheck::reflect
{

template <class T_> constexpr tc_type type_of()
{
    if constexpr (std::is_enum_v<T_>)
        return type_of<std::underlying_type_t<T_>>();
#ifdef TC_LAYOUT_BYTES
    if (std::is_same_v<T_, tc_long> || std::is_same_v<T_, tc_unsigned_long>)
        return std::is_same_v<T_, tc_long> ? TC_INT : TC_UINT;
#endif
    constexpr bool is_long = std::is_same_v<T_, long>, is_ulong = std::is_same_v<T_, unsigned long>;
    return std::is_same_v<T_, bool>                             ? TC_BOOL
           : std::is_same_v<T_, char>                           ? TC_CHAR
           : std::is_same_v<T_, signed char>                    ? TC_SCHAR
           : std::is_same_v<T_, unsigned char>                  ? TC_UCHAR
           : std::is_same_v<T_, short>                          ? TC_SHORT
           : std::is_same_v<T_, unsigned short>                 ? TC_USHORT
           : std::is_same_v<T_, int>                            ? TC_INT
           : std::is_same_v<T_, unsigned>                       ? TC_UINT
           : std::is_same_v<T_, long long> || is_long           ? TC_LONGLONG
           : std::is_same_v<T_, unsigned long long> || is_ulong ? TC_ULONGLONG
           : std::is_same_v<T_, quarter>                        ? TC_QUARTER
           : std::is_same_v<T_, half>                           ? TC_HALF
           : std::is_same_v<T_, float>                          ? TC_FLOAT
                                                                : TC_TYPE_COUNT;
}

constexpr uint32_t most_in(poplar::VectorLayout layout)
{
#ifdef TC_LAYOUT_BYTES
    return UINT32_MAX; // the engine knows what each of the device's layouts can count
#endif
    return layout == poplar::VectorLayout::SHORT_SPAN ? 2047 : UINT32_MAX;
}

// A scaled pointer has no bits for a finer address.
constexpr uint32_t align_of(poplar::VectorLayout layout)
{
    return layout == poplar::VectorLayout::SCALED_PTR32    ? 4
           : layout == poplar::VectorLayout::SCALED_PTR64  ? 8
           : layout == poplar::VectorLayout::SCALED_PTR128 ? 16
                                                           : 1;
}

template <class Element> constexpr tc_member holding(tc_member_form form, tc_member_role role)
{
    using T_ = std::remove_cv_t<Element>;
    tc_member member{};
    member.form = form;
    member.role = role;
    member.type = type_of<T_>();
    member.is_long = std::is_same_v<T_, long> || std::is_same_v<T_, unsigned long>;
    member.is_enum = std::is_enum_v<T_>;
    member.align = alignof(T_);
    member.most_elems = member.most_rows = UINT32_MAX;
    member.layout = form == TC_MEMBER_ELEMENT ? TC_MEMBER_ONE_PTR : TC_MEMBER_NO_LAYOUT;
    member.row_layout = TC_MEMBER_NO_LAYOUT;
    return member;
}

template <class T_> struct tag {
};

// `shape` gives all of a member but its name and place.
template <class T_> constexpr tc_member shape(tag<T_>)
{
    return holding<T_>(TC_MEMBER_VALUE, TC_MEMBER_STATE);
}

template <class T_, std::size_t N_> constexpr tc_member shape(tag<T_[N_]>)
{
    return holding<std::remove_all_extents_t<T_>>(TC_MEMBER_ARRAY, TC_MEMBER_STATE);
}

template <class T_, std::size_t N_> constexpr tc_member shape(tag<std::array<T_, N_>>)
{
    return holding<T_>(TC_MEMBER_ARRAY, TC_MEMBER_STATE);
}

template <class T_, poplar::VectorLayout L_, unsigned A_, bool I_>
constexpr tc_member shape(tag<poplar::Vector<T_, L_, A_, I_>>)
{
    tc_member member = shape(tag<std::remove_cv_t<T_>>{});
    if (member.form == TC_MEMBER_ELEMENT || member.form == TC_MEMBER_VECTOR) {
        member.form = member.form == TC_MEMBER_ELEMENT ? TC_MEMBER_ELEMENTS : TC_MEMBER_ROWS;
        member.most_rows = most_in(L_);
        member.row_layout = member.layout;
        member.layout = tc_member_layout(L_);
        member.table_align = std::max<uint32_t>(A_, alignof(T_));
        return member;
    }
    member = holding<T_>(TC_MEMBER_VALUES, TC_MEMBER_STATE);
    member.align = std::max({member.align, A_, align_of(L_)});
    member.is_interleaved = I_;
    member.most_elems = most_in(L_);
    member.layout = tc_member_layout(L_);
    return member;
}

template <class T_, poplar::VectorListLayout L_, unsigned A_, bool I_>
constexpr tc_member connected(tag<poplar::VectorList<T_, L_, A_, I_>>, tc_member_role role)
{
    tc_member member = holding<T_>(TC_MEMBER_ROWS, role);
    member.align = std::max(member.align, A_);
    member.layout = tc_member_layout(TC_MEMBER_DELTAN + int(L_));
    member.is_interleaved = I_;
    return member;
}

template <class T_, poplar::VectorLayout L_, unsigned A_, bool I_>
constexpr tc_member connected(tag<poplar::Vector<T_, L_, A_, I_>> vector, tc_member_role role)
{
    tc_member member = shape(vector);
    if (member.form != TC_MEMBER_VALUES)
        member.type = TC_TYPE_COUNT;
    member.form = TC_MEMBER_VECTOR;
    member.role = role;
    return member;
}

template <class T_> constexpr tc_member connected(tag<T_>, tc_member_role role)
{
    return holding<T_>(TC_MEMBER_ELEMENT, role);
}

template <class T_> constexpr tc_member shape(tag<poplar::Input<T_>>)
{
    return connected(tag<T_>{}, TC_MEMBER_IN);
}

template <class T_> constexpr tc_member shape(tag<poplar::Output<T_>>)
{
    return connected(tag<T_>{}, TC_MEMBER_OUT);
}

template <class T_> constexpr tc_member shape(tag<poplar::InOut<T_>>)
{
    return connected(tag<T_>{}, TC_MEMBER_INOUT);
}

// It takes data members only, so the glue may try any name.
template <class V_, class M_, class Owner, class = std::enable_if_t<std::is_object_v<M_>>>
void add_member(tc_class_sink *sink, const char *name, V_ *vertex, M_ Owner::*pointer)
{
#ifdef TC_LAYOUT_BYTES
    static_assert(!std::is_pointer_v<std::remove_all_extents_t<M_>>,
                  "tilecheck can give a pointer the device's 32 bits only if it is declared alone "
                  "and with a '*', as in: float *p;");
#endif
    constexpr tc_member shaped = shape(tag<std::remove_cv_t<M_>>{});
    tc_member member = shaped;
    member.name = name;
    member.offset = (uintptr_t)__builtin_addressof(vertex->*pointer) - (uintptr_t)vertex;
    member.size_bytes = sizeof(M_);
    sink->add_member(sink, &member);
}

template <class V_>
constexpr bool is_vertex = is_multi_vertex<V_> || std::is_base_of_v<poplar::Vertex, V_> ||
                           std::is_base_of_v<poplar::SupervisorVertex, V_>;

template <class V_> void named()
{
}

template <auto Value> const char *spelling()
{
    return __PRETTY_FUNCTION__;
}

template <class T_> const char *spelling()
{
    return __PRETTY_FUNCTION__;
}

template <template <class...> class T_> const char *spelling()
{
    return __PRETTY_FUNCTION__;
}

// Returns room for a vertex, to measure offsets in. Vertices are never constructed.
template <class V_> V_ *start(tc_class_sink *sink)
{
    static_assert(is_vertex<V_>,
                  "'class' must derive from poplar::Vertex, MultiVertex or SupervisorVertex");
    alignas(V_) static const char room[sizeof(V_)] = {};
    sink->size_bytes = sizeof(V_);
    sink->align = alignof(V_);
    sink->is_multi_vertex = is_multi_vertex<V_>;
    sink->is_supervisor = std::is_base_of_v<poplar::SupervisorVertex, V_>;
    sink->named = named<V_>;
    return (V_ *)room;
}

} // namespace tilecheck::reflect
