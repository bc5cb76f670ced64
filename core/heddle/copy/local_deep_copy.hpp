// Copies and fills made from inside a kernel, by one thread or by a team.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/error.hpp>
#include <heddle/copy/by_index.hpp>
#include <heddle/parallel/nested.hpp>
#include <heddle/view/view.hpp>

namespace heddle {
namespace detail {

/// `From` is a View or a value. for_each(count, body) calls body(k) once for each k below count.
template <class To, class From, class ForEach>
HEDDLE_FORCEINLINE_FUNCTION void copy_locally(const To& to, const From& from, const ForEach& for_each) {
  constexpr bool left = std::is_same_v<typename To::array_layout, LayoutLeft>;
  constexpr bool fills = std::is_same_v<From, typename To::value_type>;
  constexpr bool plain = [] {
    if constexpr (fills)
      return PlainView<typename To::traits>;
    else
      return PlainView<typename To::traits> && PlainView<typename From::traits>;
  }();
  [[maybe_unused]] bool flat = to.span_is_contiguous();
  if constexpr (!fills) {
    static_assert(To::rank() == From::rank(), "heddle: local_deep_copy needs Views of the same rank");
    for (std::size_t r = 0; r != To::rank(); ++r) {
      if (Number(to.extent(r)).as() != Number(from.extent(r)).as()) {
        fail({"local_deep_copy from ", from.impl_label(), " to ", to.impl_label(), ": the extents ", from.extent(r),
              " and ", to.extent(r), " of dimension ", r, " differ"});
      }
      if constexpr (plain) flat = flat && Number(to.stride(r)).as() == Number(from.stride(r)).as();
    }
    if (!from.is_allocated()) return;
  }
  if (!to.is_allocated()) return;
  for_each(to.size(), [&](std::size_t k) {
    if constexpr (plain) {
      if (flat) {
        if constexpr (fills)
          to.data()[k] = from;
        else
          to.data()[k] = from.data()[k];
        return;
      }
    }
    if constexpr (fills)
      detail::assign_through<From>(detail::nth_of_box<left>(to, to, k), from);
    else
      detail::assign_through<typename From::non_const_value_type>(detail::nth_of_box<left>(to, to, k),
                                                                  detail::nth_of_box<left>(from, to, k));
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

/// Inside a kernel: copies a View, or fills it with a value, on the calling thread. It is an error if the extents
/// differ. The two Views must not overlap, which is not checked.
template <class ToData, class... To, class FromData, class... From>
HEDDLE_FUNCTION void local_deep_copy(const View<ToData, To...>& to, const View<FromData, From...>& from) {
  detail::copy_locally(to, from, detail::OnThisThread());
}
template <class Data, class... Properties>
HEDDLE_FUNCTION void local_deep_copy(const View<Data, Properties...>& to,
                                     typename ViewTraits<Data, Properties...>::const_value_type& value) {
  detail::copy_locally(to, value, detail::OnThisThread());
}

/// The same, divided among a team, whose members must all call it. It begins and ends with a barrier.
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
