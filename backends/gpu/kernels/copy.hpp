// The kernels of copies and fills that are not one run of bytes.
#pragma once

#include <cstddef>

#include <heddle/backends/gpu/simt.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/space/copy_plan.hpp>

namespace heddle::detail::gpu {

/// The offsets of the k-th element of a plan. Neighbouring threads write neighbouring elements.
struct Offsets {
  HEDDLE_FORCEINLINE_FUNCTION Offsets(const CopyPlan& plan, std::size_t k) {
    const CopyPlan::Dimension* dimension = plan.dimension;
    HEDDLE_DETAIL_UNROLL(1)
    for (; k >= dimension->extent; k /= dimension->extent, ++dimension) add(*dimension, k % dimension->extent);
    add(*dimension, k);
  }
  HEDDLE_FORCEINLINE_FUNCTION void add(const CopyPlan::Dimension& dimension, std::size_t index) {
    to += index * dimension.to;
    from += index * dimension.from;
  }

  std::size_t to = 0, from = 0;
};

template <class To, class From>
struct CopyElements {
  HEDDLE_FUNCTION void operator()(std::size_t k) const {
    const Offsets at(plan, k);
    detail::assign_element(to[at.to], from[at.from]);
  }
  To* to;
  const From* from;
  CopyPlan plan;
};

template <class T>
struct FillElements {
  HEDDLE_FUNCTION void operator()(std::size_t k) const { to[Offsets(plan, k).to] = value; }
  T* to;
  T value;
  CopyPlan plan;
};

}  // namespace heddle::detail::gpu
