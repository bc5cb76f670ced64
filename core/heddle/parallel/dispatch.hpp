// `parallel_for`, `parallel_reduce` and `parallel_scan` on an execution space.
#pragma once

#include <type_traits>
#include <typeinfo>
#include <utility>

#include <heddle/memory/host_space.hpp>
#include <heddle/memory/reach.hpp>
#include <heddle/parallel/checks.hpp>
#include <heddle/policy/range_policy.hpp>
#include <heddle/reduce/make_reduction.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle {
namespace detail {

/// A policy, or a count of iterations.
template <class T>
concept Work = is_execution_policy_v<T> || NumberObject<T>;

/// A count runs in the functor's execution space, if it names one.
template <class Functor, class W>
HEDDLE_DETAIL_INLINE inline decltype(auto) policy_for(const W& work) {
  if constexpr (is_execution_policy_v<W>) {
    return static_cast<const typename W::execution_policy&>(work);
  } else if constexpr (requires { typename Functor::execution_space; }) {
    return RangePolicy<typename Functor::execution_space>(0, work);
  } else if constexpr (requires { typename Functor::device_type::execution_space; }) {
    return RangePolicy<typename Functor::device_type::execution_space>(0, work);
  } else {
    return Dependent<RangePolicy<>, W>(0, work);
  }
}

template <class Policy>
using LeadingArguments = Concat<TagList<typename Policy::work_tag>, PolicyAccess::arguments<Policy>>;

template <class Policy>
inline constexpr bool is_range_policy = false;
template <class... Traits>
inline constexpr bool is_range_policy<RangePolicy<Traits...>> = true;
template <class Policy>
inline constexpr bool is_work_graph_policy = false;

// The type by which tools name a kernel that has no label. It is a constant, so a launch pays only one store for it.
#ifdef __cpp_rtti
#define HEDDLE_DETAIL_KERNEL_TYPE &typeid(KernelType<Functor, Slash, typename Policy::work_tag>)
#else
#define HEDDLE_DETAIL_KERNEL_TYPE nullptr
#endif

template <class Policy, class Functor>
HEDDLE_DETAIL_INLINE inline void launch_for(const char* name, Label label, const Policy& policy,
                                            const Functor& functor) {
  if constexpr (detail::check_runs_on<Functor, typename Policy::execution_space>() &&
                detail::check_for<Functor, LeadingArguments<Policy>>()) {
    const Call call{name, label, HEDDLE_DETAIL_KERNEL_TYPE};
    PolicyAccess::check(policy, call);
    if constexpr (is_work_graph_policy<Policy>)
      policy.impl_launch(call, functor);
    else
      Backend<typename Policy::execution_space>::for_each(call, policy, functor);
  }
}

template <bool Scan, class Tag, class Functor, class... Results>
HEDDLE_FORCEINLINE_FUNCTION auto reduction_for(const Call& call, const Functor& functor, Results&&... results) {
  if constexpr (!detail::check_is_functor<Functor>())
    return NoReduction{};
  else if constexpr (sizeof...(Results) == 0)
    return detail::make_reduction_without_result<Tag, Scan>(call, functor);
  else
    return detail::make_reduction<Tag, Scan>(call, functor, std::forward<Results>(results)...);
}

/// Fails if a host space is given a result in device memory. The opposite is allowed: a device copies its result back.
template <class Space, class Result>
HEDDLE_DETAIL_INLINE inline void check_result_space([[maybe_unused]] const Call& call,
                                                    [[maybe_unused]] const Result& result) {
  if constexpr (IsJoinInto<Result>) {
    detail::check_result_space<Space>(call, result.result);
  } else if constexpr (is_reducer_v<Result>) {
    if constexpr (requires {
                    requires !Reaches<Space, decltype(result.view())>;
                    result.references_scalar();
                  }) {
      if (!result.references_scalar()) detail::check_result_space<Space>(call, result.view());
    }
  } else if constexpr (is_view_v<Result>) {
    if constexpr (!Reaches<Space, Result>) {
      fail({call.name, " ", label_of(call), ": the result ", result.impl_label(), " is in the ",
            Result::memory_space::name(), " memory space, which ", Space::name(), " cannot touch"});
    }
  }
}

/// Whether the result is a plain variable, or a reducer of one, and not a View.
template <class Result>
HEDDLE_DETAIL_INLINE inline bool is_variable([[maybe_unused]] const Result& result) {
  if constexpr (IsJoinInto<Result>)
    return detail::is_variable(result.result);
  else if constexpr (requires { result.references_scalar(); })
    return result.references_scalar();
  else
    return !is_view_v<Result>;
}

template <bool Scan, class Policy, class Functor, class... Results>
HEDDLE_DETAIL_INLINE inline void launch_accumulation(Label label, const Policy& policy, const Functor& functor,
                                                     Results&&... results) {
  using Engine = Backend<typename Policy::execution_space>;
  const Call call{Scan ? "parallel_scan" : "parallel_reduce", label, HEDDLE_DETAIL_KERNEL_TYPE,
                  (detail::is_variable(results) || ...)};
  auto reduction =
      detail::reduction_for<Scan, typename Policy::work_tag>(call, functor, std::forward<Results>(results)...);
  if constexpr (Scan && (!is_range_policy<Policy> || sizeof...(Results) > 1)) {
    static_assert(!Scan, "heddle: parallel_scan takes a count or a RangePolicy, and at most one total");
  } else if constexpr (is_work_graph_policy<Policy>) {
    static_assert(Scan, "heddle: a WorkGraphPolicy runs only with parallel_for");
  } else if constexpr (detail::check_runs_on<Functor, typename Policy::execution_space>() &&
                       detail::check_accumulation<Scan, Functor, LeadingArguments<Policy>, decltype(reduction)>()) {
    PolicyAccess::check(policy, call);
    if constexpr (has_device && Engine::is_synchronous)
      (detail::check_result_space<typename Policy::execution_space>(call, results), ...);
    if constexpr (Scan)
      Engine::scan(call, policy, functor, reduction);
    else
      Engine::reduce(call, policy, functor, reduction);
  }
}

}  // namespace detail

