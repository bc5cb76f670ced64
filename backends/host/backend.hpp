// The Backend that Serial and OpenMP share: it plans a launch into a command, and submits that to a driver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include <heddle/backends/host/drivers/copy.hpp>
#include <heddle/backends/host/kernels/kernels.hpp>
#include <heddle/backends/host/kernels/nested.hpp>
#include <heddle/backends/host/memory/scratch.hpp>
#include <heddle/backends/host/space.hpp>
#include <heddle/backends/host/teams/tokens.hpp>
#include <heddle/backends/host/walkers/box.hpp>
#include <heddle/backends/host/walkers/league.hpp>
#include <heddle/backends/host/walkers/range.hpp>
#include <heddle/base/worker.hpp>

namespace heddle::detail::host {

/// Copies the functor so that its Views borrow their memory and count no reference. Sets `launch.always_forks` if the
/// functor holds a KeepsPlace.
template <class Functor>
#ifndef HEDDLE_DETAIL_WATCHED
[[gnu::flatten]]
#endif
inline Functor*
copy_borrowing(void* place, const Functor& original, Launch& launch) {
  struct Borrowing {
    HEDDLE_DETAIL_INLINE explicit Borrowing(bool& kept) : keeps_place(kept) {
      running_worker().borrows = true;
      running_worker().keeps_place = false;
    }
    HEDDLE_DETAIL_INLINE ~Borrowing() {
      keeps_place = running_worker().keeps_place;
      running_worker().borrows = false;
      running_worker().keeps_place = outer;
    }
    bool& keeps_place;
    bool outer = running_worker().keeps_place;
  } const borrowing(launch.always_forks);
  return ::new (place) Functor(original);
}

/// Room for a functor: on the stack, unless it is large.
template <class Functor, bool = sizeof(Functor) <= 4096>
struct FunctorRoom {
  HEDDLE_DETAIL_INLINE void* data() { return bytes; }
  alignas(Functor) char bytes[sizeof(Functor)];
};
template <class Functor>
struct FunctorRoom<Functor, false> : Scratch {
  FunctorRoom() : Scratch(sizeof(Functor), alignof(Functor)) {}
};

/// The one copy of a functor that every thread runs. So a `mutable` member is one object, and the user's functor is
/// left as it was. That functor keeps its Views alive, so the Views in the copy only borrow. Copies of those, such as
/// subviews, then count no reference either.
template <class Functor, bool = std::is_copy_constructible_v<Functor>>
struct LaunchFunctor {
  HEDDLE_DETAIL_INLINE LaunchFunctor(const Functor& original, Launch& launch)
      : functor(host::copy_borrowing(room.data(), original, launch)) {}
  HEDDLE_DETAIL_INLINE ~LaunchFunctor() { functor->~Functor(); }
  FunctorRoom<Functor> room;
  const Functor* functor;
};
/// A functor that cannot be copied is run in place. Only copying would reveal a KeepsPlace in it, so its launches
/// always fork.
template <class Functor>
struct LaunchFunctor<Functor, false> {
  HEDDLE_DETAIL_INLINE LaunchFunctor(const Functor& original, Launch& launch) : functor(__builtin_addressof(original)) {
    launch.always_forks = true;
  }
  const Functor* functor;
};

/// A planned launch: the policy as a walker and a count of iterations, and the functor as a piece function. The threads
/// are chosen at each submission, since timing has a say in that. space/backend.hpp has the contract.
template <LaunchKind Kind, class Policy, class Functor, class Reduction>
class HostCommand {
  /// What the functor takes after its indices.
  using After =
      Concat<typename Reduction::Arguments, std::conditional_t<Kind == LaunchKind::scan, TypeList<bool>, TypeList<>>>;
  using Walker = decltype(make_walker<After>(std::declval<const Policy&>(), std::declval<const Functor&>(),
                                             std::declval<Launch&>()));

