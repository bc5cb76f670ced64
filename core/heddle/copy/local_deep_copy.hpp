// Copies and fills made from inside a kernel, by one thread or by a team.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/error.hpp>
#include <heddle/parallel/nested.hpp>
#include <heddle/view/view.hpp>

namespace heddle {
namespace detail {

/// The k-th element, counted with the first index running fastest if Left, and else the last.
template <bool Left, class V>
HEDDLE_FORCEINLINE_FUNCTION auto& nth_element_of(const V& view, std::size_t k) {
  std::size_t offset = 0;
  for (std::size_t step = 0; step != V::rank(); ++step) {
    const std::size_t r = Left ? step : V::rank() - 1 - step;
    const bool slowest = step + 1 == V::rank();
    offset += (slowest ? k : k % view.extent(r)) * view.stride(r);
    k /= view.extent(r);
  }
  return view.data()[offset];
}

/// `From` is a View or a value. for_each(count, body) calls body(k) once for each k below count.
template <class To, class From, class ForEach>
HEDDLE_FORCEINLINE_FUNCTION void copy_locally(const To& to, const From& from, const ForEach& for_each) {
  constexpr bool left = std::is_same_v<typename To::array_layout, LayoutLeft>;
  constexpr bool fills = std::is_same_v<From, typename To::value_type>;
  bool flat = to.span_is_contiguous();
  if constexpr (!fills) {
    static_assert(To::rank() == From::rank(), "heddle: local_deep_copy needs Views of the same rank");
    for (std::size_t r = 0; r != To::rank(); ++r) {
      if (to.extent(r) != from.extent(r)) {
        fail({"local_deep_copy from ", from.impl_label(), " to ", to.impl_label(), ": the extents ", from.extent(r),
              " and ", to.extent(r), " of dimension ", r, " differ"});
      }
      flat = flat && to.stride(r) == from.stride(r);
    }
    if (!from.is_allocated()) return;
  }
  if (!to.is_allocated()) return;
  for_each(to.size(), [&](std::size_t k) {
    auto& element = flat ? to.data()[k] : detail::nth_element_of<left>(to, k);
    if constexpr (fills)
      element = from;
    else
      element = flat ? from.data()[k] : detail::nth_element_of<left>(from, k);
  });
}

struct OnThisThread {
  template <class Body>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(std::size_t count, const Body& body) const {
    for (std::size_t k = 0; k < count; ++k) body(k);
  }
};

template <class Member>
struct OnTeam {
  template <class Body>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(std::size_t count, const Body& body) const {
    team.team_barrier();
    heddle::parallel_for(heddle::TeamVectorRange(team, count), body);
    team.team_barrier();
  }
  const Member& team;
};

}  // namespace detail

namespace Experimental {

/// deep_copy on the calling thread. The two Views must not overlap, which is not checked.
template <class ToData, class... To, class FromData, class... From>
HEDDLE_FUNCTION void local_deep_copy(const View<ToData, To...>& to, const View<FromData, From...>& from) {
  detail::copy_locally(to, from, detail::OnThisThread());
}
template <class Data, class... Properties>
HEDDLE_FUNCTION void local_deep_copy(const View<Data, Properties...>& to,
                                     typename ViewTraits<Data, Properties...>::const_value_type& value) {
  detail::copy_locally(to, value, detail::OnThisThread());
}

/// The same, shared by a team whose members all call it. It begins and ends with a barrier.
template <class Member, class ToData, class... To, class FromData, class... From>
HEDDLE_FUNCTION void local_deep_copy(const Member& team, const View<ToData, To...>& to,
                                     const View<FromData, From...>& from) {
  detail::copy_locally(to, from, detail::OnTeam<Member>{team});
}
template <class Member, class Data, class... Properties>
HEDDLE_FUNCTION void local_deep_copy(const Member& team, const View<Data, Properties...>& to,
                                     typename ViewTraits<Data, Properties...>::const_value_type& value) {
  detail::copy_locally(to, value, detail::OnTeam<Member>{team});
}

}  // namespace Experimental
}  // namespace heddle
