// OffsetView under Kokkos' name.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>

#include <heddle/containers/offset_view.hpp>

namespace heddle::Experimental {

/// The first and the last index of one dimension of an OffsetView, both included.
template <class Index>
using IndexRange = Array<Index, 2>;

}  // namespace heddle::Experimental

#include <heddle/base/restore_macros.hpp>
