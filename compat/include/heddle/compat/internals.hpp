// The names of Kokkos::Impl that programs use.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/compat/memory_spaces.hpp>
#include <heddle/compat/view_parts.hpp>
#include <heddle/core.hpp>

namespace heddle::Impl {

/// Throws a `std::runtime_error` that holds the message.
[[noreturn]] inline void throw_runtime_exception(detail::Label message) {
  detail::fail_by_throwing({detail::Text(message).label().data()});
}
/// Prints the message and aborts. Only for the host.
[[noreturn]] inline void host_abort(const char* message) { detail::abort_on_host(message); }

using std::remove_cvref, std::remove_cvref_t, std::type_identity, std::type_identity_t;

/// Allocations start at a multiple of this many bytes.
inline constexpr unsigned MEMORY_ALIGNMENT = 64;
HEDDLE_FUNCTION constexpr bool is_integral_power_of_two(std::size_t n) { return heddle::has_single_bit(n); }

using detail::PerTeamValue;
using detail::PerThreadValue;
#if defined(HEDDLE_ENABLE_CUDA) || defined(HEDDLE_CHECK_AS_CUDA)
using detail::cuda::ManageStream;
using CudaTeamMember = TeamPolicy<Cuda>::member_type;
#endif

/// What `TeamThreadRange` returns. Programs name this and the next four to overload a function for each level of a
/// team.
template <class Index, class Member>
using TeamThreadRangeBoundariesStruct = detail::ThreadsRange<Index, Member>;
/// What `ThreadVectorRange` returns.
template <class Index, class Member>
using ThreadVectorRangeBoundariesStruct = detail::LanesRange<Index, Member>;
/// What `TeamVectorRange` returns.
template <class Index, class Member>
using TeamVectorRangeBoundariesStruct = detail::TeamRange<Index, Member>;
/// What `PerTeam(member)` returns.
template <class Member>
using ThreadSingleStruct = detail::Single<detail::Sharers::threads, Member>;
/// What `PerThread(member)` returns.
template <class Member>
using VectorSingleStruct = detail::Single<detail::Sharers::lanes, Member>;

using heddle::ALL_t;
/// The type of `WithoutInitializing`.
using WithoutInitializing_t = detail::AllocFlag<detail::no_initialization>;
/// The type of `AllowPadding`.
using AllowPadding_t = detail::AllocFlag<detail::padding>;
/// What `view_alloc` returns. Let the arguments be deduced: they are not the types that `view_alloc` was given.
template <class... Parts>
using ViewCtorProp = detail::exposed::GatheredOptions<Parts...>;

/// Its `Space` is where the host mirror of a View in `S` lives.
template <class S>
struct HostMirror {
  using Space = detail::HostSideOf<S>;
};

/// The order of an MDRangePolicy that suits a layout.
template <class Layout>
struct layout_iterate_type_selector {
  static constexpr Iterate outer_iteration_pattern = std::is_same_v<Layout, LayoutLeft>    ? Iterate::Left
                                                     : std::is_same_v<Layout, LayoutRight> ? Iterate::Right
                                                                                           : Iterate::Default;
  static constexpr Iterate inner_iteration_pattern = outer_iteration_pattern;
};

}  // namespace heddle::Impl

namespace heddle {
using Impl::layout_iterate_type_selector;
}
