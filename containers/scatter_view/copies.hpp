// How many copies of its elements a ScatterView keeps, and the kernel that joins them.
#pragma once

#include <cstddef>

#include <heddle/core.hpp>

namespace heddle {
namespace Experimental {

/// Sets the most bytes that the copies of one ScatterView may take, for those made from now on, and returns the
/// budget before. Above it a ScatterView keeps one copy and updates it atomically. The default is 1 GiB.
std::size_t set_scatter_budget(std::size_t bytes);

}  // namespace Experimental

namespace detail {

struct ScatterCopies {
  int count = 1;
  int threads = 0;         ///< A launch on a pool of this size has a copy for each thread. 0 if none has.
  std::size_t stride = 0;  ///< Elements from one copy to the next. No two copies share a cache line.
};

/// `threads` is 0 for a GPU.
ScatterCopies plan_scatter_copies(std::size_t elements, std::size_t element_bytes, int threads);

/// Fails unless `to` has every element of `from`.
void check_contribution(const StridedArray& to, const StridedArray& from);

/// Joins `copies` arrays, each `stride` after the last, into another. An iteration is a run of the first dimension.
template <AtomicOp op, class T, std::size_t Run>
struct JoinCopies {
  HEDDLE_FUNCTION std::size_t runs_in_row() const { return (plan.dimension[0].extent + Run - 1) / Run; }
  std::size_t runs() const { return plan.size == 0 ? 0 : plan.size / plan.dimension[0].extent * runs_in_row(); }

  HEDDLE_FUNCTION void operator()(std::size_t run) const {
    const CopyPlan::Dimension inner = plan.dimension[0];
    const std::size_t first = run % runs_in_row() * Run,
                      count = inner.extent - first < Run ? inner.extent - first : Run;
    T* into = to + first * inner.to;
    const T* source = from + first * inner.from;
    for (std::size_t r = 1, rest = run / runs_in_row(); rest != 0; rest /= plan.dimension[r++].extent) {
      into += rest % plan.dimension[r].extent * plan.dimension[r].to;
      source += rest % plan.dimension[r].extent * plan.dimension[r].from;
    }
    for (int copy = 0; copy < copies; ++copy) {
      for (std::size_t i = 0; i < count; ++i)
        detail::apply_op<op>(into[i * inner.to], source[copy * stride + i * inner.from]);
    }
  }

  T* to;
  const T* from;
  CopyPlan plan;
  int copies;
  std::size_t stride;
};

}  // namespace detail
}  // namespace heddle
