// The launch behind a graph's kernel node: it is planned once, and then submitted any number of times.
#pragma once

#include <string>
#include <tuple>
#include <utility>

#include <heddle/parallel/dispatch.hpp>

namespace heddle::detail {

/// A planned launch with its types erased. Planning makes every check, and lays out a device's working memory.
template <class Space>
class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  /// Runs the launch on any instance of a host space. A device's graph holds the planned kernel as a node instead.
  virtual void submit(const Space& space) = 0;
};

/// Holds copies of the label, the policy, the functor and the results, to which the back end's command refers.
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

  void submit([[maybe_unused]] const Space& space) override {
    if constexpr (Backend<Space>::is_synchronous) {
      HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((planned_.submit(space);))
    }
  }
  const auto& planned() const { return planned_; }

 private:
  std::string label_;
  Call call_;
  Policy policy_;
  Functor functor_;
  std::tuple<Results...> results_;
  typename Backend<Space>::template Command<Kind, Policy, Functor, Reduction> planned_;
};

}  // namespace heddle::detail
