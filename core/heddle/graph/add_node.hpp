// Adding each kind of node to a graph.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <heddle/base/function_ref.hpp>
#include <heddle/graph/command.hpp>
#include <heddle/graph/properties.hpp>
#include <heddle/graph/state.hpp>
#include <heddle/policy/md_range_policy.hpp>
#include <heddle/policy/team_policy.hpp>

namespace heddle::detail {

/// A count runs in the graph's execution space.
template <class Space, class W>
auto node_policy(const W& work) {
  if constexpr (is_execution_policy_v<W>)
    return static_cast<const typename W::execution_policy&>(work);
  else
    return RangePolicy<Space>(0, work);
}

/// Whether it is enough to check the policy when its node is added. Other policies, such as the cells of a sparse grid,
/// depend on state that can change, and are checked at each submission too.
template <class Policy>
inline constexpr bool is_checked_once = is_range_policy<Policy>;
template <class... Traits>
inline constexpr bool is_checked_once<MDRangePolicy<Traits...>> = true;
template <class... Traits>
inline constexpr bool is_checked_once<TeamPolicy<Traits...>> = true;

/// Changes the instance of a policy, which has no setter for it.
template <class Policy>
void move_to(Policy& policy, const typename Policy::execution_space& space) {
  const_cast<typename Policy::execution_space&>(policy.space()) = space;
}

template <class Result>
inline constexpr bool is_held_result = is_view_v<Result> || is_reducer_v<Result>;
template <class Result>
inline constexpr bool is_held_result<JoinInto<Result>> = is_held_result<std::remove_cvref_t<Result>>;

/// The result, with no reference to the caller's own handle.
template <class Result>
auto held_result(const Result& result) {
  if constexpr (IsJoinInto<Result>)
    return JoinInto<std::remove_cvref_t<decltype(result.result)>>{result.result};
  else
    return result;
}

template <LaunchKind Kind, class Space, class Policy, class Functor, class... Results>
NodeHandle<Space> add_launch(const NodeHandle<Space>& after, const char* name, const NodeProperties<Space>& properties,
                             Policy policy, const Functor& functor, const Results&... results) {
  constexpr bool is_same_space = std::is_same_v<typename Policy::execution_space, Space>;
  constexpr bool holds_results = (is_held_result<Results> && ...);
  constexpr bool is_planned = !requires { policy.impl_launch(Call(), functor); };
  static_assert(is_planned, "heddle: a WorkGraphPolicy cannot be a node of a graph");
  static_assert(is_same_space, "heddle: a node's policy must be for the execution space of its graph");
  static_assert(holds_results,
                "heddle: a node runs after the call that adds it has returned, so its result must be a View, or a "
                "reducer of one");
  if constexpr (is_planned && is_same_space && holds_results) {
    const Adding<Space> graph({name, properties.label}, after);
    const bool names_instance = properties.instance.has_value() || policy.space() != Space();
    if (properties.instance || !names_instance) detail::move_to(policy, properties.instance.value_or(graph->space));
    using Planned = OwningCommand<Kind, Policy, Functor, decltype(detail::held_result(results))...>;
    auto command = std::make_unique<Planned>(name, properties.label, policy, functor, detail::held_result(results)...);
    void* const node = graph->engine.add_kernel(after.node, *command, names_instance ? &policy.space() : nullptr);
    graph->keep(std::move(command));
    if constexpr (!is_checked_once<Policy>) {
      graph->checks.emplace_back([name, label = properties.label, policy](const Space& space) mutable {
        detail::move_to(policy, space);
        PolicyAccess::check(policy, {name, label});
        detail::move_to(policy, Space());
      });
    }
    return graph.handle(node);
  } else {
    return {};
  }
}

/// Makes a kernel of one iteration from a functor that takes no index. The functor need only be callable on the side,
/// host or device, that runs it.
template <class Functor, class Tag, bool OnHost>
struct CallOnce {
  void operator()(int /*i*/) const {
    if constexpr (std::is_void_v<Tag>)
      functor();
    else
      functor(Tag());
  }
  Functor functor;
};
template <class Functor, class Tag>
struct CallOnce<Functor, Tag, false> {
  HEDDLE_FUNCTION void operator()(int /*i*/) const {
    HEDDLE_IF_ON_DEVICE((if constexpr (std::is_void_v<Tag>) functor(); else functor(Tag());))
  }
  Functor functor;
};

template <class Tag, class Space, class Functor>
NodeHandle<Space> add_single(const NodeHandle<Space>& after, const NodeProperties<Space>& properties,
                             const Functor& functor) {
  constexpr bool callable = callable_with<Functor, TagList<Tag>>;
  static_assert(callable,
                "heddle: then cannot call this functor. Its operator() must be const, and take nothing but the work "
                "tag of a ThenPolicy");
  if constexpr (callable && detail::check_runs_on<Functor, Space>()) {
    return detail::add_launch<LaunchKind::for_each>(after, "parallel_for", properties,
                                                    RangePolicy<Space, IndexType<int>, LaunchBounds<1>>(0, 1),
                                                    CallOnce<Functor, Tag, runs_on_host<Space>>{functor});
  } else {
    return {};
  }
}

template <class Space, class Functor>
NodeHandle<Space> add_host(const NodeHandle<Space>& after, Label label, Functor&& functor) {
  using Held = std::decay_t<Functor>;
  static_assert(std::is_invocable_v<Held&>, "heddle: then_host needs a functor that takes no arguments");
  if constexpr (std::is_invocable_v<Held&>) {
    const Adding<Space> graph({"then_host", label}, after);
    auto held = std::make_unique<Held>(std::forward<Functor>(functor));
    void* const node = graph->engine.add_host(
        after.node, label, [](void* erased) { (*static_cast<Held*>(erased))(); }, held.get());
    graph->keep(std::move(held));
    return graph.handle(node);
  } else {
    return {};
  }
}

template <class Space, class Functor>
NodeHandle<Space> add_captured(const NodeHandle<Space>& after, const NodeProperties<Space>& properties,
                               Functor&& functor) {
  const Adding<Space> graph({"cuda_capture", properties.label}, after);
  const Space space = properties.instance.value_or(graph->space);
  auto held = std::make_unique<std::decay_t<Functor>>(std::forward<Functor>(functor));
  void* const node = graph->engine.add_capture(after.node, space, properties.label, [&] { (*held)(space); });
  graph->keep(std::move(held));
  return graph.handle(node);
}

template <class Space, std::size_t Count>
NodeHandle<Space> add_join(const std::array<const NodeHandle<Space>*, Count>& after) {
  const Adding<Space> graph({"when_all", "of a graph"}, *after[0]);
  std::array<void*, Count> nodes{};
  for (std::size_t i = 0; i < Count; ++i) {
    if (!graph.holds(*after[i])) fail({"when_all: node ", i, " is not of the same graph as node 0"});
    nodes[i] = after[i]->node;
  }
  return graph.handle(graph->engine.join(nodes.data(), Count));
}

}  // namespace heddle::detail
