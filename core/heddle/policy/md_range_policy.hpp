// A box of indices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <heddle/base/array.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/policy/policy_base.hpp>

namespace heddle {
namespace detail {

/// A corner or a tile: a braced list of any mix of integer types, or an array.
template <std::size_t N>
struct Point {
  Point() = default;
  template <NumberLike... T>
  requires(sizeof...(T) == N) Point(const T&... values) : at{values...} {}
  template <class List>
  requires requires(const List& list) { list[0]; }
  Point(const List& list) {
    static_assert(sizeof(List) == N * sizeof(list[0]), "heddle: a bound or tile needs one entry for each dimension");
    for (std::size_t r = 0; r < N; ++r) at[r] = list[r];
  }

  Number at[N];
};

/// Fails if a tile is negative or the box has too many points to count.
void check_box(const Call& call, const Interval* sides, const Number* tile, int rank);

template <std::size_t N>
struct Box {
  Interval side[N];
  Point<N> tile;  ///< 0 where the back end chooses.
};

template <class T, std::size_t... R>
TypeList<std::conditional_t<(R > 0), T, T>...> repeat(std::index_sequence<R...>);

/// The order that Iterate::Default stands for in a space.
template <class Space>
constexpr Iterate resolve(Iterate order) {
  if (order != Iterate::Default) return order;
  return std::is_same_v<typename Space::array_layout, LayoutLeft> ? Iterate::Left : Iterate::Right;
}

}  // namespace detail

/// Every index tuple from `lower` up to, but not including, `upper`. A tile, if given, runs on one thread, in order.
template <class... Traits>
class MDRangePolicy : public detail::PolicyBase<MDRangePolicy<Traits...>, Traits...> {
  using Base = detail::PolicyBase<MDRangePolicy, Traits...>;
  static_assert(!std::is_void_v<typename Base::iteration_pattern>, "heddle: an MDRangePolicy needs a Rank<N>");
  using Pattern =
      std::conditional_t<std::is_void_v<typename Base::iteration_pattern>, Rank<2>, typename Base::iteration_pattern>;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  using member_type = index_type;

  static constexpr int rank = Pattern::rank;
  static constexpr Iterate outer_direction = detail::resolve<execution_space>(Pattern::outer_direction);
  static constexpr Iterate inner_direction = detail::resolve<execution_space>(Pattern::inner_direction);
  static constexpr Iterate Left = Iterate::Left, Right = Iterate::Right;

  using array_index_type = std::int64_t;
  using point_type = Array<array_index_type, rank>;
  using tile_type = point_type;

 private:
  using Point = detail::Point<rank>;

 public:
  MDRangePolicy() = default;
  MDRangePolicy(const Point& lower, const Point& upper, const Point& tile = {})
      : MDRangePolicy(execution_space(), lower, upper, tile) {}
  template <std::convertible_to<execution_space> Space>
  MDRangePolicy(const Space& space, const Point& lower, const Point& upper, const Point& tile = {}) : Base(space) {
    for (int r = 0; r < rank; ++r) domain_.side[r] = {lower.at[r], upper.at[r]};
    domain_.tile = tile;
  }
  template <class... Others>
  MDRangePolicy(const MDRangePolicy<Others...>& other)
      : Base(other.space()), domain_(detail::PolicyAccess::domain(other)) {}

  /// Whole runs of the fastest index, which is what default tiles amount to.
  tile_type tile_size_recommended() const {
    constexpr int fastest = inner_direction == Left ? 0 : rank - 1;
    tile_type tile;
    for (auto& size : tile) size = 1;
    if (domain_.side[fastest].size() > 0) tile[fastest] = static_cast<array_index_type>(domain_.side[fastest].size());
    return tile;
  }
  int max_total_tile_size() const { return std::numeric_limits<int>::max(); }

 private:
  friend detail::PolicyAccess;
  using Arguments = decltype(detail::repeat<index_type>(std::make_index_sequence<rank>()));
  void check(const detail::Call& call) const {
    for (int r = 0; r < rank; ++r) domain_.side[r].template check<index_type>(call, r);
    detail::check_box(call, domain_.side, domain_.tile.at, rank);
  }

  detail::Box<rank> domain_;
};

template <class L, class U, std::size_t N>
MDRangePolicy(const L (&)[N], const U (&)[N]) -> MDRangePolicy<Rank<N>>;
template <class L, class U, class T, std::size_t N>
MDRangePolicy(const L (&)[N], const U (&)[N], const T (&)[N]) -> MDRangePolicy<Rank<N>>;
template <detail::ExecutionSpace Space, class L, class U, std::size_t N>
MDRangePolicy(Space, const L (&)[N], const U (&)[N]) -> MDRangePolicy<Space, Rank<N>>;
template <detail::ExecutionSpace Space, class L, class U, class T, std::size_t N>
MDRangePolicy(Space, const L (&)[N], const U (&)[N], const T (&)[N]) -> MDRangePolicy<Space, Rank<N>>;
template <class T, std::size_t N, class... Rest>
MDRangePolicy(Array<T, N>, Rest...) -> MDRangePolicy<Rank<N>>;
template <detail::ExecutionSpace Space, class T, std::size_t N, class... Rest>
MDRangePolicy(Space, Array<T, N>, Rest...) -> MDRangePolicy<Space, Rank<N>>;

}  // namespace heddle
