// The Backend that Serial and OpenMP share: it pairs a policy's walker with a pattern's driver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/backends/host/drivers/copy.hpp>
#include <heddle/backends/host/kernels/functor.hpp>
#include <heddle/backends/host/kernels/kernels.hpp>
#include <heddle/backends/host/kernels/nested.hpp>
#include <heddle/backends/host/space.hpp>
#include <heddle/backends/host/teams/tokens.hpp>
#include <heddle/backends/host/walkers/box.hpp>
#include <heddle/backends/host/walkers/league.hpp>
#include <heddle/backends/host/walkers/range.hpp>

namespace heddle::detail::host {

/// A policy, as the drivers and the kernel see it. After is what the functor takes after its indices.
template <class After, class Policy, class Functor>
struct Prepared {
  HEDDLE_DETAIL_INLINE Prepared(const Call& call, const Policy& policy, const Functor& functor)
      : launch{.call = call,
               .instance = policy.space().impl_instance(),
               .size = 0,
               .chunk = static_cast<std::uint64_t>(PolicyAccess::chunk(policy)),
               .dynamic = std::is_same_v<typename Policy::schedule_type::type, Dynamic>},
        walker(make_walker<After>(policy, functor, launch)),
        given(functor, launch) {
    if constexpr (requires { walker.teams; }) launch.team = &walker.shape;
  }

  Launch launch;
  using Walker = decltype(make_walker<After>(std::declval<const Policy&>(), std::declval<const Functor&>(), launch));
  Walker walker;
  LaunchFunctor<Functor> given;

  HEDDLE_DETAIL_INLINE Kernel kernel(PieceFunction run) const { return {run, given.functor, &walker}; }

  /// The reduction, with the launch's copy in place of a functor whose members it calls.
  template <class Reduction>
  HEDDLE_DETAIL_INLINE Reduction bound(Reduction reduction, [[maybe_unused]] const Functor& original) const {
    if constexpr (requires { requires std::is_same_v<decltype(reduction.owner), const Functor*>; }) {
      if (reduction.owner == __builtin_addressof(original)) reduction.owner = given.functor;
    }
    return reduction;
  }
};

template <class Policy, class Functor>
HEDDLE_DETAIL_INLINE inline void start_for(const Call& call, const Policy& policy, const Functor& functor) {
  const Prepared<TypeList<>, Policy, Functor> work(call, policy, functor);
  constexpr PieceFunction run = run_piece<ForLoop, typename decltype(work)::Walker, Functor>;
  host::drive_for(work.launch, work.kernel(run), history_of<run>);
}

template <class Policy, class Functor, class Reduction>
HEDDLE_DETAIL_INLINE inline void start_reduce(const Call& call, const Policy& policy, const Functor& functor,
                                              const Reduction& reduction) {
  const Prepared<typename Reduction::Arguments, Policy, Functor> work(call, policy, functor);
  constexpr PieceFunction run = run_piece<LeafLoop<Pass::reduce, Reduction>, typename decltype(work)::Walker, Functor>;
  const Reduction bound = work.bound(reduction, functor);
  host::drive_reduce(work.launch, work.kernel(run), history_of<run>, ValuesOf<Reduction>::describe(bound));
}

template <class Policy, class Functor, class Reduction>
HEDDLE_DETAIL_INLINE inline void start_scan(const Call& call, const Policy& policy, const Functor& functor,
                                            const Reduction& reduction) {
  using Slot = ValuesOf<Reduction>;
  const Prepared<Concat<typename Reduction::Arguments, TypeList<bool>>, Policy, Functor> work(call, policy, functor);
  using Walker = typename decltype(work)::Walker;
  constexpr bool in_order = scans_in_order<Reduction>;
  constexpr PieceFunction run =
      run_piece<LeafLoop<in_order ? Pass::scan_either : Pass::scan_final, Reduction>, Walker, Functor>;
  ScanOperations operations{nullptr, Slot::assign, Slot::chain};
  if constexpr (!in_order) operations.sum = run_piece<LeafLoop<Pass::scan_sum, Reduction>, Walker, Functor>;
  const Reduction bound = work.bound(reduction, functor);
  host::drive_scan(work.launch, work.kernel(run), history_of<run>, Slot::describe(bound), operations);
}

template <class Space>
struct HostBackend {
  using Member = HostMember<Space>;
  using Tokens = HostTokens;
  static constexpr bool is_synchronous = true;
  static constexpr TeamLimits team_limits = host::team_limits;

  template <class Policy, class Functor>
  HEDDLE_DETAIL_INLINE static void for_each(const Call& call, const Policy& policy, const Functor& functor) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((host::start_for(call, policy, functor);))
  }
  template <class Policy, class Functor, class Reduction>
  HEDDLE_DETAIL_INLINE static void reduce(const Call& call, const Policy& policy, const Functor& functor,
                                          const Reduction& reduction) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((host::start_reduce(call, policy, functor, reduction);))
  }
  template <class Policy, class Functor, class Reduction>
  HEDDLE_DETAIL_INLINE static void scan(const Call& call, const Policy& policy, const Functor& functor,
                                        const Reduction& reduction) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((host::start_scan(call, policy, functor, reduction);))
  }

  static void zero(const Call& call, const Space& space, void* data, std::size_t bytes, bool untouched) {
    host::drive_zero(call, space.impl_instance(), data, bytes, untouched);
  }

  template <class To, class From>
  static void copy(const Call& call, const Space& space, To* to, const From* from, const CopyPlan& plan) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS(
        (host::drive_copy(call, space.impl_instance(),
                          {to, sizeof(To), from, sizeof(From), host::tile_copier<To, From>()}, plan);))
  }

  template <class T>
  static void fill(const Call& call, const Space& space, T* to, const T& value, const CopyPlan& plan) {
    const T own = value;  // NOLINT(performance-unnecessary-copy-initialization): it may be one of the elements
    copy(call, space, to, &own, plan);
  }

  static void partition(const Space& space, const double* weights, Space* parts, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      parts[i] = Space::impl_with_threads(host::share_of_threads(space.impl_instance(), weights, count, i));
    }
  }

  template <class Policy, class... Rest>
  static int team_size_max(const Policy& policy, const Rest&... /*functor_and_pattern*/) {
    const int threads = policy.space().impl_thread_pool_size();
    return threads < team_limits.team_size ? threads : team_limits.team_size;
  }
  template <class Policy, class... Rest>
  static int team_size_recommended(const Policy& /*policy*/, const Rest&... /*functor_and_pattern*/) {
    return 1;
  }
};

template <class Space>
using Backend = HostBackend<Space>;

}  // namespace heddle::detail::host
