// Launches that are planned once, and then submitted any number of times. The core header does not include this.
#pragma once

#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <heddle/parallel/dispatch.hpp>

namespace heddle::detail {

/// Every check was made, and all memory of a device was laid out, when this was planned. It holds copies of the label,
/// the policy, the functor and the results that are Views or reducers. A result that is a variable must outlive it.
template <class Space>
class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  /// Runs the launch on any instance of the device that it was planned for. It waits as a plain launch would. Two
  /// submissions share their working memory, so they must be on one instance, or have a fence between them.
  virtual void submit(const Space& space) = 0;
};

/// How a command holds a result.
template <class Result, class Plain = std::remove_cvref_t<Result>>
using HeldResult =
    std::conditional_t<is_view_v<Plain> || is_reducer_v<Plain> || IsJoinInto<Plain> || std::is_pointer_v<Plain>, Plain,
                       Result>;

template <LaunchKind Kind, class Policy, class Functor, class... Results>
class OwningCommand final : public Command<typename Policy::execution_space> {
  using Space = typename Policy::execution_space;
  static constexpr bool is_scan = Kind == LaunchKind::scan;
  static_assert(!is_scan || (is_range_policy<Policy> && sizeof...(Results) <= 1),
                "heddle: parallel_scan takes a RangePolicy, and at most one total");

  static auto checked_reduction(const Call& call, const Policy& policy, const Functor& functor, Results&... results) {
    PolicyAccess::check(policy, call);
    if constexpr (has_device && Backend<Space>::is_synchronous) (detail::check_result_space<Space>(call, results), ...);
    static_assert(detail::check_runs_on<Functor, Space>());
    if constexpr (Kind == LaunchKind::for_each) {
      static_assert(detail::check_for<Functor, LeadingArguments<Policy>>());
      return NoResult();
    } else {
      auto reduction = detail::reduction_for<is_scan, typename Policy::work_tag>(call, functor, results...);
      static_assert(detail::check_accumulation<is_scan, Functor, LeadingArguments<Policy>, decltype(reduction)>());
      return reduction;
    }
  }
  using Reduction = decltype(OwningCommand::checked_reduction(
      {}, std::declval<const Policy&>(), std::declval<const Functor&>(), std::declval<Results&>()...));

 public:
  OwningCommand(const char* name, Label label, const Policy& policy, const Functor& functor, const Results&... results)
      : label_(label.data(), label.size()),
        call_{name, label_, HEDDLE_DETAIL_KERNEL_TYPE, (detail::is_variable(results) || ...)},
        policy_(policy),
        functor_(functor),
        results_(results...),
        planned_(
            call_, policy_, functor_,
            std::apply(
                [this](auto&... held) { return OwningCommand::checked_reduction(call_, policy_, functor_, held...); },
                results_)) {}

  void submit(const Space& space) override { HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((planned_.submit(space);)) }
  const auto& planned() const { return planned_; }

 private:
  std::string label_;
  Call call_;
  Policy policy_;
  Functor functor_;
  std::tuple<Results...> results_;
  typename Backend<Space>::template Command<Kind, Policy, Functor, Reduction> planned_;
};

// These take what parallel_for, parallel_reduce and parallel_scan take, and fail as those would.

template <class Policy, class Functor>
auto plan_for(Label label, const Policy& policy, const Functor& functor) {
  return std::make_unique<OwningCommand<LaunchKind::for_each, Policy, Functor>>("parallel_for", label, policy, functor);
}

template <class Policy, class Functor, class... Results>
auto plan_reduce(Label label, const Policy& policy, const Functor& functor, Results&&... results) {
  return std::make_unique<OwningCommand<LaunchKind::reduce, Policy, Functor, HeldResult<Results>...>>(
      "parallel_reduce", label, policy, functor, results...);
}

template <class Policy, class Functor, class... Total>
auto plan_scan(Label label, const Policy& policy, const Functor& functor, Total&&... total) {
  return std::make_unique<OwningCommand<LaunchKind::scan, Policy, Functor, HeldResult<Total>...>>(
      "parallel_scan", label, policy, functor, total...);
}

}  // namespace heddle::detail
