// ScatterView under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/containers/scatter_view.hpp>

namespace heddle::Impl::Experimental {

template <class Space>
using DefaultDuplication = std::type_identity<typename detail::ScatterDefaults<Space>::Duplication>;
template <class Space, class Duplication>
using DefaultContribution =
    std::type_identity<typename detail::ScatterDefaults<Space>::template Contribution<Duplication>>;

}  // namespace heddle::Impl::Experimental
