// Walks the active cells of a sparse grid on the host. An iteration is a block.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <heddle/backends/host/kernels/accumulate.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/containers/sparse_grid/policy.hpp>

namespace heddle::detail::host {

/// For a functor that reads no neighbour: a whole block is one plain loop over consecutive values.
template <class Policy, class Shape>
struct CellWalker {
  static constexpr bool vectorises = true;

  template <class Functor, class Row>
  HEDDLE_DETAIL_INLINE void walk(const Functor& functor, std::uint64_t first, std::uint64_t last,
                                 const MemberState* /*member*/, const Row& row) const {
    for (; first < last; ++first) {
      const sparse::ListedBlock block = domain.list.blocks[first];
      const bool whole = block.clipped == 0;
      const int count = whole ? Shape::cells : domain.length(block, Shape::rank - 1);
      for (int start = 0; start < Shape::cells; start += whole ? Shape::cells : Shape::edge) {
        if (!whole && !domain.holds(block, start)) continue;
        row(count, [&](int k, auto&... more) HEDDLE_DETAIL_INLINE {
          Policy::impl_invoke(functor, sparse::Cell<Shape>(domain.table, block, start + k), more...);
        });
      }
    }
  }

  sparse::Domain<Shape> domain;
};

/// For a stencil: each run of cells is unrolled, so that a neighbour is one load at a constant distance from a pointer.
template <class Policy, class Shape>
struct StencilWalker {
  static constexpr bool vectorises = false;

  template <class Functor, class Row>
  HEDDLE_DETAIL_INLINE void walk(const Functor& functor, std::uint64_t first, std::uint64_t last,
                                 const MemberState* /*member*/, const Row& row) const {
    row(last - first,
        [&](std::uint64_t k, auto&... more) HEDDLE_DETAIL_INLINE { walk_block(functor, domain, first + k, more...); });
  }

  /// Flattened, because a stencil looks too long to inline until its offsets are folded. Out of line, since only then
  /// does GCC flatten it.
  template <class Functor, class... More>
  [[gnu::flatten, gnu::noinline]] static void walk_block(const Functor& functor, const sparse::Domain<Shape>& all,
                                                         std::uint64_t number, More& __restrict... more) {
    const sparse::ListedBlock block = all.list.blocks[number];
    const sparse::Table* const table = all.table;
    const sparse::Slot* const around = all.around(number);
    const int planes = all.length(block, Shape::rank - 3), rows = all.length(block, Shape::rank - 2),
              columns = all.length(block, Shape::rank - 1);
    const auto at = [&](int x, int y, int z, int lane) HEDDLE_DETAIL_INLINE {
      sparse::Stencil<Shape> cell(table, block, around, {x, y, z}, lane);
      invoke_inline(functor, cell, more...);
    };
    const auto run = [&]<int... Lane>(int x, int y, int z, std::integer_sequence<int, Lane...>) HEDDLE_DETAIL_INLINE {
      (at(x, y, z, Lane), ...);
    };
    if (columns < Shape::edge) {  // The grid's end cuts the rows short.
      for (int x = 0; x < planes; ++x) {
        for (int y = 0; y < rows; ++y) {
          HEDDLE_DETAIL_UNROLL_AT_MOST(1)
          for (int z = 0; z < columns; ++z) at(x, y, z & -Shape::run, z & (Shape::run - 1));
        }
      }
      return;
    }
    for (int x = 0; x < planes; ++x) {
      HEDDLE_DETAIL_UNROLL_AT_MOST(1)
      for (int y = 0; y < rows; ++y) {
        for (int z = 0; z < Shape::edge; z += Shape::run) run(x, y, z, std::make_integer_sequence<int, Shape::run>());
      }
    }
  }

  /// Not invoke_tagged, because Clang flattens only the calls that a function makes itself.
  template <class Functor, class... Args>
  [[gnu::flatten]] HEDDLE_DETAIL_INLINE static void invoke_inline(const Functor& functor, Args&... args) {
    if constexpr (std::is_void_v<typename Policy::work_tag>) {
      functor(args...);
    } else {
      typename Policy::work_tag tag{};
      functor(tag, args...);
    }
  }

  sparse::Domain<Shape> domain;
};

template <class After, class Functor, class Shape, class... Traits>
HEDDLE_DETAIL_INLINE inline auto make_walker(const sparse::Policy<Shape, Traits...>& policy, const Functor& /*functor*/,
                                             Launch& launch) {
  using Policy = sparse::Policy<Shape, Traits...>;
  constexpr bool stencil = Policy::template impl_gives_stencil<After, Functor>;
  policy.template impl_check_functor<After, Functor>(launch.call);
  launch.size = policy.block_count();
  launch.coarse = true;
  return std::conditional_t<stencil, StencilWalker<Policy, Shape>, CellWalker<Policy, Shape>>{
      PolicyAccess::domain(policy)};
}

}  // namespace heddle::detail::host
