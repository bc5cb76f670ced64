// Walks the active cells of a sparse grid on a GPU. An iteration is a cell, so neighbouring threads get neighbouring
// values.
#pragma once

#include <cstdint>

#include <heddle/backends/gpu/launch.hpp>
#include <heddle/containers/sparse_grid/policy.hpp>

namespace heddle::detail::gpu {

template <class Policy, class Shape, bool GivesStencil>
struct SparseWalker {
  template <class Functor, class... More>
  HEDDLE_FORCEINLINE_FUNCTION void at(const Functor& functor, std::uint64_t iteration, More&... more) const {
    const std::uint64_t number = iteration / Shape::cells;
    const auto k = static_cast<int>(iteration % Shape::cells);
    const sparse::ListedBlock block = domain.list.blocks[number];
    if (block.clipped != 0 && !domain.holds(block, k)) return;
    if constexpr (GivesStencil) {
      const int lane = k % Shape::run;
      const int start[] = {k >> (2 * Shape::bits), (k >> Shape::bits) % Shape::edge, k % Shape::edge - lane};
      Policy::impl_invoke(functor, sparse::Stencil<Shape>(domain.table, block, domain.around(number), start, lane),
                          more...);
    } else {
      Policy::impl_invoke(functor, sparse::Cell<Shape>(domain.table, block, k), more...);
    }
  }

  sparse::Domain<Shape> domain;
};

template <class After, class Functor, class Shape, class... Traits>
auto make_walker(const sparse::Policy<Shape, Traits...>& policy, const Functor& /*functor*/, GpuLaunch& launch) {
  using Policy = sparse::Policy<Shape, Traits...>;
  policy.template impl_check_functor<After, Functor>(launch.call);
  launch.size = policy.block_count() * Shape::cells;
  return SparseWalker<Policy, Shape, Policy::template impl_gives_stencil<After, Functor>>{PolicyAccess::domain(policy)};
}

}  // namespace heddle::detail::gpu
