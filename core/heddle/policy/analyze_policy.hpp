// Parses a policy's template arguments.
#pragma once

#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/policy/traits.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle {
namespace detail {

enum class TraitKind { nothing, space, schedule, index_type, pattern, launch_bounds, work_tag };

template <class T>
inline constexpr TraitKind kind_of = std::is_void_v<T>       ? TraitKind::nothing
                                     : std::is_integral_v<T> ? TraitKind::index_type
                                     : Space<T>              ? TraitKind::space
                                                             : TraitKind::work_tag;
template <class T>
inline constexpr TraitKind kind_of<Schedule<T>> = TraitKind::schedule;
template <class T>
inline constexpr TraitKind kind_of<IndexType<T>> = TraitKind::index_type;
template <unsigned N, Iterate Outer, Iterate Inner>
inline constexpr TraitKind kind_of<Rank<N, Outer, Inner>> = TraitKind::pattern;
template <unsigned Threads, unsigned Blocks>
inline constexpr TraitKind kind_of<LaunchBounds<Threads, Blocks>> = TraitKind::launch_bounds;
template <unsigned Bits>
inline constexpr TraitKind kind_of<Experimental::WorkItemProperty::Hint<Bits>> = TraitKind::nothing;

template <class T>
using AsIndexType = std::conditional_t<std::is_integral_v<T>, IndexType<T>, T>;

}  // namespace detail

/// Sorts a policy's template arguments, given in any order, into named traits. A plain integer type stands for its
/// IndexType, void for nothing, and any other class is a work tag.
template <class... Traits>
struct AnalyzePolicy {
 private:
  using Kind = detail::TraitKind;
  template <Kind K, class Default>
  using pick = detail::first_of<Default, detail::When<detail::kind_of<Traits> == K, Traits>...>;
  template <Kind K>
  static constexpr int count = (0 + ... + (detail::kind_of<Traits> == K));

  static_assert(count<Kind::space> <= 1, "heddle: a policy takes at most one execution space");
  static_assert(count<Kind::schedule> <= 1, "heddle: a policy takes at most one Schedule");
  static_assert(count<Kind::index_type> <= 1, "heddle: a policy takes at most one IndexType");
  static_assert(count<Kind::pattern> <= 1, "heddle: a policy takes at most one Rank");
  static_assert(count<Kind::launch_bounds> <= 1, "heddle: a policy takes at most one LaunchBounds");
  static_assert(count<Kind::work_tag> <= 1, "heddle: a policy takes at most one work tag");

 public:
  using execution_space = typename pick<Kind::space, DefaultExecutionSpace>::execution_space;
  using schedule_type = pick<Kind::schedule, Schedule<Static>>;
  using index_type = typename detail::AsIndexType<pick<Kind::index_type, typename execution_space::size_type>>::type;
  using iteration_pattern = pick<Kind::pattern, void>;
  using launch_bounds = pick<Kind::launch_bounds, LaunchBounds<>>;  // Unset: the compiler picks the registers.
  using work_tag = pick<Kind::work_tag, void>;

  // A trait is only named here, so its own assertions would not run without this.
  static_assert(sizeof(schedule_type) + sizeof(launch_bounds) > 0);
  static_assert(std::is_void_v<work_tag> || std::is_empty_v<work_tag>,
                "heddle: this policy argument is no known trait, and a work tag must be an empty class");
};

}  // namespace heddle