 public:
  HEDDLE_DETAIL_INLINE HostCommand(const Call& call, const Policy& policy, const Functor& functor,
                                   const Reduction& reduction)
      : launch_{.call = call,
                .instance = &policy.space().impl_instance(),
                .size = 0,
                .chunk = static_cast<std::uint64_t>(PolicyAccess::chunk(policy)),
                .dynamic = std::is_same_v<typename Policy::schedule_type::type, Dynamic>},
        walker_(make_walker<After>(policy, functor, launch_)),
        copy_(functor, launch_),
        reduction_(reduction) {
    if constexpr (requires { walker_.teams; }) launch_.team = &walker_.shape;
    if constexpr (requires { launch_.box = &walker_.shape; }) launch_.box = &walker_.shape;
    if constexpr (requires { requires std::is_same_v<decltype(reduction.owner), const Functor*>; }) {
      if (reduction.owner == __builtin_addressof(functor)) reduction_.owner = copy_.functor;
    }
  }
  HostCommand(const HostCommand&) = delete;
  HostCommand& operator=(const HostCommand&) = delete;

  /// On the policy's instance.
  HEDDLE_DETAIL_INLINE void submit() const { drive(launch_); }
  void submit(const typename Policy::execution_space& space) const {
    Launch moved = launch_;
    moved.instance = &space.impl_instance();
    drive(moved);
  }

 private:
  HEDDLE_DETAIL_INLINE Kernel kernel(PieceFunction run) const { return {run, copy_.functor, &walker_}; }

  HEDDLE_DETAIL_INLINE void drive(const Launch& launch) const {
    if constexpr (Kind == LaunchKind::for_each) {
      constexpr PieceFunction run = run_piece<ForLoop, Walker, Functor>;
      host::drive_for(launch, kernel(run), history_of<run>);
    } else if constexpr (Kind == LaunchKind::reduce) {
      constexpr PieceFunction run = run_piece<LeafLoop<Pass::reduce, Reduction>, Walker, Functor>;
      host::drive_reduce(launch, kernel(run), history_of<run>, ValuesOf<Reduction>::describe(reduction_));
    } else {
      using Slot = ValuesOf<Reduction>;
      constexpr bool in_order = scans_in_order<Reduction>;
      constexpr PieceFunction run =
          run_piece<LeafLoop<in_order ? Pass::scan_either : Pass::scan_final, Reduction>, Walker, Functor>;
      ScanOperations operations{nullptr, Slot::assign, Slot::chain};
      if constexpr (!in_order) operations.sum = run_piece<LeafLoop<Pass::scan_sum, Reduction>, Walker, Functor>;
      host::drive_scan(launch, kernel(run), history_of<run>, Slot::describe(reduction_), operations);
    }
  }

  Launch launch_;
  Walker walker_;
  LaunchFunctor<Functor> copy_;
  Reduction reduction_;
};

template <class Space>
struct HostBackend {
  using Member = HostMember<Space>;
  using Tokens = HostTokens;
  template <LaunchKind Kind, class Policy, class Functor, class Reduction>
  using Command = HostCommand<Kind, Policy, Functor, Reduction>;
  static constexpr bool is_synchronous = true;
  static constexpr TeamLimits team_limits = host::team_limits;

  template <class Policy, class Functor>
  HEDDLE_DETAIL_INLINE static void for_each(const Call& call, const Policy& policy, const Functor& functor) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS(
        (Command<LaunchKind::for_each, Policy, Functor, NoResult>(call, policy, functor, {}).submit();))
  }
  template <class Policy, class Functor, class Reduction>
  HEDDLE_DETAIL_INLINE static void reduce(const Call& call, const Policy& policy, const Functor& functor,
                                          const Reduction& reduction) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS(
        (Command<LaunchKind::reduce, Policy, Functor, Reduction>(call, policy, functor, reduction).submit();))
  }
  template <class Policy, class Functor, class Reduction>
  HEDDLE_DETAIL_INLINE static void scan(const Call& call, const Policy& policy, const Functor& functor,
                                        const Reduction& reduction) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS(
        (Command<LaunchKind::scan, Policy, Functor, Reduction>(call, policy, functor, reduction).submit();))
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
