// What the generated glue calls to run a vertex, on either path.
#pragma once

#include <utility>

#include <tilecheck/vertex_classes.hpp>

namespace tilecheck::reflect
{

template <class V_> constexpr bool is_multi_vertex = std::is_base_of_v<poplar::MultiVertex, V_>;

template <class V_, class = void> constexpr bool is_external = false;
template <class V_> constexpr bool is_external<V_, std::enable_if_t<V_::isExternalCodelet>> = true;

template <class V_, class = void> constexpr bool takes_worker = false;
template <class V_>
constexpr bool takes_worker<V_, std::void_t<decltype(std::declval<V_ &>().V_::compute(0u))>> = true;

template <class V_> TC_ALWAYS_INLINE auto compute(V_ *vertex, unsigned worker)
{
    static_assert(takes_worker<V_> || !is_multi_vertex<V_>,
                  "a MultiVertex needs compute(unsigned workerId)");
    if constexpr (is_multi_vertex<V_>)
        return vertex->V_::compute(worker);
    else
        return vertex->V_::compute();
}

template <class V_> void run(V_ *vertex, unsigned worker)
{
    if constexpr (std::is_void_v<decltype(reflect::compute(vertex, worker))>)
        reflect::compute(vertex, worker);
    else if (!reflect::compute(vertex, worker))
        tc_kernel_fail("compute() returned false");
}

} // namespace tilecheck::reflect
