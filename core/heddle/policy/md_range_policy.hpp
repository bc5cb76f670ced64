// `MDRangePolicy`: a multidimensional range of indices.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include <heddle/base/array.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/policy/policy_base.hpp>

namespace heddle {
namespace detail {

/// A corner or a tile: a list of any mix of integer types, in single or double braces, or an array. A tile may leave
/// out its last entries, which are then 0.
template <std::size_t N, bool IsTile = false>
struct Point {
  Point() = default;
  template <NumberLike First, NumberLike... Rest>
  requires(ByValue<First>&&...&& ByValue<Rest>) Point(First first, Rest... rest) {
    const Number list[] = {first, rest...};
    assign<1 + sizeof...(Rest)>(list);
  }
  template <NumberLike... Entries>
  requires(Uncopyable<Entries> || ...) Point(const Entries&... entries) : Point(detail::by_value(entries)...) {}
  template <std::size_t Given>
  Point(const Number (&list)[Given]) {
    assign<Given>(list);
  }
  template <class List>
  requires std::is_aggregate_v<List> && requires(const List& list) { list[0]; }
  Point(const List& list) { assign<sizeof(List) / sizeof(std::remove_reference_t<decltype(list[0])>)>(list); }

  Number at[N];

 private:
  template <std::size_t Given, class List>
  void assign(const List& list) {
    static_assert(IsTile || Given == N, "heddle: a bound of an MDRangePolicy needs one entry for each dimension");
    static_assert(!IsTile || Given <= N, "heddle: a tile has more entries than its MDRangePolicy has dimensions");
    for (std::size_t r = 0; r < Given && r < N; ++r) at[r] = list[r];
  }
};

/// The Rank among the traits, or `Rank<2>` if there is none. Deduction guides use this with no traits, so it must not
/// instantiate the policy.
template <class... Traits>
using PatternOf = first_of<Rank<2>, When<kind_of<Traits> == TraitKind::pattern, Traits>...>;

/// A function, because Clang discards a class whose own assertion fails, and then reports every use of it.
template <class Pattern>
auto require_rank() {
  static_assert(!std::is_void_v<Pattern>, "heddle: an MDRangePolicy needs a Rank<N>");
}

/// Fails if a tile is negative or the box has too many points to count.
void check_box(const Call& call, const Interval* sides, const Number* tile, int rank);

template <std::size_t N>
struct Box {
  Interval side[N];
  Point<N, true> tile;  ///< 0 where the back end chooses.
};

/// For decltype: a TypeList with one T for each R.
template <class T, std::size_t... R>
TypeList<std::conditional_t<(R > 0), T, T>...> repeat(std::index_sequence<R...>);

template <class T>
concept OtherSpace = ExecutionSpace<T> && !std::is_same_v<T, DefaultExecutionSpace>;
template <class T>
concept LikeDefaultSpace = !OtherSpace<T> && std::is_convertible_v<const T&, Dependent<DefaultExecutionSpace, T>>;

/// The order that Iterate::Default stands for in a space.
template <class Space>
constexpr Iterate resolve(Iterate order) {
  if (order != Iterate::Default) return order;
  constexpr bool left = requires { requires std::is_same_v<typename Space::array_layout, LayoutLeft>; };
  return left ? Iterate::Left : Iterate::Right;
}

}  // namespace detail

/// Every index tuple from `lower` up to, but not including, `upper`. The traits are those of `RangePolicy`, and must
/// include a `Rank<N>`. The bounds are checked when the policy is launched.
template <class... Traits>
class MDRangePolicy : public detail::PolicyBase<MDRangePolicy<Traits...>, Traits...> {
  using Base = detail::PolicyBase<MDRangePolicy, Traits...>;
  static_assert(std::is_void_v<decltype(detail::require_rank<typename Base::iteration_pattern>())>);
  using Pattern = detail::PatternOf<Traits...>;
  using Point = detail::Point<detail::PatternOf<Traits...>::rank>;
  using Tile = detail::Point<detail::PatternOf<Traits...>::rank, true>;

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

