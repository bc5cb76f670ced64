// ScatterView under Kokkos' name.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>

#include <heddle/containers/scatter_view.hpp>

namespace heddle::Experimental {

/// What `access<Asked>()` of such a ScatterView returns.
template <class Data, class Op, class Space, class Layout, class Duplication, class Contribution, class Asked>
using ScatterAccess =
    decltype(std::declval<ScatterView<Data, Layout, Space, Op, Duplication, Contribution>>().template access<Asked>());

}  // namespace heddle::Experimental

namespace heddle::Impl::Experimental {

/// Its `type` says whether a ScatterView on `Space` keeps a copy for each thread by default.
template <class Space>
using DefaultDuplication = std::type_identity<typename detail::ScatterDefaults<Space>::Duplication>;
/// Its `type` says whether a ScatterView on `Space` uses atomics by default.
template <class Space, class Duplication>
using DefaultContribution =
    std::type_identity<typename detail::ScatterDefaults<Space>::template Contribution<Duplication>>;

}  // namespace heddle::Impl::Experimental

#include <heddle/base/restore_macros.hpp>
