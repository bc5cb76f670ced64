// The Backend that Cuda and Check share: it pairs a policy's walker with a pattern's kernel.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/backends/gpu/graph.hpp>
#include <heddle/backends/gpu/kernels/copy.hpp>
#include <heddle/backends/gpu/kernels/for.hpp>
#include <heddle/backends/gpu/kernels/nested.hpp>
#include <heddle/backends/gpu/kernels/reduce.hpp>
#include <heddle/backends/gpu/kernels/scan.hpp>
#include <heddle/backends/gpu/space.hpp>
#include <heddle/backends/gpu/teams/tokens.hpp>
#include <heddle/backends/gpu/walkers/box.hpp>
#include <heddle/backends/gpu/walkers/league.hpp>
#include <heddle/backends/gpu/walkers/range.hpp>
#include <heddle/reduce/make_reduction.hpp>

namespace heddle::detail::gpu {

/// The body of a kernel whose own body and functor are in device memory.
template <class Body, class Functor>
struct Indirect {
  HEDDLE_FORCEINLINE_FUNCTION void operator()(const Addresses& at) const {
    (*static_cast<const Body*>(at.body))(*static_cast<const Functor*>(at.functor));
  }
};

/// An empty kernel, which stands in for one that is not known when a team size is asked for.
struct Idle {
  HEDDLE_FUNCTION void operator()(const Idle& /*functor*/) const {}
};

/// The kernel that runs a body on a functor. Value is what it reduces, if anything.
template <class Bounds, class Body, class Functor, class Value = void>
GpuKernel kernel_for() {
  GpuKernel kernel{};
  if constexpr (sizeof(Body) + sizeof(Functor) > most_parameter_bytes) {
    kernel = simt::kernel_of<Bounds, Indirect<Body, Functor>, Addresses>();
    kernel.body = simt::measured<Body>();
    kernel.functor = simt::measured<Functor>();
  } else {
    kernel = simt::kernel_of<Bounds, Body, Functor>();
  }
  if constexpr (std::is_class_v<Value>)
    kernel.value = simt::measured<Value>();
  else if constexpr (requires { typename Functor::impl_element_type; })
    kernel.value = simt::measured<typename Functor::impl_element_type>();
  return kernel;
}

/// A launch for `make_walker` to describe.
template <class Policy>
GpuLaunch blank_launch(const Call& call, const Policy& policy) {
  return {.call = call,
          .instance = policy.space().impl_instance(),
          .kernel = {nullptr, nullptr, Policy::launch_bounds::maxTperB}};
}

/// A kernel's body, and its description for the drivers, who complete the body when they plan.
template <LaunchKind Kind, class Policy, class Functor, class Reduction>
struct TypedLaunch {
  /// What the functor takes after its indices.
  using After =
      Concat<typename Reduction::Arguments, std::conditional_t<Kind == LaunchKind::scan, TypeList<bool>, TypeList<>>>;
  using Walker = decltype(make_walker<After>(std::declval<const Policy&>(), std::declval<const Functor&>(),
                                             std::declval<GpuLaunch&>()));
  using Body = std::conditional_t<Kind == LaunchKind::for_each, ForBody<Walker>,
                                  std::conditional_t<Kind == LaunchKind::reduce, ReduceBody<Walker, Reduction, Functor>,
                                                     ScanBody<Walker, Reduction, Functor>>>;

  TypedLaunch(const Call& call, const Policy& policy, const Functor& functor, const Reduction& given)
      : launch(gpu::blank_launch(call, policy)),
        reduction(given),
        body(TypedLaunch::make_body(make_walker<After>(policy, functor, launch), functor)) {
    using Bounds = typename Policy::launch_bounds;
    launch.arguments = {{&body, sizeof(Body)}, {__builtin_addressof(functor), sizeof(Functor)}};
    if constexpr (WalksTeams<Walker>) launch.shape = &body.walker.shape;
    if constexpr (Kind == LaunchKind::for_each) {
      launch.kernel = gpu::kernel_for<Bounds, Body, Functor>();
    } else {
      launch.kernel = gpu::kernel_for<Bounds, Body, Functor, typename Reduction::value_type>();
      values = gpu::describe_values(reduction, sizeof(typename Body::T));
      launch.values = &values;
    }
    if constexpr (Kind == LaunchKind::reduce) launch.reduce = &body.plan;
    if constexpr (Kind == LaunchKind::scan) {
      gpu::require_single_value(call, reduction);
      values.count = 1;
      launch.scan = &body.plan;
    }
  }
  TypedLaunch(const TypedLaunch&) = delete;
  TypedLaunch& operator=(const TypedLaunch&) = delete;

