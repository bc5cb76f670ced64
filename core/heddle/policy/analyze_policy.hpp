// Parses a policy's template arguments.
#pragma once

#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/policy/traits.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle {
namespace detail {

enum class TraitKind { nothing, space, schedule, index_type, bad_index, pattern, launch_bounds, work_tag };

template <class T>
inline constexpr TraitKind kind_of = std::is_void_v<T>       ? TraitKind::nothing
                                     : std::is_integral_v<T> ? TraitKind::index_type
                                     : Space<T>              ? TraitKind::space
                                                             : TraitKind::work_tag;
template <class T>
inline constexpr TraitKind kind_of<Schedule<T>> = TraitKind::schedule;
template <class T>
inline constexpr TraitKind kind_of<IndexType<T>> = std::is_integral_v<T> ? TraitKind::index_type : TraitKind::bad_index;
template <unsigned N, Iterate Outer, Iterate Inner>
inline constexpr TraitKind kind_of<Rank<N, Outer, Inner>> = TraitKind::pattern;
template <unsigned Threads, unsigned Blocks>
inline constexpr TraitKind kind_of<LaunchBounds<Threads, Blocks>> = TraitKind::launch_bounds;
template <unsigned Bits>
inline constexpr TraitKind kind_of<Experimental::WorkItemProperty::Hint<Bits>> = TraitKind::nothing;

template <class T>
using AsIndexType = std::conditional_t<std::is_integral_v<T>, IndexType<T>, T>;

/// The assertions are kept out of AnalyzePolicy, because clang discards a class whose own assertion fails and then
/// reports every use of it.
template <class Kind, class Bounds, class Tag, class... Traits>
struct CheckTraits {
  template <TraitKind K>
  static constexpr int count = (0 + ... + (kind_of<Traits> == K));
  template <class T>
  static constexpr bool is_schedule = std::is_same_v<T, Static> || std::is_same_v<T, Dynamic>;

  static_assert(count<TraitKind::space> <= 1, "heddle: a policy takes at most one execution space");
  static_assert(count<TraitKind::schedule> <= 1, "heddle: a policy takes at most one Schedule");
  static_assert(count<TraitKind::index_type> <= 1, "heddle: a policy takes at most one IndexType");
  static_assert(count<TraitKind::pattern> <= 1, "heddle: a policy takes at most one Rank");
  static_assert(count<TraitKind::launch_bounds> <= 1, "heddle: a policy takes at most one LaunchBounds");
  static_assert(count<TraitKind::work_tag> <= 1, "heddle: a policy takes at most one work tag");

  static_assert(is_schedule<Kind>, "heddle: a Schedule is Static or Dynamic");
  static_assert(!is_schedule<Tag>, "heddle: Static or Dynamic goes inside Schedule<>");
  static_assert(count<TraitKind::bad_index> == 0, "heddle: an IndexType is an integer type");
  static_assert(alignof(Bounds) > 0);  // Instantiates Bounds, so that its own assertion runs.
  static_assert(std::is_void_v<Tag> || std::is_empty_v<Tag>,
                "heddle: this policy argument is no known trait, and a work tag must be an empty class");
};

}  // namespace detail

/// Sorts a policy's template arguments, given in any order, into named traits. A plain integer type stands for its
/// `IndexType`, `void` is ignored, and any other empty class is a work tag, which the functor takes first.
template <class... Traits>
struct AnalyzePolicy {
 private:
  using Kind = detail::TraitKind;
  template <Kind K, class Default>
  using pick = detail::first_of<Default, detail::When<detail::kind_of<Traits> == K, Traits>...>;

 public:
  using execution_space = typename pick<Kind::space, DefaultExecutionSpace>::execution_space;
  using schedule_type = pick<Kind::schedule, Schedule<Static>>;
  using index_type = typename detail::AsIndexType<pick<Kind::index_type, typename execution_space::size_type>>::type;
  using iteration_pattern = pick<Kind::pattern, void>;
  using launch_bounds = pick<Kind::launch_bounds, LaunchBounds<>>;  // Unset: the compiler picks the registers.
  using work_tag = pick<Kind::work_tag, void>;

  static_assert(alignof(detail::CheckTraits<typename schedule_type::type, launch_bounds, work_tag, Traits...>) > 0);
};

}  // namespace heddle
