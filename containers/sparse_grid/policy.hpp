// The policy over the active cells of a sparse grid.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <heddle/containers/sparse_grid/cell.hpp>
#include <heddle/containers/sparse_grid/store.hpp>
#include <heddle/core.hpp>

namespace heddle::detail::sparse {

/// What a walker needs, as plain bytes.
template <class Shape>
struct Domain {
  /// How many of a block's cells along dimension r are inside the grid; 1 for a dimension before the first.
  HEDDLE_FORCEINLINE_FUNCTION int length(const ListedBlock& block, int r) const {
    if (r < 0) return 1;
    const auto left = static_cast<std::uint64_t>(extent[r] - block.origin[r]);
    return static_cast<int>(left < Shape::edge ? left : Shape::edge);
  }
  /// Whether the block's k-th cell is inside the grid.
  HEDDLE_FORCEINLINE_FUNCTION bool holds(const ListedBlock& block, int k) const {
    for (int r = 0; r < Shape::rank; ++r) {
      if (Shape::local(k, r) >= length(block, r)) return false;
    }
    return true;
  }

  HEDDLE_FORCEINLINE_FUNCTION const Slot* around(std::uint64_t block) const {
    return list.neighbours + block * Shape::neighbourhood;
  }

  List list;
  const Table* table;
  Array<std::int64_t, Shape::rank> extent;
};

/// Fails if the blocks are no longer those that a policy lists. On a device it is a kernel, and so needs no fence.
struct RequireCurrent {
  HEDDLE_FUNCTION void operator()(int /*unused*/) const {
    if (table->changes == changes) return;
    fail({"the blocks of SparseGrid ", grid.label(),
          " have changed since this policy was made; call active_cells again"});
  }
  const Table* table;
  std::uint64_t changes;
  Allocation grid;
};

namespace exposed {
/// Made by active_cells. With a Rank among the traits the functor takes plain indices, and else a cell or a stencil.
template <class Shape, class... Traits>
class Policy : public PolicyBase<Policy<Shape, Traits...>, Traits...> {
  using Base = PolicyBase<Policy, Traits...>;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  static constexpr int rank = Shape::rank;
  static constexpr bool impl_gives_indices = !std::is_void_v<typename Base::iteration_pattern>;
  using member_type = std::conditional_t<impl_gives_indices, index_type, Stencil<Shape>>;

  Policy() = default;
  Policy(const execution_space& space, const Store& store, const Array<std::int64_t, Shape::rank>& extent)
      : Base(space), grid_(store.owner), domain_{store.list(list_memory_), store.table, extent} {}

  std::size_t block_count() const { return domain_.list.count; }

  /// Calls the functor for one cell, in the form that the policy gives.
  template <class Functor, class Where, class... More>
  HEDDLE_FORCEINLINE_FUNCTION static void impl_invoke(const Functor& functor, const Where& cell, More&... more) {
    if constexpr (impl_gives_indices)
      invoke_with_indices(std::make_index_sequence<rank>(), functor, cell, more...);
    else
      detail::invoke_tagged<typename Base::work_tag>(functor, Where(cell), more...);
  }

  /// Whether the functor may read neighbours. One that takes `auto`, or whose signature is hidden, is taken to.
  template <class After, class Functor>
  static constexpr bool impl_gives_stencil =
      !impl_gives_indices &&
      (is_device_lambda<Functor> ||
       !takes_in_braces<Functor, TagList<typename Base::work_tag>, TypeList<Cell<Shape>>, After>);

  /// Fails if the functor would narrow an index.
  template <class After, class Functor>
  void impl_check_functor(const Call& call) const {
    if constexpr (impl_gives_indices && takes_int<Functor, typename Base::work_tag, Arguments, After>) {
      for (const std::int64_t extent : domain_.extent) Interval{0, extent}.check_int_functor(call);
    }
  }

 private:
  friend PolicyAccess;
  static constexpr int argument_count = impl_gives_indices ? rank : 1;
  using Arguments = decltype(detail::repeat<member_type>(std::make_index_sequence<argument_count>()));

  template <std::size_t... R, class Functor, class... More>
  HEDDLE_FORCEINLINE_FUNCTION static void invoke_with_indices(std::index_sequence<R...> /*ranks*/,
                                                              const Functor& functor, const Cell<Shape>& cell,
                                                              More&... more) {
    detail::invoke_tagged<typename Base::work_tag>(functor, static_cast<index_type>(cell.index[R])..., more...);
  }

  void check(const Call& call) const {
    if constexpr (impl_gives_indices) {
      for (int r = 0; r < rank; ++r) Interval{0, domain_.extent[r]}.check<index_type>(call, r);
    }
    if (domain_.table == nullptr) return;
    const RequireCurrent require{domain_.table, domain_.list.changes, grid_.borrow()};
    if constexpr (Backend<execution_space>::is_synchronous)
      require(0);
    else
      heddle::parallel_for("heddle::SparseGrid::check_policy", RangePolicy<execution_space>(this->space(), 0, 1),
                           require);
  }

  Allocation grid_, list_memory_;
  Domain<Shape> domain_{};
};
}  // namespace exposed
using exposed::Policy;

}  // namespace heddle::detail::sparse