  Body make_body(const Walker& walker, [[maybe_unused]] const Functor& functor) const {
    if constexpr (Kind == LaunchKind::for_each)
      return {walker, launch.size};
    else
      return {walker, Carried<Reduction, Functor>(reduction, functor)};
  }

  GpuLaunch launch;
  Reduction reduction;
  Body body;
  GpuValues values = {};
};

/// space/backend.hpp has the contract.
template <LaunchKind Kind, class Policy, class Functor, class Reduction>
class GpuCommand {
 public:
  GpuCommand(const Call& call, const Policy& policy, const Functor& functor, const Reduction& reduction)
      : typed_(call, policy, functor, reduction), plan_(typed_.launch) {}

  const KeptPlan& plan() const { return plan_; }

 private:
  TypedLaunch<Kind, Policy, Functor, Reduction> typed_;
  KeptPlan plan_;
};

template <class Space>
struct GpuBackend {
  using Member = GpuMember<Space>;
  using Tokens = GpuTokens<typename Space::memory_space>;
  template <LaunchKind Kind, class Policy, class Functor, class Reduction>
  using Command = GpuCommand<Kind, Policy, Functor, Reduction>;
  using Graph = GpuGraph<Space>;
  static constexpr bool is_synchronous = false;
  static constexpr const TeamLimits& team_limits = gpu::team_limits;

  template <class Policy, class Functor>
  static void for_each(const Call& call, const Policy& policy, const Functor& functor) {
    gpu::launch_once(TypedLaunch<LaunchKind::for_each, Policy, Functor, NoResult>(call, policy, functor, {}).launch);
  }
  template <class Policy, class Functor, class Reduction>
  static void reduce(const Call& call, const Policy& policy, const Functor& functor, const Reduction& reduction) {
    gpu::launch_once(
        TypedLaunch<LaunchKind::reduce, Policy, Functor, Reduction>(call, policy, functor, reduction).launch);
  }
  template <class Policy, class Functor, class Reduction>
  static void scan(const Call& call, const Policy& policy, const Functor& functor, const Reduction& reduction) {
    gpu::launch_once(
        TypedLaunch<LaunchKind::scan, Policy, Functor, Reduction>(call, policy, functor, reduction).launch);
  }

  static void zero(const Call& call, const Space& space, void* data, std::size_t bytes, bool /*untouched*/) {
    gpu::drive_zero(call, space.impl_instance(), data, bytes);
  }

  static void transfer(const Call& call, const Space& space, void* to, const void* from, std::size_t bytes) {
    gpu::drive_transfer(call, space.impl_instance(), to, from, bytes);
  }

  template <class To, class From>
  static void copy(const Call& call, const Space& space, To* to, const From* from, const CopyPlan& plan) {
    if (plan.size == 0) return;
    if constexpr (std::is_same_v<To, From> && std::is_trivially_copyable_v<To>) {
      using Raw = RawElement<To>;
      if (is_one_run(plan)) return transfer(call, space, to, from, plan.size * sizeof(To));
      copy_by_kernel(call, space, reinterpret_cast<Raw*>(to), reinterpret_cast<const Raw*>(from), plan);
    } else {
      copy_by_kernel(call, space, to, from, plan);
    }
  }

  template <class T>
  static void fill(const Call& call, const Space& space, T* to, const T& value, const CopyPlan& plan) {
    if (plan.size == 0) return;
    if constexpr (std::is_trivially_copyable_v<T>) {
      using Raw = RawElement<T>;
      const Raw raw = reinterpret_cast<const Raw&>(value), nothing = {};
      const bool is_dense = plan.dimension[0].extent == plan.size && plan.dimension[0].to == 1;
      if (is_dense && __builtin_memcmp(&raw, &nothing, sizeof(T)) == 0)
        return gpu::drive_zero(call, space.impl_instance(), to, plan.size * sizeof(T));
      fill_by_kernel(call, space, FillElements<Raw>{reinterpret_cast<Raw*>(to), raw, plan});
    } else {
      fill_by_kernel(call, space, FillElements<T>{to, value, plan});
    }
  }