  MDRangePolicy() = default;
  /// A bound is a braced list or an array, with an integer for each dimension. A tile entry that is 0 or left out gets
  /// a default. On the host a tile runs on one thread, in order.
  MDRangePolicy(const Point& lower, const Point& upper, const Tile& tile = {})
      : MDRangePolicy(execution_space(), lower, upper, tile) {}
  template <std::convertible_to<typename AnalyzePolicy<Traits...>::execution_space> Space>
  MDRangePolicy(const Space& space, const Point& lower, const Point& upper, const Tile& tile = {}) : Base(space) {
    for (int r = 0; r < rank; ++r) domain_.side[r] = {lower.at[r], upper.at[r]};
    domain_.tile = tile;
    publish();
  }
  /// The same range and instance under other traits.
  template <class Other, class... Others>  // An empty pack would match any braced list.
  MDRangePolicy(const MDRangePolicy<Other, Others...>& other)
      : Base(other.space()), domain_(detail::PolicyAccess::domain(other)) {
    publish();
  }

  /// A tile that spans the fastest dimension and is 1 in the others, which matches the host's default order.
  tile_type tile_size_recommended() const {
    constexpr int fastest = inner_direction == Left ? 0 : rank - 1;
    tile_type tile;
    for (auto& size : tile) size = 1;
    if (domain_.side[fastest].size() > 0) tile[fastest] = static_cast<array_index_type>(domain_.side[fastest].size());
    return tile;
  }
  /// The most points that a tile should have.
  int max_total_tile_size() const { return std::numeric_limits<int>::max(); }

  /// The bounds and the tile, for reading only: changing these does not change the policy.
  point_type m_lower = {}, m_upper = {};
  tile_type m_tile = {};

 private:
  void publish() {
    m_tile = tile_size_recommended();
    for (int r = 0; r < rank; ++r) {
      m_lower[r] = domain_.side[r].begin.template as<array_index_type>();
      m_upper[r] = domain_.side[r].end.template as<array_index_type>();
      if (domain_.tile.at[r].as() != 0) m_tile[r] = domain_.tile.at[r].template as<array_index_type>();
    }
  }

  friend detail::PolicyAccess;
  using Arguments = decltype(detail::repeat<index_type>(std::make_index_sequence<rank>()));
  void check(const detail::Call& call) const {
    for (int r = 0; r < rank; ++r) domain_.side[r].template check<index_type>(call, r);
    detail::check_box(call, domain_.side, domain_.tile.at, rank);
  }

  detail::Box<rank> domain_;
};

template <class Trait, class... Rest>
MDRangePolicy(const MDRangePolicy<Trait, Rest...>&) -> MDRangePolicy<Trait, Rest...>;

// The default space is left out of the deduced type. A tile in braces needs a guide of its own.
template <class L, class U, std::size_t N>
MDRangePolicy(const L (&)[N], const U (&)[N]) -> MDRangePolicy<Rank<N>>;
template <class L, class U, class T, std::size_t N, std::size_t M>
MDRangePolicy(const L (&)[N], const U (&)[N], const T (&)[M]) -> MDRangePolicy<Rank<N>>;
template <class T, std::size_t N, class... Rest>
MDRangePolicy(Array<T, N>, Rest...) -> MDRangePolicy<Rank<N>>;

template <detail::LikeDefaultSpace Space, class L, class U, std::size_t N>
MDRangePolicy(Space, const L (&)[N], const U (&)[N]) -> MDRangePolicy<Rank<N>>;
template <detail::LikeDefaultSpace Space, class L, class U, class T, std::size_t N, std::size_t M>
MDRangePolicy(Space, const L (&)[N], const U (&)[N], const T (&)[M]) -> MDRangePolicy<Rank<N>>;
template <detail::LikeDefaultSpace Space, class T, std::size_t N, class... Rest>
MDRangePolicy(Space, Array<T, N>, Rest...) -> MDRangePolicy<Rank<N>>;

template <detail::OtherSpace Space, class L, class U, std::size_t N>
MDRangePolicy(Space, const L (&)[N], const U (&)[N]) -> MDRangePolicy<Space, Rank<N>>;
template <detail::OtherSpace Space, class L, class U, class T, std::size_t N, std::size_t M>
MDRangePolicy(Space, const L (&)[N], const U (&)[N], const T (&)[M]) -> MDRangePolicy<Space, Rank<N>>;
template <detail::OtherSpace Space, class T, std::size_t N, class... Rest>
MDRangePolicy(Space, Array<T, N>, Rest...) -> MDRangePolicy<Space, Rank<N>>;

}  // namespace heddle