/// Calls `functor(indices...)` once for each iteration of a policy, or each index below a count, in no set order. The
/// label is optional. On a device it may return before the kernel ends. Throws `std::runtime_error` if the policy is
/// invalid; an exception from a host functor reaches the caller.
template <detail::Work Work, class Functor>
void parallel_for(detail::Label label, const Work& work, const Functor& functor) {
  detail::launch_for("parallel_for", label, detail::policy_for<Functor>(work), functor);
}
/// Runs only on the host. It is marked `HEDDLE_FUNCTION` so that one function template can serve a space and a team.
template <detail::Work Work, class Functor>
HEDDLE_FUNCTION void parallel_for(const Work& work, const Functor& functor) {
  HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((heddle::parallel_for(detail::Label(), work, functor);))
#ifdef HEDDLE_DETAIL_DEVICE_PASS
  heddle::abort("heddle: parallel_for on an execution space cannot be called inside a kernel on the device");
#endif
}
template <detail::PlainNumber Count, class Functor>
void parallel_for(detail::Label label, Count count, const Functor& functor) {
  detail::launch_for("parallel_for", label, detail::policy_for<Functor>(count), functor);
}
template <detail::PlainNumber Count, class Functor>
void parallel_for(Count count, const Functor& functor) {
  heddle::parallel_for(detail::Label(), count, functor);
}
/// Never compiles: it gives one clear error for an argument too many, in place of a list of candidates.
template <class Work, class Functor, class Surplus>
requires detail::Work<Work> || detail::PlainNumber<Work>
void parallel_for(detail::Label /*label*/, const Work& /*work*/, const Functor& /*functor*/,
                  const Surplus& /*surplus*/) {
  if constexpr (detail::check_is_functor<Functor>())
    static_assert(sizeof(Surplus) == 0,
                  "heddle: parallel_for takes nothing after its functor; for a result, use parallel_reduce");
}

/// Calls `functor(indices..., accumulators...)` for each iteration, and overwrites each result with its joined
/// accumulators. A result is a reducer, or else a variable, array or View, which is summed unless the functor has a
/// `join`. Waits unless every result is in a View. Throws `std::runtime_error` for an invalid policy or result.
template <detail::Work Work, class Functor, class... Results>
void parallel_reduce(detail::Label label, const Work& work, const Functor& functor, Results&&... results) {
  detail::launch_accumulation<false>(label, detail::policy_for<Functor>(work), functor,
                                     std::forward<Results>(results)...);
}
template <detail::Work Work, class Functor, class... Results>
void parallel_reduce(const Work& work, const Functor& functor, Results&&... results) {
  heddle::parallel_reduce(detail::Label(), work, functor, std::forward<Results>(results)...);
}
template <detail::PlainNumber Count, class Functor, class... Results>
void parallel_reduce(detail::Label label, Count count, const Functor& functor, Results&&... results) {
  detail::launch_accumulation<false>(label, detail::policy_for<Functor>(count), functor,
                                     std::forward<Results>(results)...);
}
template <detail::PlainNumber Count, class Functor, class... Results>
void parallel_reduce(Count count, const Functor& functor, Results&&... results) {
  heddle::parallel_reduce(detail::Label(), count, functor, std::forward<Results>(results)...);
}

/// A prefix scan over a `RangePolicy` or a count. Calls `functor(index, accumulator, final)` with `final` true exactly
/// once for each index, when the accumulator holds the join of all earlier indices; calls with `final` false may come
/// first. The optional `total` gets the join of all indices. Throws as `parallel_reduce` does.
template <detail::Work Work, class Functor, class... Total>
void parallel_scan(detail::Label label, const Work& work, const Functor& functor, Total&&... total) {
  detail::launch_accumulation<true>(label, detail::policy_for<Functor>(work), functor, std::forward<Total>(total)...);
}
template <detail::Work Work, class Functor, class... Total>
void parallel_scan(const Work& work, const Functor& functor, Total&&... total) {
  heddle::parallel_scan(detail::Label(), work, functor, std::forward<Total>(total)...);
}
template <detail::PlainNumber Count, class Functor, class... Total>
void parallel_scan(detail::Label label, Count count, const Functor& functor, Total&&... total) {
  detail::launch_accumulation<true>(label, detail::policy_for<Functor>(count), functor, std::forward<Total>(total)...);
}
template <detail::PlainNumber Count, class Functor, class... Total>
void parallel_scan(Count count, const Functor& functor, Total&&... total) {
  heddle::parallel_scan(detail::Label(), count, functor, std::forward<Total>(total)...);
}

}  // namespace heddle