  static Space instance_for(const Call& call, const void* data) {
    return handle_of(gpu::instance_for(call, nullptr, data));
  }

  /// Streams share the whole device, so the weights mean nothing.
  static void partition(const Space& space, const double* /*weights*/, Space* parts, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) parts[i] = Space::impl_adopt(gpu::make_instance(space.impl_instance()));
  }

  static int most_shared_scratch() { return gpu::most_shared_scratch(); }
  template <class... Args>
  static int team_size_max(const Args&... args) {
    return team_size(false, args...);
  }
  template <class... Args>
  static int team_size_recommended(const Args&... args) {
    return team_size(true, args...);
  }

 private:
  static Space handle_of(GpuInstance* instance) {
    if (instance != nullptr) gpu::retain(instance);
    return Space::impl_adopt(instance);
  }

  template <class Functor>
  static void for_plan(const Call& call, GpuInstance* instance, const Functor& functor) {
    for_each(call, RangePolicy<Space, IndexType<std::size_t>>(handle_of(instance), 0, functor.plan.size), functor);
  }

  template <class To, class From>
  static void copy_by_kernel(const Call& call, const Space& space, To* to, const From* from, const CopyPlan& plan) {
    const StridedSource source = {from, &plan, sizeof(From), alignof(From), &Space::memory_space::resource()};
    gpu::where_memory_is(call, space.impl_instance(), to, source, [&](GpuInstance* runner, const void* elements) {
      for_plan(call, runner, CopyElements<To, From>{to, static_cast<const From*>(elements), plan});
    });
  }

  template <class T>
  static void fill_by_kernel(const Call& call, const Space& space, const FillElements<T>& functor) {
    gpu::where_memory_is(call, space.impl_instance(), functor.to, {},
                         [&](GpuInstance* runner, const void* /*elements*/) { for_plan(call, runner, functor); });
  }

  /// The Reduction that a functor, with a reducer or without, is likely to be launched with.
  template <class Tag, class Functor, class Pattern>
  static auto likely_reduction(const Functor& functor, const Pattern& /*tag*/) {
    using T = std::remove_pointer_t<decltype(Accumulator<false, Tag>::template find<Functor>())>;
    if constexpr (std::is_void_v<T>)
      return NoReduction{};
    else
      return detail::reduce_by_members<Tag, false, DeclaresArray<Functor>>({}, functor, Destination<T>{nullptr});
  }
  template <class Tag, class Functor, class Reducer, class Pattern>
  static auto likely_reduction(const Functor& functor, const Reducer& reducer, const Pattern& /*tag*/) {
    return detail::make_reduction<Tag, false>({}, functor, reducer);
  }

  template <class Policy, class Functor, class... Pattern>
  static int team_size(bool recommended, const Policy& policy, const Functor& functor, const Pattern&... pattern) {
    GpuLaunch launch = gpu::blank_launch({"asking for", "a team size"}, policy);
    using Walker = decltype(make_walker<TypeList<>>(policy, functor, launch));
    using Bounds = typename Policy::launch_bounds;
    gpu::make_walker<TypeList<>>(policy, functor, launch);
    if constexpr ((std::is_same_v<Pattern, ParallelForTag> || ...)) {
      launch.kernel = gpu::kernel_for<Bounds, ForBody<Walker>, Functor>();
    } else {
      using Reduction = decltype(likely_reduction<typename Policy::work_tag>(functor, pattern...));
      if constexpr (std::is_same_v<Reduction, NoReduction>) {
        // The kernel is not known, but one with the most registers that a thread can have still runs 256.
        launch.kernel = simt::kernel_of<std::conditional_t<Bounds::is_set, Bounds, LaunchBounds<256>>, Idle, Idle>();
      } else {
        launch.kernel =
            gpu::kernel_for<Bounds, ReduceBody<Walker, Reduction, Functor>, Functor, typename Reduction::value_type>();
      }
    }
    return gpu::team_size_for(launch, recommended);
  }
};

template <class Space>
using Backend = GpuBackend<Space>;

}  // namespace heddle::detail::gpu
