// A sequence with its length, and the checks of lengths and overlaps.
#pragma once

#include <cstdint>
#include <type_traits>

#include <heddle/algorithms/standard/sequences.hpp>
#include <heddle/base/error.hpp>

namespace heddle::detail::standard {

/// A View, a pair of iterators, or one iterator, whose size is not known.
template <class It>
struct Subrange {
  static constexpr Index unknown = PTRDIFF_MAX;
  It first;
  Index size = unknown;
  Label label = "(iterators)";

  HEDDLE_FUNCTION It last() const { return first + size; }
};

template <class On, class It>
HEDDLE_FUNCTION void check_length(const On& on, const Subrange<It>& range, Index needed, Label source) {
  if (range.size < needed)
    fail({on.name, " from ", source, ": ", range.label, " has ", range.size, " elements, but needs ", needed});
}

/// Fails, before anything is written, if `to` is shorter than `from`.
template <class On, class From, class To>
HEDDLE_FUNCTION void check_room(const On& on, const Subrange<From>& from, const Subrange<To>& to) {
  standard::check_length(on, to, from.size, from.label);
}

/// The first `count` elements, which must be there.
template <class On, class It>
HEDDLE_FUNCTION Subrange<It> leading(const On& on, Subrange<It> range, Number count) {
  if (count.negative() || Number(range.size) < count)
    fail({on.name, ": ", count, " is not a count or a position in ", range.label, ", which has ", range.size,
          " elements"});
  return {range.first, count.as<Index>(), range.label};
}

template <class From, class To>
concept MayOverlap = requires(const From& from, const To& to) {
  requires std::is_same_v<ValueOf<From>, ValueOf<To>> && std::is_default_constructible_v<ValueOf<To>>;
  &from[0] == &to[0];
};

/// How many elements `to` starts after `from`, if the two share some of their first `count`; else `count`.
template <class From, class To>
HEDDLE_FUNCTION Index overlap(const From& from, const To& to, Index count) {
  if constexpr (MayOverlap<From, To>) {
    if (count < 2) return count;
    const auto address = [](const auto& it, Index i) { return reinterpret_cast<std::intptr_t>(&it[i]); };
    const Index step = address(from, 1) - address(from, 0), apart = address(to, 0) - address(from, 0);
    if (step != 0 && step == address(to, 1) - address(to, 0) && apart % step == 0 && apart / step < count &&
        -(apart / step) < count)
      return apart / step;
  }
  return count;
}

}  // namespace heddle::detail::standard
