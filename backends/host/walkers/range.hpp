// The plain loop over a row of iterations, and the walker of a RangePolicy.
#pragma once

#include <cstdint>
#include <type_traits>

#include <heddle/backends/host/launch.hpp>
#include <heddle/policy/range_policy.hpp>
#include <heddle/policy/signature.hpp>

#if defined(__clang__) && !defined(__NVCC__)
#define HEDDLE_DETAIL_NO_UNROLL _Pragma("nounroll")
#else
#define HEDDLE_DETAIL_NO_UNROLL
#endif

namespace heddle::detail::host {

/// The `at` of a row whose k-th iteration has the index start + k. A Flat one is a run of a RangePolicy.
template <class Counter, class Body, bool Flat>
struct Indexed {
  static constexpr bool flat = Flat;
  template <class... More>
  HEDDLE_DETAIL_INLINE void operator()(Counter k, More&... more) const {
    body(static_cast<Counter>(start + k), more...);
  }
  Counter start;
  const Body& body;
};

template <bool Flat = false, class Counter, class Body>
HEDDLE_DETAIL_INLINE inline Indexed<Counter, Body, Flat> indexed_from(Counter start, const Body& body) {
  return {start, body};
}

/// Calls visit(at, k) for each iteration of a row.
template <class Counter, class At, class Visit>
HEDDLE_DETAIL_INLINE inline void visit_row(Counter count, const At& at, const Visit& visit) {
  for (Counter k = 0; k < count; ++k) visit(at, k);
}
#ifdef __clang__
/// This counts in the index itself. Given start + k, Clang unrolls less, and does not vectorise a stencil. The index
/// stops at the last, since the next may not fit. GCC vectorises fewer loops of this form.
template <class Counter, class Body, bool Flat, class Visit>
HEDDLE_DETAIL_INLINE inline void visit_row(Counter count, const Indexed<Counter, Body, Flat>& at, const Visit& visit) {
  if (count <= 0) return;
  for (Counter index = at.start, last = index + (count - 1);; ++index) {
    visit(at.body, index);
    if (index == last) break;
  }
}
#endif

/// A row of a parallel_for.
struct PlainRow {
  template <class Counter, class At>
  HEDDLE_DETAIL_INLINE void operator()(Counter count, const At& row) const {
    host::visit_row(count, row, [](const auto& at, Counter k) HEDDLE_DETAIL_INLINE { at(k); });
  }
};

/// The type that a loop counts in. It is int where that can hold every index, since a compiler cannot vectorise a
/// functor that narrows a 64-bit counter. The functor is still given the policy's index type.
template <class Index, bool FunctorTakesInt>
using CounterFor = std::conditional_t<FunctorTakesInt || sizeof(Index) < sizeof(int) || std::is_same_v<Index, int>, int,
                                      std::conditional_t<std::is_signed_v<Index>, std::int64_t, std::uint64_t>>;

/// invoke_tagged, with a counter for one of the indices. The function that calls the functor must widen it itself:
/// Clang optimises that function before its callers, and would forget there that `i + 1` cannot wrap.
template <class Tag, class Index, class... Before>
struct Counted {
  template <class Functor, class Counter, class... After>
  HEDDLE_DETAIL_INLINE static void invoke(const Functor& functor, Before... before, Counter i, After&&... after) {
    auto index = static_cast<Index>(i);
    if constexpr (std::is_void_v<Tag>) {
      functor(before..., index, after...);
    } else {
      Tag tag{};
      functor(tag, before..., index, after...);
    }
  }
};

template <class Tag, class Index, class Counter>
struct RangeWalker {
  static constexpr bool vectorises = true;

  template <class Functor, class Row>
  HEDDLE_DETAIL_INLINE void walk(const Functor& functor, std::uint64_t first, std::uint64_t last,
                                 const MemberState* /*member*/, const Row& row) const {
    const auto start = static_cast<Counter>(begin + first);
    row(static_cast<Counter>(last - first),
        host::indexed_from<true>(start, [&](Counter i, auto&... more) HEDDLE_DETAIL_INLINE {
          Counted<Tag, Index>::invoke(functor, i, more...);
        }));
  }

  std::uint64_t begin;  ///< Modulo 2^64.
};

/// Describes the policy in `launch`, and gives its walker. After is what the functor takes after its indices.
template <class After, class Functor, class... Traits>
HEDDLE_DETAIL_INLINE inline auto make_walker(const RangePolicy<Traits...>& policy, const Functor& /*functor*/,
                                             Launch& launch) {
  using Tag = typename RangePolicy<Traits...>::work_tag;
  using Index = typename RangePolicy<Traits...>::index_type;
  constexpr bool narrows = takes_int<Functor, Tag, TypeList<Index>, After>;
  const Interval& range = PolicyAccess::domain(policy);
  if constexpr (narrows) range.check_int_functor(launch.call);
  launch.size = range.size();
  launch.flat = true;
  launch.grain = 16;  // Whole vectors, and whole cache lines of most arrays.
  using Passed = PassedIndex<Index, Functor, Tag, TypeList<Index>, After>;
  return RangeWalker<Tag, Passed, CounterFor<Index, narrows>>{range.begin.as()};
}

}  // namespace heddle::detail::host
